"""The spreadsheets. A score that was not earned is never written as a 0."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.lms import blackboard, canvas, moodle
from sparkcourse.classroom.intake.lms.sheet import Marks, Sheet
from sparkcourse.classroom.intake.roster import Person
from sparkcourse.classroom.ledger.standing import GRADED
from sparkcourse.classroom.reports.scores import Scores


def grades_sheet(table: Scores) -> str:
    rows = ([r.student_id, r.lesson, r.score, r.max_score, r.status] for r in table.rows)
    return as_csv([["student_id", "lesson", "score", "max_score", "status"], *rows])


def upload_sheets(folder: ClassFolder, table: Scores) -> dict[str, Sheet]:
    titles = folder.coursedir.config.Upload.get("titles", {})
    return {lesson: upload_sheet(table, lesson, titles.get(lesson)) for lesson in table.max_scores}


def upload_sheet(table: Scores, lesson: str, title: str | None = None) -> Sheet:
    """One lesson's final scores, in the layout of the LMS that the roster came from."""
    rows = [row for row in table.rows if row.lesson == lesson]
    final = [
        (row.person or Person(row.student_id, row.name, {}), row.score)
        for row in rows
        if row.status == GRADED and row.score is not None
    ]
    if table.roster:
        listed = set(table.roster.people)
        credited = [
            (table.senders[r.sender_id, lesson], r.person) for r in rows if r.sender_id and r.person
        ]
        scores = [(person, score) for person, score in final if person in listed]
        marks = Marks(lesson, table.max_scores[lesson], scores, credited, title)
        for sheet_of in (canvas.sheet, moodle.sheet, blackboard.sheet):
            if sheet := sheet_of(table.roster, marks):
                return sheet
    lines = [(person.id, person.name, person.email, score) for person, score in final]
    return Sheet([("student_id", "name", "email", lesson), *lines])


def as_csv(lines: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value
    return "" if value is None else f"{round(value, 2):g}"
