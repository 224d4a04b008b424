"""The stepper against real Spark. These also pin each private API that it uses."""

import pytest
from pyspark.errors import ArithmeticException
from pyspark.sql import functions as F

from sparkcourse.checking import Table
from sparkcourse.observe.lateness import Fate, events_of
from sparkcourse.observe.stepper import TooManyRows
from sparkcourse.observe.stream_feed import Feed
from sparkcourse.observe.stream_plan import watermarked_columns
from sparkcourse.observe.stream_run import Window
from sparkcourse.observe.tables import Column
from sparkcourse.runtime.scratch import scratch_dir
from tests.streams import (
    bounded_join,
    count_per_window,
    marked,
    minute,
    play,
    play_for_a_picture,
    script,
)

TEN_EVENTS = script([2, 7], [14, 8], [3, 23], [9, 11], [26, 34])


@pytest.fixture(scope="module")
def counted(spark):
    return play(spark, count_per_window, TEN_EVENTS)


@pytest.fixture
def leaves_nothing(spark):
    def footprint():
        folders = {path for path in scratch_dir().iterdir() if path.name.startswith("tmp")}
        return spark.streams.active, spark.conf.getAll, folders

    before = footprint()
    yield
    assert footprint() == before


def test_each_step_has_sparks_watermark_state_and_drops(counted):
    assert [step.watermark for step in counted.steps] == [minute(m) for m in (-3, 4, 13, 13, 24)]
    assert [step.state_rows for step in counted.steps] == [1, 2, 2, 2, 2]
    assert [step.dropped for step in counted.steps] == [0, 0, 0, 1, 0]


def test_a_window_comes_out_at_the_step_that_closes_it(counted):
    emitted = [(step, window["start"], count) for step, window, count in counted.emitted.rows]
    assert emitted == [(3, minute(0), 4), (5, minute(10), 2)]


def test_the_windows_held_are_read_from_the_state_store(counted):
    assert counted.steps[2].windows == (
        Window(minute(0), minute(10), 4, changed=True, evicted=True),
        Window(minute(10), minute(20), 1, changed=False, evicted=False),
        Window(minute(20), minute(30), 1, changed=True, evicted=False),
    )
    assert [window.start for window in counted.steps[3].windows] == [minute(10), minute(20)]


@pytest.mark.parametrize("slide", [None, "5 minutes"])
def test_an_event_is_called_dropped_only_if_spark_put_it_in_no_window(spark, slide):
    def members(stream):
        windows = marked(stream).groupBy(F.window("t", "10 minutes", slide))
        return windows.agg(F.collect_list("t"))

    run = play_for_a_picture(
        spark, members, script([25], [4, 5, 9, 10, 14, 15, 16, 41], [21, 24, 26]), mode="update"
    )
    fates = {event.time: event.fate for step in run.steps for event in events_of(run, step)}
    kept = {time for _, _, times in run.emitted.rows for time in times}
    assert {time for time, fate in fates.items() if fate is not Fate.DROPPED} == kept
    assert set(fates.values()) == {Fate.ON_TIME, Fate.LATE_BUT_COUNTED, Fate.DROPPED}


def test_two_streams_get_a_step_in_one_micro_batch(spark):
    """Had `a` come a batch ahead of `b`, the watermark of step 2 would have dropped b's row."""
    run = play(
        spark, lambda a, b: bounded_join(a, b, "inner"), script([0], [60]), script([0, 60], [5])
    )
    assert sorted(run.steps[1].emitted) == [(1, minute(5)), (1, minute(60))]


def test_a_step_with_no_rows_is_still_a_step(spark, leaves_nothing):
    run = play(spark, lambda a: a.select("k"), script([0], [], [1]))
    assert [step.emitted for step in run.steps] == [((1,),), (), ((1,),)]
    assert {step.watermark for step in run.steps} == {None}


def test_values_and_odd_column_names_arrive_unchanged(spark):
    columns = Column("Step", "int"), Column("a `b`.c", "array<string>"), Column("t", "timestamp")
    rows = ((1, ["x", None], minute(0.00001)), (1, None, None))
    arrivals = Table(columns, rows)
    assert play(spark, lambda a: a, arrivals).emitted.rows == rows


def test_the_tuning_changes_no_result(spark, counted):
    assert play(spark, count_per_window, TEN_EVENTS, tuning={}) == counted


def test_an_error_in_a_batch_is_raised_as_itself(spark, leaves_nothing):
    with pytest.raises(ArithmeticException, match="DIVIDE_BY_ZERO"):
        play(spark, lambda a: a.select(F.col("k") / 0), script([0]))


def test_a_runaway_result_is_stopped(spark, leaves_nothing):
    many = F.explode(F.sequence(F.lit(1), F.lit(30_000)))
    with pytest.raises(TooManyRows):
        play(spark, lambda a: a.select(many).select(many), script([0]))


def test_an_interrupt_stops_the_query(spark, leaves_nothing):
    def interrupt(step):
        assert spark.streams.active
        if step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(spark, count_per_window, TEN_EVENTS, before_step=interrupt)


def test_the_learners_own_query_is_left_running(spark):
    theirs = spark.readStream.format("rate").load().writeStream.format("noop").start()
    try:
        play(spark, lambda a: a, script([0]))
        assert theirs.isActive
        assert not spark.streams.awaitAnyTermination(1)
    finally:
        theirs.stop()


@pytest.mark.parametrize("step", [0, 51, None, "1"])
def test_a_bad_step_is_refused_by_name(spark, step):
    with pytest.raises(ValueError, match="`step` in `clicks` must be a whole number from 1 to 50"):
        Feed(spark, {"clicks": Table.of("step int, k int", [(step, 1)])})


def test_too_many_rows_are_refused(spark):
    with pytest.raises(ValueError, match="more than 1,000 rows"):
        Feed(spark, {"clicks": script([0] * 1001)})


def test_the_plan_tells_which_columns_have_a_watermark(spark):
    stream = Feed(spark, {"a": script([0])}).streams["a"]
    assert watermarked_columns(stream) == ()
    assert watermarked_columns(count_per_window(stream)) == ("t",)
