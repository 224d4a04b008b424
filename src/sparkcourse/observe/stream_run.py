"""What a streaming query did at each step, as plain data. Its own times mean UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from typing import NamedTuple

from sparkcourse.observe.instants import Moment
from sparkcourse.observe.tables import Column, Row, Table

STEP = Column("step", "int")
"""In an input, the step at which a row arrives; in a result, the step that emitted it."""


@dataclass(frozen=True)
class Window:
    """A time window that was in the state store during a step, over all its keys."""

    start: Moment
    end: Moment
    count: int | None
    """The rows that it has counted, if a count is all that the query keeps."""
    changed: bool
    evicted: bool


class Arrival(NamedTuple):
    stream: str
    time: Moment


@dataclass(frozen=True)
class Step:
    number: int
    watermark: Moment | None
    """As the step left it, and so the one that the next step's rows are judged against."""
    emitted: tuple[Row, ...]
    state_rows: int
    dropped: int
    """Spark counts these after partial aggregation, so one may stand for several input rows."""
    windows: tuple[Window, ...] = ()
    events: tuple[Arrival, ...] = ()
    """Empty until `with_event_times` has found them, which only a picture needs."""


@dataclass(frozen=True)
class StreamRun:
    arrivals: Mapping[str, Table]
    mode: str
    columns: tuple[Column, ...]
    steps: tuple[Step, ...]
    timed_by: tuple[str, ...] = ()
    """The columns that hold the events' times."""
    zone: tzinfo = UTC
    """The session's, in which times are shown. The emitted rows are in it already."""

    @property
    def emitted(self) -> Table:
        rows = tuple((step.number, *row) for step in self.steps for row in step.emitted)
        return Table((STEP, *self.columns), rows)

    def up_to(self, number: int) -> "StreamRun":
        return replace(self, steps=self.steps[:number])


def is_script(table: Table) -> bool:
    return STEP.name in map(str.lower, table.names)


def step_position(script: Table) -> int:
    return [name.lower() for name in script.names].index(STEP.name)


def rows_at(script: Table, number: int) -> Table:
    """The rows that arrive at a step, as the query sees them: without the step column."""
    at = step_position(script)
    return Table(
        script.columns[:at] + script.columns[at + 1 :],
        tuple(row[:at] + row[at + 1 :] for row in script.rows if row[at] == number),
    )
