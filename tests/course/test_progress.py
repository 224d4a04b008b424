import shutil
import subprocess
import sys
from collections import Counter

import pytest

from sparkcourse import CheckFailed, check, progress
from sparkcourse.course.journal import Entry, Event, Journal, append, read_journal
from sparkcourse.course.lessons import answer_cells, lessons
from sparkcourse.course.outline import outline
from sparkcourse.course.places import journal_file, state_dir
from sparkcourse.course.progress import State, progress_from
from sparkcourse.course.workspace import fill_workspace
from sparkcourse.display.course_map import course_map
from sparkcourse.notebook.place import way_to_workspace
from tests.content import cells, define, each_lesson
from tests.submissions import LESSON, RIGHT, WRONG, run

# As format 1 is stored. Every later release must read it.
FORMAT_1 = """
{"format": 1, "exercise": "monthly_pay", "event": "passed", "attempt": "a1", "diagnosis": ""}
{"format": 1, "exercise": "team_summary", "event": "failed", "attempt": "b2", "diagnosis": "Why."}
{"format": 1, "exercise": "monthly_pay", "event": "reset", "attempt": "", "diagnosis": ""}"""

WRITER = """
import sys
from pathlib import Path
from sparkcourse.course.journal import Entry, Event, append

input()
for number in range(2000):
    append(Path(sys.argv[1]), [Entry(sys.argv[2], Event.FAILED, str(number), "x" * 5000)])
"""


@pytest.fixture
def workspace(tmp_path, spark, monkeypatch):
    """With this process in a lesson's folder, as a kernel is."""
    fill_workspace(tmp_path)
    monkeypatch.chdir(tmp_path / LESSON.name)
    return tmp_path


def fail(name, code):
    with pytest.raises(CheckFailed):
        check(define(LESSON, name, code))


def after(*entries):
    return progress_from(Journal(entries))


def test_checks_become_marks_a_next_step_and_a_section_to_reread(workspace, capsys):
    question = "first_line_to_read_rows"
    fail("monthly_pay", answer_cells(LESSON.edition)["monthly_pay"])
    fail("team_summary", WRONG["team_summary"])
    fail(question, WRONG[question])
    fail(question, f"\n\n{WRONG[question]}  # the same answer again")
    assert progress_from(read_journal(workspace)).rereads == []
    fail(question, WRONG[question].replace('"b"', '"a"'))
    check(define(LESSON, question, RIGHT[question]))
    capsys.readouterr()

    progress()
    shown = capsys.readouterr().out
    assert "00 · Start here: 1 of 4\n     ✓Q1  ○E1  ○E2  ✗E3\n" in shown
    assert "Next: lesson 00, Exercise 1 · Repair it\n" in shown
    assert 'Reread lesson 00, "2. Nothing runs until you ask for rows"' in shown
    assert shown.count("1× ") == 2
    assert run("sparkcourse", "progress", workspace) == shown


def test_a_check_is_recorded_from_any_depth_and_the_map_links_back_up(workspace, monkeypatch):
    (workspace / "mine/week 1/notes").mkdir(parents=True)
    monkeypatch.chdir(workspace / "mine/week 1/notes")
    check(define(LESSON, "monthly_pay", RIGHT["monthly_pay"]))
    assert progress_from(read_journal(workspace)).states["monthly_pay"] is State.PASSED
    assert str(way_to_workspace()) == "../../.."


def test_the_planted_failure_is_nobodys_mistake_and_replaces_no_answer(workspace, capsys):
    namespace = {}
    code = {cell.id: cell.source for cell in cells(LESSON.edition)}
    for source in (code["setup"], code["build-employee"], RIGHT["six_figure_earners"]):
        exec(source, namespace)
    answer = namespace["six_figure_earners"]
    exec(f"{code['first-attempt']}\n{code['failed-check']}", namespace)
    assert "`show(replay(first_attempt))` runs your function" in capsys.readouterr().out
    assert namespace["replay"](namespace["first_attempt"]).count() == 0
    assert namespace["six_figure_earners"] is answer
    assert read_journal(workspace) == Journal()


