"""What became of each event, from the watermark, the state and the drops that Spark reported."""

from dataclasses import dataclass
from enum import StrEnum

from sparkcourse.observe.instants import Moment, instant_of
from sparkcourse.observe.stream_run import Step, StreamRun


class Fate(StrEnum):
    ON_TIME = "on time"
    LATE_BUT_COUNTED = "late but counted"
    DROPPED = "dropped"
    LATE = "late"
    """Spark's counts do not settle which of the step's late events it used."""


@dataclass(frozen=True)
class Event:
    stream: str
    time: Moment
    fate: Fate


def watermark_before(run: StreamRun, step: Step) -> Moment | None:
    return run.steps[step.number - 2].watermark if step.number > 1 else None


def events_of(run: StreamRun, step: Step) -> list[Event]:
    """In time order."""
    arrivals = sorted(step.events, key=lambda each: (instant_of(each.time), each.stream))
    watermark = watermark_before(run, step)
    late = [t for _, t in arrivals if watermark and instant_of(t) <= instant_of(watermark)]
    return [
        Event(
            name, time, _fate(time, run, step, len(late)) if position < len(late) else Fate.ON_TIME
        )
        for position, (name, time) in enumerate(arrivals)
    ]


def _fate(time: Moment, run: StreamRun, step: Step, late_events: int) -> Fate:
    if any(other.windows for other in run.steps):
        changed = (w for w in step.windows if w.changed)
        if any(instant_of(w.start) <= instant_of(time) < instant_of(w.end) for w in changed):
            return Fate.LATE_BUT_COUNTED
        return Fate.DROPPED if step.dropped else Fate.LATE
    if not step.dropped:
        return Fate.LATE_BUT_COUNTED
    return Fate.DROPPED if step.dropped == late_events else Fate.LATE
