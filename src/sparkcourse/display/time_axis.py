"""The time axis of every picture. Times are microseconds since 1970."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import count, pairwise
from typing import NamedTuple

from sparkcourse.observe.instants import DAY, MICROSECOND, SECOND, instant_of, wall_clock, year_text
from sparkcourse.observe.values import SparkText, spark_text

CHARACTER = 6.3  # the width of one in a label, at most
TICK_ROOM = 70  # enough for a date
BREAK_WIDTH = 56
MOST_BREAKS = 3
# An empty stretch is cut out once it is this many times as long as all that is left.
WORTH_A_BREAK = 12

_MINUTE, _HOUR, _MONTH = 60 * SECOND, 3600 * SECOND, 30 * DAY
_TICK_GAPS = (
    *(size * 10**power for power in range(6) for size in (1, 2, 5)),
    *(seconds * SECOND for seconds in (1, 2, 5, 10, 30)),
    *(minutes * _MINUTE for minutes in (1, 2, 5, 10, 30)),
    *(hours * _HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 7, 14)),
    *(months * _MONTH for months in (1, 3, 6)),
    *(years * 10**power * 12 * _MONTH for power in range(7) for years in (1, 2, 5)),
)


class Tick(NamedTuple):
    x: float
    date: str
    time: str
    """Either may be empty, where it would say nothing."""


class Clock:
    """Writes times as a clock in `zone` shows them, so that no two read alike."""

    def __init__(self, zone: tzinfo, times: Collection[int] = ()) -> None:
        self.zone = zone
        days = Counter(map(self.date, times))
        self.usual_date = next((day for day, n in days.items() if n > len(times) / 2), None)

    def date(self, time: int) -> str:
        year, local = wall_clock(time, self.zone)
        return f"{year_text(year)}-{local:%m-%d}"

    def time_of_day(self, time: int) -> str:
        _, local = wall_clock(time, self.zone)
        text = spark_text(local.time()) if local.second or local.microsecond else f"{local:%H:%M}"
        is_repeated_hour = local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset()
        return f"{text}{local:%z}" if is_repeated_hour else text

    def label(self, time: int) -> str:
        """With its date, unless that is the date of most of the times."""
        date, time_of_day = self.date(time), self.time_of_day(time)
        return time_of_day if date == self.usual_date else f"{date} {time_of_day}"

    def offset(self, time: int) -> int:
        offset = wall_clock(time, self.zone)[1].utcoffset()
        return offset // MICROSECOND if offset else 0


class _Stretch(NamedTuple):
    """A part of the axis that is drawn to one scale."""

    start: int
    end: int
    left: float
    right: float

    def x(self, time: int) -> float:
        share = (time - self.start) / (self.end - self.start) if self.end > self.start else 0.5
        return round(self.left + min(max(share, 0), 1) * (self.right - self.left), 1)


@dataclass(frozen=True)
class TimeAxis:
    clock: Clock
    ticks: Sequence[Tick]
    breaks: Sequence[float]
    """Where time is left out."""
    _stretches: Sequence[_Stretch]

    def x(self, time: int) -> float:
        return next((s for s in self._stretches if time <= s.end), self._stretches[-1]).x(time)


def axis_to_scale(times: Collection[int], clock: Clock, left: float, right: float) -> TimeAxis:
    """A long empty stretch is cut out, so that one stray time cannot squeeze the rest together."""
    spans = _busy_spans(sorted(set(times)))
    total = sum(end - start for start, end in spans)
    room = right - left - len(spans) * (TICK_ROOM + BREAK_WIDTH) + BREAK_WIDTH
    stretches: list[_Stretch] = []
    for start, end in spans:
        width = TICK_ROOM + room * ((end - start) / total if total else 1 / len(spans))
        margin = (end - start) // 25
        stretches.append(_Stretch(start - margin, end + margin, left, left + width))
        left += width + BREAK_WIDTH
    ticks = [tick for stretch in stretches for tick in _ticks(stretch, clock)]
    breaks = [round(stretch.right + BREAK_WIDTH / 2, 1) for stretch in stretches[:-1]]
    return TimeAxis(clock, ticks, breaks, stretches)


def axis_in_order(times: Collection[int], clock: Clock, left: float, least_step: float) -> TimeAxis:
    """Each time gets a tick, evenly spaced, so that one second is as legible as ten years."""
    ordered = sorted(set(times))
    hours = [clock.time_of_day(time) for time in ordered]
    hours = hours if set(hours) - {"00:00"} else [""] * len(hours)
    step = max([least_step, *(round(CHARACTER * len(hour)) + 10 for hour in hours)])
    xs = [left + step * position for position in range(len(ordered))]
    ticks = list(map(Tick, xs, map(clock.date, ordered), hours))
    return TimeAxis(clock, ticks, [], list(map(_Stretch, ordered, ordered, xs, xs)))


def _busy_spans(times: Sequence[int]) -> list[tuple[int, int]]:
    gaps = sorted(pairwise(times), key=lambda gap: gap[0] - gap[1])
    cuts: list[tuple[int, int]] = []
    left_over = times[-1] - times[0]
    for number, (start, end) in enumerate(gaps[:MOST_BREAKS], start=1):
        left_over -= end - start
        if 0 < WORTH_A_BREAK * left_over < end - start:
            cuts = sorted(gaps[:number])
    edges = [times[0], *(edge for cut in cuts for edge in cut), times[-1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _ticks(stretch: _Stretch, clock: Clock) -> Iterator[Tick]:
    """A date stands at the first tick, and wherever it changes."""
    span, width = stretch.end - stretch.start, stretch.right - stretch.left
    gap = next(g for g in _TICK_GAPS if g * width >= span * TICK_ROOM * (1.5 if g < SECOND else 1))
    inside = [t for t in _round_times(stretch, gap, clock) if t >= stretch.start] if span else []
    last_date = None
    for time in dict.fromkeys(inside) or [(stretch.start + stretch.end) // 2]:
        date, hour = clock.date(time), clock.time_of_day(time)
        is_whole_day = gap >= DAY and hour == "00:00"
        yield Tick(stretch.x(time), "" if date == last_date else date, "" if is_whole_day else hour)
        last_date = date


def _round_times(stretch: _Stretch, gap: int, clock: Clock) -> Iterator[int]:
    """The times that the zone's clock shows as multiples of `gap`, up to the stretch's end."""
    if gap >= _MONTH:
        year, local = wall_clock(stretch.start, clock.zone)
        first, step = 12 * year + local.month - 1, gap // _MONTH
        readings = map(_start_of_month, count(first - first % step, step))
    else:
        first = stretch.start + clock.offset(stretch.start)
        readings = map(int, count(first - first % gap, gap))
    for reading in readings:
        time = reading - clock.offset(stretch.start)
        if gap > _HOUR:  # shorter gaps stay even through a change of the clocks
            time = reading - clock.offset(time)
        if time > stretch.end:
            return
        yield time


def _start_of_month(months_since_year_0: int) -> int:
    year, month = divmod(months_since_year_0, 12)
    return instant_of(SparkText(f"{year_text(year)}-{month + 1:02}-01"))
