"""The timeline of a stream: event time runs across, and the steps run down.

Each step's lane reads from top to bottom in the order in which Spark works: the events meet the
watermark that the last step left, the watermark moves, and the windows that it has passed close.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from sparkcourse.display.exhibits import to_html, to_text
from sparkcourse.display.markup import render
from sparkcourse.display.time_axis import CHARACTER, Clock, TimeAxis, axis_to_scale
from sparkcourse.observe.instants import Moment, instant_of
from sparkcourse.observe.lateness import Event, Fate, events_of, watermark_before
from sparkcourse.observe.stream_run import Step, StreamRun, Window

WIDTH, LEFT, RIGHT, TOP = 820, 58, 700, 52
LINE = 17  # the height of a row of events or of windows
MOST_WINDOW_ROWS = 6
MOST_EVENTS_IN_A_LANE = 24
MILLISECONDS = {"d": 86_400_000, "h": 3_600_000, "min": 60_000, "s": 1000, "ms": 1}


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    fate: Fate
    label: str
    label_on_left: bool


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    label: str
    window: Window


@dataclass(frozen=True)
class Lane:
    step: Step
    top: float
    turn: float
    """Where the watermark moves: below the events and above the windows."""
    bottom: float
    x_before: float
    x_after: float
    watermark_label: str
    has_room_on_left: bool
    dots: Sequence[Dot]
    events_left_out: int
    bars: Sequence[Bar]
    mover: Dot | None
    """The newest event, if it alone moved the watermark."""
    delay: str


@to_html.register
def _timeline_html(run: StreamRun) -> Markup:
    events = [events_of(run, step) for step in run.steps]
    if not any(events):
        return Markup()
    axis = _axis(run)
    window_rows = _window_rows(run, axis)
    delay = _delay(run)
    lanes: list[Lane] = []
    for step, arrived in zip(run.steps, events, strict=True):
        top = lanes[-1].bottom if lanes else TOP
        lanes.append(_lane(run, step, arrived, axis, window_rows, delay, top))
    return render(
        "timeline.svg",
        lanes=lanes,
        axis=axis,
        axis_title=_axis_title(run),
        fates=[fate for fate in Fate if any(e.fate is fate for lane in events for e in lane)],
        has_watermark=any(step.watermark for step in run.steps),
        has_windows=bool(window_rows),
        has_closed=any(window.evicted for step in run.steps for window in step.windows),
        closing=_closing(run),
        description=_timeline_text(run),
        width=WIDTH,
        left=LEFT,
        right=RIGHT,
        top=TOP,
    )


@to_text.register
def _timeline_text(run: StreamRun) -> str:
    clock = _clock(run)

    def label(time: Moment) -> str:
        return clock.label(instant_of(time))

    date = f", on {clock.usual_date} unless a date is given" if clock.usual_date else ""
    lines = [_axis_title(run) + date] if run.timed_by else []
    for step in run.steps:
        arrived = ", ".join(_event_label(run, event, clock) for event in events_of(run, step))
        facts = [
            f"step {step.number}: {arrived or 'no events'}",
            f"watermark {label(step.watermark)}" if step.watermark else "",
            *(
                f"{label(window.start)} to {label(window.end)} {_closing(run)}"
                for window in step.windows
                if window.evicted
            ),
            f"emitted {len(step.emitted)}, in state {step.state_rows}",
        ]
        lines.append("; ".join(filter(None, facts)))
    return "\n".join(lines)


def _axis(run: StreamRun) -> TimeAxis:
    edges = [edge for step in run.steps for w in step.windows for edge in (w.start, w.end)]
    watermarks = [step.watermark for step in run.steps if step.watermark]
    times = [*_event_times(run), *map(instant_of, [*edges, *watermarks])]
    return axis_to_scale(times, _clock(run), LEFT, RIGHT)


def _event_times(run: StreamRun) -> list[int]:
    return [instant_of(event.time) for step in run.steps for event in step.events]


def _clock(run: StreamRun) -> Clock:
    return Clock(run.zone, _event_times(run))


def _axis_title(run: StreamRun) -> str:
    return f"event time: {', '.join(run.timed_by)} ({run.zone})"


def _x(axis: TimeAxis, time: Moment | None) -> float:
    return axis.x(instant_of(time)) if time else LEFT


def _window_rows(run: StreamRun, axis: TimeAxis) -> dict[Moment, int]:
    """A window keeps its row from lane to lane, so that the eye can follow it down."""
    windows = {(w.start, w.end) for step in run.steps for w in step.windows}
    spans = sorted(windows, key=lambda span: instant_of(span[0]))
    rows = _packed((_x(axis, start), _x(axis, end)) for start, end in spans)
    if max(rows, default=0) >= MOST_WINDOW_ROWS:
        return {}
    return {start: row for (start, _), row in zip(spans, rows, strict=True)}


def _packed(extents: Iterable[tuple[float, float]]) -> list[int]:
    """For each extent, the first row in which it overlaps no other."""
    placed: list[tuple[float, float, int]] = []
    for left, right in extents:
        taken = {row for start, end, row in placed if start < right and left < end}
        placed.append((left, right, min(set(range(len(taken) + 1)) - taken)))
    return [row for _, _, row in placed]


def _delay(run: StreamRun) -> str:
    """Empty unless the watermark trails one stream's newest event by the same time throughout."""
    times: list[int] = []
    gaps = set()
    for step in run.steps:
        times += [instant_of(event.time) for event in step.events]
        if times and step.watermark:
            gaps.add((max(times) - instant_of(step.watermark)) // 1000)
    if len(run.arrivals) != 1 or len(gaps) != 1 or min(gaps) <= 0:
        return ""
    gap = gaps.pop()
    return next(
        f"− {gap // size:,} {unit}" for unit, size in MILLISECONDS.items() if not gap % size
    )


def _lane(
    run: StreamRun,
    step: Step,
    events: list[Event],
    axis: TimeAxis,
    window_rows: dict[Moment, int],
    delay: str,
    top: float,
) -> Lane:
    dots = _dots(run, events[-MOST_EVENTS_IN_A_LANE:], axis, top + 13)
    turn = max((dot.y for dot in dots), default=top + 13) + 21
    bars = [
        _bar(run, window, axis, turn + 9 + LINE * window_rows[window.start])
        for window in step.windows
        if window_rows
    ]
    before = watermark_before(run, step)
    moved = step.watermark != before
    label = axis.clock.label(instant_of(step.watermark)) if step.watermark and moved else ""
    return Lane(
        step,
        top,
        turn,
        bottom=max((bar.y + LINE for bar in bars), default=turn + 6) + 5,
        x_before=_x(axis, before),
        x_after=_x(axis, step.watermark),
        watermark_label=label,
        has_room_on_left=_x(axis, step.watermark) > CHARACTER * len(label) + 3,
        dots=dots,
        events_left_out=len(events) - len(dots),
        bars=bars,
        mover=dots[-1] if delay and moved and dots else None,
        delay=delay,
    )


def _dots(run: StreamRun, events: list[Event], axis: TimeAxis, y: float) -> list[Dot]:
    """A late event's label points away from the watermark, where there is room for it."""
    placed, extents = [], []
    for event in events:
        x, label = _x(axis, event.time), _event_label(run, event, axis.clock)
        width = 12 + CHARACTER * len(label)
        on_left = x + width > RIGHT or (event.fate is not Fate.ON_TIME and x - width > LEFT)
        placed.append((x, event.fate, label, on_left))
        extents.append((x - width, x + 7) if on_left else (x - 7, x + width))
    return [
        Dot(x, y + LINE * row, fate, label, on_left)
        for (x, fate, label, on_left), row in zip(placed, _packed(extents), strict=True)
    ]


def _event_label(run: StreamRun, event: Event, clock: Clock) -> str:
    stream = event.stream[:20] if len(run.arrivals) > 1 else ""
    fate = "" if event.fate is Fate.ON_TIME else event.fate
    return f"{stream} {clock.label(instant_of(event.time))} {fate}".strip()


def _bar(run: StreamRun, window: Window, axis: TimeAxis, y: float) -> Bar:
    x = _x(axis, window.start)
    width = max(round(_x(axis, window.end) - x - 2, 1), 0)
    count = "" if window.count is None else str(window.count)
    full = count and f"count {count}"
    labels = [full, count]
    if window.evicted:
        labels[:0] = [f"{full}, {_closing(run)}".strip(", "), f"{count} {_closing(run)}"]
    fitting = (label for label in labels if CHARACTER * len(label) < width)
    return Bar(x + 1, y, width, next(fitting, ""), window)


def _closing(run: StreamRun) -> str:
    return "emitted" if run.mode == "append" else "evicted"
