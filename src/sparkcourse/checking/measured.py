"""What the kinds that are judged on how the query ran have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from sparkcourse.checking.attempt import as_frame, attempting, call, read_result
from sparkcourse.checking.exercise import Answer, Exercise, Mistake
from sparkcourse.checking.verdict import Section, Verdict
from sparkcourse.checking.workload import Evidence, Finding, TaskChart, Workload
from sparkcourse.observe.run import Run, measure_call
from sparkcourse.observe.stage_work import Work, work_of
from sparkcourse.observe.tables import Table
from sparkcourse.observe.tasks import Stage
from sparkcourse.runtime.state import using_settings


@dataclass(frozen=True)
class Trial:
    frame: DataFrame
    run: Run
    table: Table


@dataclass(eq=False, kw_only=True)
class MeasuredExercise(Exercise):
    _explained: dict[str, Mistake] = field(default_factory=dict, init=False)

    def mistake(self, explanation: str, shows: str | None = None) -> Callable[[Answer], Answer]:
        """`shows` is the kind of Finding that gives away a mistake whose rows may be right."""

        def register(answer: Answer) -> Answer:
            self.mistakes.append(Mistake(answer, explanation))
            if shows:
                self._explained[shows] = self.mistakes[-1]
            return answer

        return register

    def _try(self, answer: Answer, arguments: Mapping[str, Any], spark: SparkSession) -> Trial:
        """Raises a Slip. Settings that the answer changes are put back before its query runs."""
        frames = []

        def build() -> DataFrame:
            with using_settings(spark, {}):
                frames.append(as_frame(call(answer, arguments)))
            return frames[0]

        with attempting(spark, answer, self.seconds):
            run = measure_call(spark, build)
            return Trial(frames[0], run, read_result(frames[0]))

    def _fell_short(self, finding: Finding, evidence: Evidence, workload: Workload) -> Verdict:
        sections = [Section(f"How it ran on {workload.description}", (evidence.run,))]
        if finding.stage:
            sections.insert(0, tasks_section(evidence, workload, finding))
        verdict = self.failed(finding.headline, *sections)
        mistake = self._explained.get(finding.kind)
        return mistake.named_in(verdict) if mistake else verdict


def tasks_section(
    evidence: Evidence, workload: Workload, finding: Finding | None = None
) -> Section:
    """Of each run, only the stage that the verdict is about."""

    def named(run: Run, stage: Stage | None) -> list[Work]:
        chosen = stage or run.main_stage
        return [next((w for w in work_of(run) if w.stage == chosen), Work("", chosen))]

    stages = {"untuned": named(evidence.baseline, None)} if evidence.baseline else {}
    stages["yours"] = named(evidence.run, finding.stage if finding else None)
    return Section(f"Records read by each task, on {workload.description}", (TaskChart(stages),))


def for_python(inputs: Mapping[str, Any], names: Sequence[str]) -> list[Any]:
    """The named inputs as an `expected` function takes them."""
    values = (inputs[name] for name in names)
    return [_records(value) if isinstance(value, DataFrame) else value for value in values]


def _records(frame: DataFrame) -> list[Any]:
    """Through Arrow, which is many times quicker than `collect` at a workload's size."""
    columns = (
        (
            column.cast(pa.timestamp("us")) if pa.types.is_timestamp(column.type) else column
        ).to_pylist()
        for column in frame.toArrow().columns
    )
    schema = ", ".join(f"{name} {kind}" for name, kind in frame.dtypes)
    return Table.of(schema, zip(*columns, strict=True)).records()
