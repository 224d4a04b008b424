"""check, hint, solution and show, as a plain script sees them."""

import subprocess
import sys

import pytest

from sparkcourse import CheckFailed, check, failing_input, hint, replay, show, solution
from sparkcourse.checking import sql
from sparkcourse.observe.statements import split_statements
from sparkcourse.runtime.state import using_settings
from tests.answers import start_here
from tests.content import EXERCISES


def test_a_pass_prints_a_card_and_returns_nothing(spark, capsys):
    assert check(start_here.monthly_pay) is None
    assert capsys.readouterr().out.startswith("✓ Passed: monthly_pay")


def test_a_failure_raises_and_can_be_replayed(spark, capsys):
    def six_figure_earners(employee):
        print("noise")
        return sql("SELECT name, salary FROM employee WHERE salary >= 99999")

    with pytest.raises(AssertionError, match="1 row that should not be there"):
        check(six_figure_earners)
    assert "noise" not in capsys.readouterr().out
    assert [row.salary for row in failing_input(six_figure_earners)["employee"].collect()] == [
        99_999
    ]
    assert [row.salary for row in replay(six_figure_earners).collect()] == [99_999]
    assert "noise" in capsys.readouterr().out
    shown = failing_input(six_figure_earners)
    assert "99999" in repr(shown)
    assert ">99999</td>" in shown._repr_html_()


def test_check_raises_when_it_cannot_find_the_exercise(spark):
    def montly_pay(employee): ...

    with pytest.raises(CheckFailed, match="Did you mean `monthly_pay`"):
        check(montly_pay)
    with pytest.raises(CheckFailed, match="the function itself"):
        check(spark.range(1))


def test_hints_come_one_at_a_time(capsys):
    first, second = EXERCISES["team_summary"].hints
    hint("team_summary")
    shown = capsys.readouterr().out
    assert first in shown
    assert second not in shown
    hint("team_summary")
    hint("team_summary")
    assert capsys.readouterr().out.count("Hint 2 of 2") == 2


def test_solution_shows_the_masters_code_and_the_reasons(capsys):
    solution("monthly_pay")
    shown = capsys.readouterr().out
    assert '(F.col("salary") / 12).alias("monthly")' in shown
    assert "SOLUTION" not in shown
    assert EXERCISES["monthly_pay"].why in shown
    assert EXERCISES["monthly_pay"].otherwise in shown


def test_show_names_cuts_and_highlights(spark, capsys):
    numbers = spark.range(5)
    show(numbers, other=numbers.limit(1), limit=2, highlight={"odd": "id % 2 = 1"})
    assert (
        capsys.readouterr().out
        == "numbers (first 2 rows)\nid\n0\n1   <- odd\n\nother (1 row)\nid\n0\n"
    )


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "+05:30"])
def test_show_uses_the_sessions_zone(spark, capsys, zone):
    with using_settings(spark, {"spark.sql.session.timeZone": zone}):
        show(spark.sql("SELECT timestamp_seconds(0) AS at"))
    assert "1970-01-01 05:30:00" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (r"select r'C:\' p; select 2", [r"select r'C:\' p", "select 2"]),
        (r"select 'a\';b', `c;d`; -- e; f", [r"select 'a\';b', `c;d`"]),
        ("select '😀'; /* a /* b; */ c; */ ;; select 2;", ["select '😀'", "select 2"]),
        (
            "select 1; BEGIN select 2; select 3; END; select 4",
            ["select 1", "BEGIN select 2; select 3; END", "select 4"],
        ),
        ("select 1; /* select 2", ["select 1", "/* select 2"]),
        (" -- nothing\n", []),
    ],
)
def test_sql_is_split_as_sparks_lexer_reads_it(spark, text, statements):
    assert split_statements(spark, text) == statements


def test_the_helpers_load_without_the_slowest_of_jsonschemas_extras():
    code = "from sparkcourse import *; import jsonschema; print(jsonschema.FormatChecker.checkers)"
    formats = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "'date'" in formats
    assert "'iri'" not in formats
