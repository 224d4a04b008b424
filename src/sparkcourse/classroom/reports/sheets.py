"""The two spreadsheets. A score that was not earned is an empty cell, never a 0."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from sparkcourse.classroom.reports.scores import GRADED, Scores

_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def grades_sheet(table: Scores) -> str:
    rows = ([r.student_id, r.lesson, r.score, r.max_score, r.status] for r in table.rows)
    return _csv([["student_id", "lesson", "score", "max_score", "status"], *rows])


def upload_sheet(table: Scores) -> str:
    """One row a student, with only the scores that need no further look."""
    final = {(r.student_id, r.lesson): r.score for r in table.rows if r.status == GRADED}
    lines: list[Sequence[Any]] = [["student_id", "name", "email", *table.max_scores]]
    if table.roster is None:
        students = {row.student_id: [row.student_id, row.name, ""] for row in table.rows}
    elif table.roster.is_from_canvas:
        keys = [column.lower().replace(" ", "") for column in _CANVAS_COLUMNS]
        students = {p.id: [p.cells.get(key, "") for key in keys] for p in table.roster.people}
        lines = [
            [*_CANVAS_COLUMNS, *table.max_scores],
            ["Points Possible", "", "", "", "", *table.max_scores.values()],
        ]
    else:
        students = {p.id: [p.id, p.name, p.email] for p in table.roster.people}
    for id_, identity in students.items():
        lines.append([*identity, *(final.get((id_, lesson)) for lesson in table.max_scores)])
    return _csv(lines)


def _csv(lines: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value
    return "" if value is None else f"{round(value, 2):g}"
