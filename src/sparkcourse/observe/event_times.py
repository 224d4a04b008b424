"""The event time of each row that arrived, as the query itself works it out.

The time may be picked from a struct or parsed from text. So we take the part of the query's plan
that lies below its watermark, and run it as an ordinary query on each step's rows.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql.types import TimestampNTZType, TimestampType

from sparkcourse.observe.instants import Moment, session_zone
from sparkcourse.observe.plan_reader import class_of, items_of
from sparkcourse.observe.stream_feed import Feed
from sparkcourse.observe.stream_run import Arrival, StreamRun
from sparkcourse.observe.tables import read_table

MOST_EVENTS_IN_A_STEP = 10_000


class _Clock(NamedTuple):
    """An expression that gives the event time, and the plan whose rows it reads."""

    time: Any
    plan: Any


def with_event_times(run: StreamRun, feed: Feed, frame: DataFrame) -> StreamRun:
    """The run with all that a timeline needs. `frame` is the query that made it."""
    spark = frame.sparkSession
    clocks = _clocks(feed, frame)
    steps = (
        replace(
            step,
            events=tuple(
                Arrival(name, time)
                for name, clock in clocks.items()
                for time in _times(spark, clock, feed.as_batch(name, step.number))
            ),
        )
        for step in run.steps
    )
    names = (re.sub(r"#\d+L?(-T\d+ms)?", "", clock.time.toString()) for clock in clocks.values())
    return replace(
        run, steps=tuple(steps), timed_by=tuple(dict.fromkeys(names)), zone=session_zone(spark)
    )


def _clocks(feed: Feed, frame: DataFrame) -> dict[str, _Clock]:
    """For each stream: its watermark's column, or its windows', or else its first timestamp."""
    jvm: Any = frame.sparkSession._jvm
    inline = jvm.org.apache.spark.sql.catalyst.optimizer.InlineCTE(True, False)
    nodes = list(_from_the_leaves_up(inline.apply(frame._jdf.queryExecution().analyzed())))
    watermarks = (node for node in nodes if class_of(node) == "EventTimeWatermark")
    candidates = [
        *(_Clock(node.eventTime(), node.child()) for node in watermarks),
        *(clock for node in nodes for clock in _window_clocks(node)),
        *(clock for stream in feed.streams.values() for clock in _timestamp_columns(stream)),
    ]
    clocks: dict[str, _Clock] = {}
    for clock in candidates:
        for name in feed.streams_in(clock.plan.toString()):
            clocks.setdefault(name, clock)
    return clocks


def _from_the_leaves_up(node: Any) -> Iterator[Any]:
    for child in items_of(node.children()):
        yield from _from_the_leaves_up(child)
    yield node


def _window_clocks(node: Any) -> Iterator[_Clock]:
    """Spark has rewritten `window(time, ...)` as arithmetic, which begins by converting `time`."""

    def times_in(expressions: Any) -> Iterator[Any]:
        for expression in items_of(expressions):
            if "precisetimestampconversion(" not in expression.toString():
                continue
            deeper = list(times_in(expression.children()))
            yield from deeper or [expression.child()]

    if class_of(node) in ("Project", "Expand"):
        yield from (_Clock(time, node.child()) for time in times_in(node.expressions()))


def _timestamp_columns(stream: DataFrame) -> Iterator[_Clock]:
    plan = stream._jdf.queryExecution().analyzed()
    for position, field in enumerate(stream.schema):
        if isinstance(field.dataType, TimestampType | TimestampNTZType):
            yield _Clock(plan.output().apply(position), plan)


def _times(spark: SparkSession, clock: _Clock, batch: DataFrame) -> list[Moment]:
    jvm: Any = spark._jvm
    classic = jvm.org.apache.spark.sql.classic
    plan = _reading(clock.plan, batch._jdf.queryExecution().analyzed(), jvm)
    rows = DataFrame(classic.Dataset.ofRows(spark._jsparkSession, plan), spark)
    time = Column(classic.ExpressionUtils.column(clock.time))
    table = read_table(rows.select(time), MOST_EVENTS_IN_A_STEP)
    return [moment for (moment,) in table.rows if moment is not None]


def _reading(node: Any, batch: Any, jvm: Any) -> Any:
    """The plan, with the batch's rows in the place of the stream."""
    if not node.isStreaming():
        return node
    if node.children().isEmpty():
        return batch.copy(node.output(), batch.data(), False, batch.stream())
    children = [_reading(child, batch, jvm) for child in items_of(node.children())]
    return node.withNewChildren(jvm.PythonUtils.toSeq(children))
