"""Lets nbgrader's exchange deliver an instructor's edition of a lesson that a learner already has.

nbgrader takes any folder with the lesson's name for a fetched assignment, and every workspace has
such a folder for each lesson.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeList

from sparkcourse.course.editors import NotebookInUse
from sparkcourse.course.lessons import Lesson, lessons
from sparkcourse.course.places import state_dir
from sparkcourse.course.rebuild import UnreadableNotebook
from sparkcourse.course.workspace import began_as, take_assigned_edition


class ListEditions(ExchangeList):  # type: ignore[misc]
    """Offers Fetch, and not Submit, until the learner's notebook is the released edition."""

    def parse_assignments(self) -> Any:
        assignments = super().parse_assignments()
        for each in assignments:
            if each["status"] == "fetched" and not self._is_up_to_date(each):
                each["status"] = "released"
        return assignments

    def _is_up_to_date(self, assignment: dict[str, Any]) -> bool:
        folder = Path(assignment["path"])
        lesson = _lesson_in(folder)
        outbound = Path(self.root, assignment["course_id"], "outbound")
        # Fetch could not mend a notebook that is damaged, and Submit must stay within reach.
        with suppress(UnreadableNotebook):
            if lesson and (edition := outbound / lesson.notebook).is_file():
                notebook = folder.parent / lesson.notebook
                return notebook.exists() and began_as(notebook, edition)
        return True


class FetchEdition(ExchangeFetchAssignment):  # type: ignore[misc]
    """Moves the learner's answers into the released edition, as `sparkcourse update` would."""

    def init_dest(self) -> None:
        course = self.coursedir.course_id if self.path_includes_course else ""
        folder = Path(os.path.abspath(self.assignment_dir), course, self.coursedir.assignment_id)  # noqa: PTH100
        self.lesson = _lesson_in(folder)
        self.replace_missing_files |= bool(self.lesson)
        super().init_dest()

    def copy_files(self) -> None:
        workspace, outbound = Path(self.dest_path).parent, Path(self.outbound_path)
        if self.lesson and (edition := outbound / self.lesson.notebook).is_file():
            try:
                backup = take_assigned_edition(workspace, self.lesson, edition)
            except (NotebookInUse, UnreadableNotebook) as error:
                self.fail(f"{self.lesson.notebook} {error}. It is left as it is.")
            if backup:
                self.log.info("Your answers are in the new edition. As it was: %s", backup)
        super().copy_files()


def _lesson_in(folder: Path) -> Lesson | None:
    """None unless the folder is where a workspace keeps one of the course's lessons."""
    lesson = Lesson(folder.name)
    return lesson if state_dir(folder.parent).is_dir() and lesson in lessons() else None
