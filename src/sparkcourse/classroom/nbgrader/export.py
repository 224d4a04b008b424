"""What `nbgrader export` writes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.reports.scores import scores_of
from sparkcourse.classroom.reports.sheets import grades_sheet
from sparkcourse.course.files import write_whole


class ExportWithStatus(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`, whose own sheet shows a failure as 0."""

    def export(self, gradebook: Any) -> None:
        table = scores_of(ClassFolder(CourseDirectory(config=self.config)), None)
        rows = [
            row
            for row in table.rows
            if not self.student or row.student_id in map(str, self.student)
            if not self.assignment or row.lesson in map(str, self.assignment)
        ]
        write_whole(Path(self.to or "grades.csv"), grades_sheet(replace(table, rows=rows)))
