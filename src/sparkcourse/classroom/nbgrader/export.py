"""What `nbgrader export` writes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.roster import read_roster
from sparkcourse.classroom.reports.scores import scores_of
from sparkcourse.classroom.reports.sheets import grades_sheet
from sparkcourse.course.files import write_whole


class ExportWithStatus(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`, whose own sheet shows a failure as 0."""

    def export(self, gradebook: Any) -> None:
        folder = ClassFolder(CourseDirectory(config=self.config))
        roster = read_roster(folder.roster_file) if folder.roster_file.exists() else None
        table = scores_of(folder, roster)
        rows = [
            row
            for row in table.rows
            if not self.student or {row.student_id, row.sender_id} & set(map(str, self.student))
            if not self.assignment or row.lesson in map(str, self.assignment)
        ]
        write_whole(Path(self.to or "grades.csv"), grades_sheet(replace(table, rows=rows)))
