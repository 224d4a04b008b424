"""The time axis, from a millisecond to a hundred thousand years. Nothing here starts Spark."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparkcourse.display.time_axis import Clock, axis_to_scale
from sparkcourse.observe.instants import MICROSECOND, instant_of, moment_at

NOON = instant_of(datetime(2025, 3, 1, 12))
zones = st.sampled_from([UTC, ZoneInfo("America/New_York"), ZoneInfo("Asia/Kolkata")])
instants = st.integers(-(2**62), 2**62) | st.integers(0, 18).flatmap(
    lambda power: st.integers(NOON, NOON + 10**power)
)


@given(instants)
def test_every_instant_has_a_moment_that_leads_back_to_it(instant):
    assert instant_of(moment_at(instant)) == instant


@given(st.sets(instants, min_size=1, max_size=8), zones)
def test_times_keep_their_order_and_no_two_labels_are_alike_or_collide(times, zone):
    clock = Clock(zone, times)
    axis = axis_to_scale(times, clock, 50, 700)
    places = [axis.x(time) for time in sorted(times)]
    assert places == sorted(places)
    assert 50 <= places[0] <= places[-1] <= 700
    assert len({clock.label(time) for time in times}) == len(times)
    assert axis.ticks[0].date
    assert all(right.x - left.x > 50 for left, right in pairwise(axis.ticks))


@pytest.mark.parametrize(
    ("span", "first_ticks"),
    [
        (timedelta(seconds=7), [("2025-03-01", "12:00"), ("", "12:00:01")]),
        (timedelta(hours=40), [("2025-03-01", "12:00"), ("", "18:00"), ("2025-03-02", "00:00")]),
        (timedelta(days=200), [("2025-03-01", ""), ("2025-04-01", "")]),
        (timedelta(days=2500), [("2025-01-01", ""), ("2026-01-01", "")]),
    ],
)
def test_the_ticks_suit_the_span(span, first_ticks):
    axis = axis_to_scale([NOON, NOON + span // MICROSECOND], Clock(UTC), 50, 700)
    assert [tick[1:] for tick in axis.ticks[: len(first_ticks)]] == first_ticks


def test_the_hour_that_comes_twice_is_told_apart():
    times = [instant_of(datetime(2024, 11, 3, hour, 30)) for hour in (5, 6)]
    clock = Clock(ZoneInfo("America/New_York"), times)
    assert [clock.label(time) for time in times] == ["01:30-0400", "01:30-0500"]
