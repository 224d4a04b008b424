"""The timeline, drawn from plain data. Nothing here starts Spark."""

from dataclasses import replace
from datetime import datetime, timedelta
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from sparkcourse.display.exhibits import to_html, to_text
from sparkcourse.observe.stream_run import Arrival, Step, StreamRun, Window
from tests.streams import minute, script

FIRST, THIRD = (minute(0), minute(10)), (minute(20), minute(30))


def timed(run):
    """With each row's `t` as its event time."""

    def events(step):
        rows = ((name, row) for name, table in run.arrivals.items() for row in table.rows)
        return tuple(Arrival(name, row[2]) for name, row in rows if row[0] == step.number)

    steps = tuple(replace(step, events=events(step)) for step in run.steps)
    return replace(run, steps=steps, timed_by=("t",))


RUN = StreamRun(
    {"events": script([2, 23], [9, 11])},
    "append",
    (),
    (
        Step(
            1,
            minute(13),
            ((1,),),
            1,
            0,
            (Window(*FIRST, 1, True, True), Window(*THIRD, 1, True, False)),
        ),
        Step(
            2,
            minute(13),
            (),
            2,
            1,
            (Window(minute(10), minute(20), 1, True, False), Window(*THIRD, 1, False, False)),
        ),
    ),
)


def labels(run):
    svg = ElementTree.fromstring(str(to_html(timed(run))))
    return {text.text: text for text in svg.iterfind(".//{*}text")}


def test_the_text_form_tells_the_whole_story():
    assert to_text(timed(RUN)).splitlines() == [
        "event time: t (UTC), on 2025-03-01 unless a date is given",
        "step 1: 12:02, 12:23; watermark 12:13; 12:00 to 12:10 emitted; emitted 1, in state 1",
        "step 2: 12:09 dropped, 12:11 late but counted; watermark 12:13; emitted 0, in state 2",
    ]


def test_time_runs_across_and_steps_run_down():
    drawn = labels(RUN)
    across = ["12:02", "12:09 dropped", "12:11 late but counted", "12:13", "12:23"]
    assert sorted(across, key=lambda label: float(drawn[label].get("x"))) == across
    assert float(drawn["12:23"].get("y")) < float(drawn["12:09 dropped"].get("y"))
    assert {"count 1, emitted", "− 10 min"} <= drawn.keys()


def test_a_closed_window_is_emitted_only_in_append_mode():
    assert "count 1, evicted" in labels(replace(RUN, mode="update"))


def test_a_fate_that_sparks_counts_do_not_settle_is_not_guessed():
    without_windows = replace(RUN, steps=tuple(replace(step, windows=()) for step in RUN.steps))
    assert {"12:09 late", "12:11 late"} <= labels(without_windows).keys()


def test_a_streams_name_stays_text():
    run = replace(RUN, arrivals={'"><script>': script([2]), "b": script([3])})
    assert "<script>" not in to_html(timed(run))
    assert '"><script> 12:02' in labels(run)


@given(
    st.lists(
        st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=30), min_size=1, max_size=4
    ),
    st.integers(0, 10**6),
)
def test_everything_stays_inside_the_picture(steps, delay):
    newest = [max(map(max, steps[: n + 1])) for n in range(len(steps))]
    played = (
        Step(n, minute(latest) - timedelta(minutes=delay), (), 0, 0)
        for n, latest in enumerate(newest, start=1)
    )
    run = StreamRun({"events": script(*steps)}, "append", (), tuple(played))
    svg = ElementTree.fromstring(str(to_html(timed(run))))
    _, _, width, height = map(float, svg.get("viewBox").split())
    for text in svg.iterfind(".//{*}text"):
        assert 0 <= float(text.get("x")) <= width
        assert 0 <= float(text.get("y")) <= height


def test_one_event_in_1970_does_not_squeeze_the_others_together():
    in_1970 = (datetime(1970, 1, 1) - minute(0)) / timedelta(minutes=1)
    drawn = labels(replace(RUN, arrivals={"events": script([2, 23], [in_1970, 11])}))
    assert "1970-01-01 00:00 dropped" in drawn
    assert float(drawn["12:23"].get("x")) - float(drawn["12:02"].get("x")) > 300


def test_times_are_in_the_runs_zone_which_is_named():
    drawn = labels(replace(RUN, zone=ZoneInfo("Asia/Kolkata")))
    assert {"event time: t (Asia/Kolkata) →", "17:32", "17:39 dropped", "17:43"} <= drawn.keys()
