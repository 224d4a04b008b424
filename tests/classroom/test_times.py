from datetime import datetime

import pytest

from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.times import read_due_date, read_timestamp

IN_UTC = datetime(2030, 10, 15, 4, 30)


@pytest.mark.parametrize(
    "text",
    [
        "2030-10-14 23:30:00 -0500",
        "2030-10-14T23:30-05:00",
        "2030-10-14 23:30 UTC-5",
        "2030-10-14 23:30 America/Chicago",
        " 14 Oct 2030 11:30 PM  america/chicago ",
        "October 14, 2030 9:30pm America/Los_Angeles",
        "14.10.2030 23:30 -05",
        "10/14/2030 23:30 -05",
        "2030/10/15 10:00 +0530",
        "2030-10-15 04:30 utc",
        "2030-10-15T04:30:00Z",
    ],
)
def test_a_due_date_is_read_in_its_own_zone(text):
    assert read_due_date(text) == IN_UTC


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("2030-10-14 23:30 PST", "PST is no certain time zone"),
        ("2030-10-14 23:30 America/Chikago", "is no certain time zone"),
        ("2030-10-14 23:30", "it has no zone"),
        ("2030-10-14 UTC", "it has no time of day"),
        ("2030-10-14 -05:00", "it has no time of day"),
        ("03/04/2030 23:30 UTC", "cannot all be told"),
        ("Oct 14 23:30 UTC", "cannot all be told"),
        ("2030-14-45 23:30 UTC", "cannot be read as a date"),
        ("2030-11-03 01:30 America/Chicago", "the clocks change"),
        ("2030-03-10 02:30 America/Chicago", "the clocks change"),
    ],
)
def test_a_due_date_that_could_mean_two_moments_is_refused(text, why):
    with pytest.raises(CannotGrade, match=why):
        read_due_date(text)


@pytest.mark.parametrize(
    ("text", "exchange_zone"),
    [
        ("2030-10-15 04:30:00.000000 UTC", "UTC"),
        ("2030-10-15 04:30:00", "UTC"),
        ("2030-10-14 21:30:00.000000 PDT", "America/Los_Angeles"),
        ("2030-10-15 01:30:00.000000 -03", "UTC"),
    ],
)
def test_a_time_of_handing_in_is_read_in_the_exchanges_zone(text, exchange_zone):
    assert read_timestamp(text, exchange_zone) == IN_UTC


def test_an_unknown_zone_is_never_taken_for_utc():
    with pytest.raises(ValueError, match="PDT"):
        read_timestamp("2030-10-14 21:30:00.000000 PDT", "UTC")
