"""Rows generated inside Spark, and what a query must do, or avoid, as it runs on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparkcourse.checking.table_exercise import MEANING
from sparkcourse.observe.run import Run
from sparkcourse.observe.stage_work import Work
from sparkcourse.observe.tasks import Stage

_AQE = "spark.sql.adaptive"

# Spark's defaults for all that the lessons change, so that no earlier cell can sway a verdict.
STOCK_PLANNING = {
    "spark.sql.autoBroadcastJoinThreshold": "10m",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.leafNodeDefaultParallelism": "2",
    f"{_AQE}.enabled": "true",
    f"{_AQE}.advisoryPartitionSizeInBytes": "64m",
    f"{_AQE}.coalescePartitions.enabled": "true",
    f"{_AQE}.coalescePartitions.minPartitionSize": "1m",
    f"{_AQE}.coalescePartitions.parallelismFirst": "true",
    f"{_AQE}.forceOptimizeSkewedJoin": "false",
    f"{_AQE}.skewJoin.enabled": "true",
    f"{_AQE}.skewJoin.skewedPartitionFactor": "5",
    f"{_AQE}.skewJoin.skewedPartitionThresholdInBytes": "256m",
}


@dataclass(frozen=True)
class TaskChart:
    """An exhibit: the records that each task read, for a few queries on one scale."""

    queries: Mapping[str, Sequence[Work]]
    """The stages of each. The first is drawn large, and any others are listed under it."""


@dataclass(frozen=True)
class Finding:
    """A way in which a run fell short. Its `kind` leads to the mistake that explains it."""

    kind: str
    headline: str
    stage: Stage | None = None
    """The stage whose tasks show it, if they do."""


@dataclass(frozen=True)
class Evidence:
    run: Run
    baseline: Run | None
    """The exercise's untuned query, on the same rows."""

    @property
    def untuned(self) -> Run:
        if self.baseline is None:
            raise ValueError("This demand compares two runs: give the exercise a `baseline`.")
        return self.baseline


Demand = Callable[[Evidence], Finding | None]


@dataclass(frozen=True)
class Workload:
    description: str
    """Completes "On ...", as in "8,000 events, 40% of them from one user"."""
    make: Callable[[SparkSession, Random], Mapping[str, Any]]
    """Frames and plain values by name, with a fixed number of partitions whatever the cores."""
    demands: Sequence[Demand] = ()
    settings: Mapping[str, str] = field(default_factory=dict)

    def session_settings(self) -> dict[str, str]:
        chosen = {**MEANING, **STOCK_PLANNING, **self.settings}
        # AQE's own limit has no default to go back to: unless it is set, it follows this one.
        limit = chosen["spark.sql.autoBroadcastJoinThreshold"]
        return {f"{_AQE}.autoBroadcastJoinThreshold": limit, **chosen}

    def generate(self, spark: SparkSession, seed: str) -> dict[str, Any]:
        """Checkpointed, so that no plan cached in an earlier check can stand in for this one's."""
        made = self.make(spark, Random(f"{seed}/{self.description}"))
        return {
            name: value.localCheckpoint() if isinstance(value, DataFrame) else value
            for name, value in made.items()
        }

    def finding(self, evidence: Evidence) -> Finding | None:
        return next(filter(None, (demand(evidence) for demand in self.demands)), None)
