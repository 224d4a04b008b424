"""Generates a class's edition of a lesson, even once that lesson has submissions."""

import io
import logging
from contextlib import suppress
from itertools import product
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, GradeCell, SolutionCell, SourceCell, TaskCell
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from sparkcourse.classroom.changes import digest, source_digest
from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.editions import keep_edition
from sparkcourse.classroom.ledger.book import Ledger, enter_hand_marks
from sparkcourse.classroom.ledger.opening import open_ledger

# Each kind of cell in the gradebook, and the entries that it has in every submission.
_KINDS = {
    "grade": (GradeCell, [Grade]),
    "solution": (SolutionCell, [Comment]),
    "task": (TaskCell, [Grade, Comment]),
    "source": (SourceCell, []),
}


class SaveChangedCells(SaveCells):  # type: ignore[misc]
    """nbgrader's own refuses to add or remove a question once anyone has handed the lesson in."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        if self.gradebook.assignment_submissions(self.assignment_id):
            with open_ledger(ClassFolder.configured_by(self.config)) as ledger:
                self._change_cells(ledger)
            self.gradebook.db.expire_all()
        super()._create_notebook(nb)

    def _change_cells(self, ledger: Ledger) -> None:
        lesson, gradebook = self.assignment_id, ledger.gradebook
        notebook = gradebook.find_notebook(self.notebook_id, lesson)
        histories = {
            e.student.id: ledger.history(e.student.id, lesson) for e in notebook.submissions
        }
        for student, history in histories.items():
            ledger.keep(student, lesson, history)  # with the marks for any question that goes
        for kind, (cell_class, entry_classes) in _KINDS.items():
            wanted = getattr(self, f"new_{kind}_cells")
            present = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
            for name in present.keys() - wanted.keys():
                for entry_class in entry_classes:
                    gradebook.db.query(entry_class).filter_by(cell_id=present[name].id).delete()
                gradebook.db.delete(present[name])
            for name in wanted.keys() - present.keys():
                cell = cell_class(name=name, notebook=notebook, **wanted[name])
                gradebook.db.add(cell)
                gradebook.db.flush()
                for entry_class, submission in product(entry_classes, notebook.submissions):
                    gradebook.db.add(entry_class(cell_id=cell.id, notebook=submission))
        gradebook.db.flush()
        gradebook.db.expire_all()
        for student, history in histories.items():  # a question that comes back has its marks
            if shown := history.record_of(history.shown):
                enter_hand_marks(ledger.notebook(student, lesson), shown.hand_marks)
        ledger.commit()


class KeepEdition(NbGraderPreprocessor):  # type: ignore[misc]
    """Students may hand this edition in long after the master has changed."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        keep_edition(
            ClassFolder.configured_by(self.config), resources["nbgrader"]["assignment"], nb
        )
        return nb, resources


def edition_is_current(ledger: Ledger, lesson: str) -> bool:
    return ledger.stamp("edition", lesson) == _state(ledger, lesson)


def ensure_edition(ledger: Ledger, lesson: str) -> None:
    """Brings `release`, and the gradebook's cells and points, up to date with the master."""
    if not edition_is_current(ledger, lesson):
        with suppress(CannotGrade):  # there may be none yet
            keep_edition(ledger.folder, lesson, ledger.folder.edition(lesson))
        ledger.commit()  # nbgrader writes through a connection of its own
        _generate(ledger.folder, lesson)
        ledger.gradebook.db.expire_all()
        ledger.keep_stamp("edition", lesson, _state(ledger, lesson))
        ledger.commit()


def _state(ledger: Ledger, lesson: str) -> str:
    edition, assignment = ledger.folder.notebook("release", ".", lesson), ledger.assignment(lesson)
    notebooks = assignment.notebooks if assignment else []
    cells = sorted((cell.name, cell.checksum) for each in notebooks for cell in each.source_cells)
    return digest(
        [source_digest(ledger.folder, lesson), edition.exists() and edition.read_bytes(), cells]
    )


def _generate(folder: ClassFolder, lesson: str) -> None:
    errors, logger = io.StringIO(), logging.Logger("nbgrader", logging.ERROR)
    logger.addHandler(logging.StreamHandler(errors))
    config = folder.coursedir.config
    coursedir = CourseDirectory(config=config)
    coursedir.assignment_id, coursedir.notebook_id = lesson, "*"
    converter: Any = GenerateAssignment(coursedir=coursedir, config=config, log=logger, force=True)
    try:
        converter.start()
    except NbGraderException:
        folder.log(errors.getvalue())
        lines = errors.getvalue().splitlines()
        causes = [line for line in lines if "Error: " in line or "Exception: " in line]
        cause = (causes or lines)[-1][:300]
        raise CannotGrade(
            f"No edition can be made of {lesson}, so nobody was graded: {cause}",
            "mend its master, and try again. There is more in errors.log.",
        ) from None
