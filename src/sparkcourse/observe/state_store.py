"""The time windows that an aggregation held, from the change feed of its state store."""

from collections.abc import Sequence
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from sparkcourse.observe.instants import Moment, instant_of
from sparkcourse.observe.stream_run import Window
from sparkcourse.observe.tables import read_table

MOST_CHANGES = 5000

Span = tuple[Moment, Moment]


def windows_by_step(
    spark: SparkSession, checkpoint: Path, last_batches: Sequence[int]
) -> list[tuple[Window, ...]]:
    """One entry for each step, given its last batch. All are empty if there are no time windows."""
    changes = _changes(spark, checkpoint)
    counts: dict[Span, dict[str, int | None]] = {}
    steps = []
    for first, last in zip([-1, *last_batches], last_batches, strict=False):
        changed, evicted = set(), set()
        for batch, kind, start, end, key, count in changes:
            if first < batch <= last and kind == "delete":
                evicted.add((start, end))
            elif first < batch <= last:
                changed.add((start, end))
                counts.setdefault((start, end), {})[key] = count
        steps.append(
            tuple(
                Window(*span, _total(counts[span]), span in changed, span in evicted)
                for span in sorted(counts, key=lambda span: instant_of(span[0]))
            )
        )
        counts = {span: by_key for span, by_key in counts.items() if span not in evicted}
    return steps


def _total(by_key: dict[str, int | None]) -> int | None:
    return None if None in by_key.values() else sum(filter(None, by_key.values()))


def _changes(
    spark: SparkSession, checkpoint: Path
) -> list[tuple[int, str, Moment, Moment, str, int | None]]:
    feed = spark.read.load(
        str(checkpoint), format="statestore", readChangeFeed=True, changeStartBatchId=0
    )
    keys, values = feed.select("key.*").schema, feed.select("value.*").columns
    windows = [field.name for field in keys if field.metadata.get("spark.timeWindow")]
    if len(windows) != 1:
        return []
    window = F.col("key")[windows[0]]
    count = F.col("value.count") if values == ["count"] else F.lit(None)
    changes = feed.select(
        "batch_id", "change_type", window.start, window.end, F.to_json("key"), count
    )
    rows = read_table(changes, MOST_CHANGES + 1).rows
    return [] if len(rows) > MOST_CHANGES else sorted(rows, key=lambda row: row[0])
