"""What `nbgrader export` writes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from nbgrader.plugins import ExportPlugin

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.ledger.opening import open_ledger
from sparkcourse.classroom.reports.moves import tell_moves
from sparkcourse.classroom.reports.scores import scores_of
from sparkcourse.classroom.reports.sentences import late_work
from sparkcourse.classroom.reports.sheets import grades_sheet
from sparkcourse.course.files import write_whole


class ExportWithStatus(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`, whose own sheet shows a failure as 0."""

    def export(self, gradebook: Any) -> None:
        with open_ledger(ClassFolder.configured_by(self.config)) as ledger:
            table = scores_of(ledger)
            tell_moves(ledger, table, self.log.warning)
        for sentence in late_work(table.standings.values()):
            self.log.warning(sentence)
        rows = [
            row
            for row in table.rows
            if not self.student or {row.student_id, row.sender_id} & set(map(str, self.student))
            if not self.assignment or row.lesson in map(str, self.assignment)
        ]
        write_whole(Path(self.to or "grades.csv"), grades_sheet(replace(table, rows=rows)))
