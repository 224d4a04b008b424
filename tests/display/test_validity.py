"""The picture of a type 2 history."""

from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest

from sparkcourse import show_validity
from sparkcourse.display.exhibits import to_html, to_text
from sparkcourse.display.validity import ValidityBars, Version
from sparkcourse.observe.instants import instant_of
from sparkcourse.runtime.state import using_settings


def picture(*versions):
    return ValidityBars("", ["user"], [Version((key,), *rest) for key, *rest in versions])


def words(*versions):
    figure = ElementTree.fromstring(to_html(picture(*versions)))
    return [text.text for text in figure.iterfind(".//{*}text")]


def test_versions_that_meet_or_leave_a_gap_are_not_flagged():
    drawn = words((1, 1, 5, "Ely"), (1, 5, 6, "York"), (1, 9, None, None), (2, 1, None, "NULL"))
    assert drawn == ["1", "5", "6", "9", "user 1", "user 2", "Ely", "York", "NULL", '"NULL"']


def test_the_title_stands_above_its_bars_as_a_tables_does():
    figure = ElementTree.fromstring(to_html(replace(picture((1, 1, 5, "a")), name="<now>")))
    assert next(text for text in figure.itertext() if text.strip()) == "<now>"


def test_faults_are_named_in_words():
    drawn = words((1, 1, 5, "Ely"), (1, 4, None, "York"), (1, 5, 4, "Bath"))
    assert drawn[-5:] == ["Ely", "York", "overlaps ▶", "Bath", "backwards ▶"]


def test_times_label_the_axis_with_their_years():
    starts = [instant_of(date(year, 1, 1)) for year in (2022, 2023, 2024)]
    history = replace(picture(*((1, at, None, "Ely") for at in starts)), are_times=True)
    drawn = [text.text for text in ElementTree.fromstring(to_html(history)).iterfind(".//{*}text")]
    assert drawn[:4] == ["2022-01-01", "2023-01-01", "2024-01-01", "user 1"]


def test_long_keys_and_labels_are_whole():
    drawn = words((100231, 1, 2, "Newcastle upon Tyne"), (100232, 1, 2, "Newcastle under Lyme"))
    assert drawn[2:] == [
        "user 100231",
        "user 100232",
        "Newcastle upon Tyne",
        "Newcastle under Lyme",
    ]


@pytest.mark.parametrize(
    ("start", "end", "told"),
    [
        ("DATE '2024-01-01'", "DATE '9999-12-31'", "from 2024-01-01 on"),
        ("DATE '2024-01-01'", "TIMESTAMP '9999-12-31 23:59:59Z'", "from 2024-01-01 on"),
        ("20240101", "99991231", "from 20240101 on"),
        ("'2024-01-01'", "'9999-12-31'", "from 2024-01-01 on"),
        ("1", "9999", "from 1 to 9999"),
        ("DATE '0001-01-01'", "DATE '2024-01-01'", "from 0001-01-01 to 2024-01-01"),
        (
            "DATE '2024-01-01'",
            "TIMESTAMP '2024-01-01 03:00:01Z'",
            "from 2024-01-01 to 2024-01-01 08:30:01\nTimes are in Asia/Kolkata.",
        ),
    ],
)
def test_a_history_of_anyones_types_is_drawn_truly(spark, capsys, start, end, told):
    with using_settings(spark, {"spark.sql.session.timeZone": "Asia/Kolkata"}):
        history = spark.sql(f"SELECT 7 id, 'eu' region, 'Ely' city, {start} a, {end} b")
        show_validity(history, ["id", "region"], "city", "a", "b")
    assert capsys.readouterr().out.startswith(f"id 7, region eu: Ely {told}\n")


def test_values_stay_text():
    assert "<b>" in words((1, 1, None, "<b>"))


def test_the_order_of_rows_does_not_matter():
    versions = [(2, 3, None, "York"), (1, 5, None, "Bath"), (1, 1, 5, "Ely")]
    assert to_html(picture(*versions)) == to_html(picture(*reversed(versions)))
    assert to_text(picture(*versions)) == (
        "user 1: Ely from 1 to 5; Bath from 5 on\nuser 2: York from 3 on"
    )


@pytest.mark.parametrize(
    ("rows", "start", "message"), [(101, "id", "at most 100"), (1, "NULL", "NULL valid_from")]
)
def test_what_cannot_be_drawn_is_refused(spark, rows, start, message):
    history = spark.range(rows).selectExpr("id", f"{start} AS valid_from", "NULL AS valid_to")
    with pytest.raises(ValueError, match=message):
        show_validity(history, key="id", label="id")