@pytest.mark.parametrize("harm", ["lost", "garbled", "unwritable"])
def test_a_harmed_record_never_blocks_a_check(workspace, capsys, harm):
    if harm == "lost":
        shutil.rmtree(state_dir(workspace))
    elif harm == "garbled":
        journal_file(workspace).write_bytes(b'\xff\x00\n[1]\n{"format": 1, "exerc')
    else:
        journal_file(workspace).mkdir()
    check(define(LESSON, "monthly_pay", RIGHT["monthly_pay"]))
    card = capsys.readouterr().out
    assert "✓ Passed" in card
    assert ("could not be saved" in card) == (harm == "unwritable")

    progress()
    shown = capsys.readouterr().out
    said = {"lost": "your own copy", "garbled": "3 of 4 lines", "unwritable": "cannot be read"}
    assert said[harm] in shown
    assert ("✓E2" in shown) == (harm == "garbled")


def test_two_processes_writing_at_once_lose_nothing(tmp_path):
    state_dir(tmp_path).mkdir()
    command = [sys.executable, "-c", WRITER, tmp_path]
    writers = [subprocess.Popen([*command, name], stdin=subprocess.PIPE) for name in "ab"]
    for writer in writers:
        writer.stdin.write(b"go\n")
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0]
    journal = read_journal(tmp_path)
    assert Counter(entry.exercise for entry in journal.entries) == {"a": 2000, "b": 2000}
    assert not journal.problem


def test_format_1_is_read_and_a_newer_format_is_left_alone(tmp_path):
    state_dir(tmp_path).mkdir()
    stored = FORMAT_1 + '\n{"format": 2, "exercise": "monthly_pay", "event": "passed"}'
    journal_file(tmp_path).write_text(stored)
    append(tmp_path, [Entry("team_summary", Event.PASSED)])

    journal = read_journal(tmp_path)
    assert journal.entries == (
        Entry("monthly_pay", Event.PASSED, "a1"),
        Entry("team_summary", Event.FAILED, "b2", "Why."),
        Entry("monthly_pay", Event.RESET),
        Entry("team_summary", Event.PASSED),
    )
    assert "newer sparkcourse" in journal.problem
    assert journal_file(tmp_path).read_text().startswith(stored)


def test_a_pass_stays_through_later_experiments():
    entries = (Entry("monthly_pay", event) for event in (Event.PASSED, Event.FAILED))
    assert after(*entries).states["monthly_pay"] is State.PASSED


def test_the_next_step_follows_the_learner_and_then_wraps_round():
    first, *_, last = map(outline, lessons())
    every = [task for lesson in lessons() for task in outline(lesson).tasks]

    def next_after(tasks):
        return after(*(Entry(task.name, Event.PASSED) for task in tasks)).next_task

    assert next_after([]) == first.tasks[0]
    assert next_after(last.tasks[:1]) == last.tasks[1]
    assert next_after(last.tasks) == first.tasks[0]
    assert next_after(every) is None


def test_an_explanation_that_cites_a_section_counts_against_that_one():
    cited = "No. Reread lesson 03, section 4, Which NULL is this?"
    (reread,) = after(
        Entry("monthly_pay", Event.FAILED, "a", cited),
        Entry("sales_subtotals", Event.FAILED, "a", "A real NULL."),
        Entry("an_instructors_own", Event.FAILED, "a", cited),
    ).rereads
    assert reread.section.text == "4. Which NULL is this?"
    assert reread.mistakes == {cited: 1, "A real NULL.": 1}


def test_what_the_record_holds_stays_text():
    entries = (Entry("monthly_pay", Event.FAILED, n, "<img src=x>") for n in "12")
    html = course_map(after(*entries), "..")._repr_html_()
    assert "2× &lt;img src=x&gt;" in html


@each_lesson
def test_every_exercise_has_a_label_of_its_own_on_the_map(lesson):
    tasks = outline(lesson).tasks
    assert [task.name for task in tasks] == list(answer_cells(lesson.master))
    for kind in "EQ":
        labels = [task.label for task in tasks if task.label.startswith(kind)]
        assert labels == [f"{kind}{number}" for number in range(1, len(labels) + 1)]
    assert all(task.label[0] in "EQ" for task in tasks)
