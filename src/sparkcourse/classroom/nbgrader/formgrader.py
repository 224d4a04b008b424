"""Keeps what formgrader shows, the gradebook's own tables and `autograded`, true to the ledger."""

import re
import shutil
from typing import Any

import nbformat
from nbformat import NotebookNode, v4
from nbgrader.utils import is_solution

from sparkcourse.classroom.changes import digest
from sparkcourse.classroom.intake.uploads import contents_of
from sparkcourse.classroom.ledger.book import Ledger, enter_hand_marks
from sparkcourse.classroom.ledger.parts import is_untouched, notebook_file
from sparkcourse.classroom.ledger.standing import Attempt, Mark, standing_of
from sparkcourse.classroom.nbgrader.execute import Job, lay_out
from sparkcourse.classroom.records import Record
from sparkcourse.classroom.reports.feedback import HOW_IT_WAS_GRADED
from sparkcourse.classroom.run.sanitize import disarm_prose
from sparkcourse.course.files import write_whole


def keep_record(ledger: Ledger, job: Job, record: Record) -> None:
    history = ledger.history(job.student, job.lesson)
    history.add(record)
    ledger.keep(job.student, job.lesson, history)
    ledger.commit()
    show_in_formgrader(ledger, job.student, job.lesson)


def show_in_formgrader(ledger: Ledger, student: str, lesson: str) -> None:
    """Shows the student's latest work, or nothing while that has no score."""
    folder, standing = ledger.folder, standing_of(ledger, student, lesson)
    history, latest = standing.history, standing.latest
    if latest and not ledger.notebook(student, lesson):
        history.shown = None
        ledger.keep(student, lesson, history)  # or the new, empty entry would pass for its marks
        ledger.gradebook.update_or_create_student(student)
        ledger.gradebook.add_submission(lesson, student)
    entry = ledger.notebook(student, lesson)
    if history.shown != (standing.work if latest else None):
        # First, so that nobody can mark the old notebook once marks go to the new one.
        for step in ("autograded", "feedback"):
            shutil.rmtree(folder.path(step, student, lesson), ignore_errors=True)
        history.show(latest.record if latest else None)
        if entry:
            enter_hand_marks(entry, latest.record.hand_marks if latest else {})
    if entry:
        _enter_automatic_marks(entry, latest)
    ledger.keep(student, lesson, history)
    ledger.commit()
    if (
        latest is None
        or not (ran := notebook_file(folder, student, lesson, latest.record)).exists()
    ):
        return
    notes = {cell: note for cell, mark in latest.marks.items() if (note := _note_on(mark))}
    page, made_from = folder.notebook("autograded", student, lesson), digest([ran.name, notes])
    if history.pages.get("autograded") != made_from or not page.exists():
        notebook = nbformat.read(ran, as_version=4)
        lay_out(page.parent, folder, lesson, contents_of(latest.arrival.place))
        write_whole(page, nbformat.writes(_for_the_marker(notebook, notes)))
        _note_blank_answers(entry, notebook, latest)
        history.pages["autograded"] = made_from
        ledger.keep(student, lesson, history)
        ledger.commit()


def show_name(ledger: Ledger, student: str, name: str) -> None:
    sender = ledger.sender(student)
    if name:
        ledger.keep_sender(sender)
        name = re.sub(r'[<>"]', "", name)  # formgrader does not escape it
        details = {"first_name": None, "last_name": name, "lms_user_id": sender.lms_number}
        ledger.gradebook.update_or_create_student(student, **details)


def _enter_automatic_marks(entry: Any, latest: Attempt | None) -> None:
    for grade in entry.grades:
        mark = latest.marks.get(grade.name) if latest else None
        grade.needs_manual_grade = not (mark and mark.is_final)
        grade.auto_score = mark.part.points if mark and mark.is_final else None
    entry.late_submission_penalty = (latest and latest.late_penalty) or None
    entry.assignment.timestamp = latest.arrival.sent if latest else None


def _note_blank_answers(entry: Any, notebook: NotebookNode, latest: Attempt) -> None:
    blank = {
        c.metadata.nbgrader.grade_id for c in notebook.cells if is_solution(c) and is_untouched(c)
    }
    for comment in entry.comments:
        is_blank = comment.name in blank and not latest.marks[comment.name].part.remark
        comment.auto_comment = "No response." if is_blank else None


def _note_on(mark: Mark) -> str:
    sentences = [f"Take a look: {mark.part.remark}."] * bool(mark.part.remark)
    if old := mark.outdated:
        sentences.append("This answer, or what it is worth, has changed since it was marked.")
        if old.has_points:
            extra = f", and {old.extra_credit:g} extra" if old.extra_credit else ""
            given = "the automatic one" if old.score is None else f"{old.score:g}"
            sentences.append(f"The old mark was {given}{extra}.")
        sentences += [f"The old comment was: {old.comment}"] * bool(old.comment)
    return " ".join(sentences)


def _for_the_marker(notebook: NotebookNode, notes: dict[str, str]) -> NotebookNode:
    cells = [v4.new_markdown_cell(f"*{HOW_IT_WAS_GRADED}*", id="how-this-was-graded")]
    for number, cell in enumerate(notebook.cells):
        if note := notes.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            cells.append(v4.new_markdown_cell(f"> **For the marker.** {note}", id=f"note-{number}"))
            disarm_prose(cells[-1])
        cells.append(cell)
    annotated: NotebookNode = v4.new_notebook(cells=cells, metadata=notebook.metadata)
    return annotated
