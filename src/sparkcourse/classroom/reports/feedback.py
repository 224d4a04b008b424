"""The page that goes back to a student: their notebook as it ran, with its marks and comments."""

import nbformat
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from nbgrader.utils import is_locked

from sparkcourse.classroom.changes import digest
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import NBGRADERS_FILES
from sparkcourse.classroom.intake.storing import write_folder
from sparkcourse.classroom.intake.uploads import contents_of
from sparkcourse.classroom.ledger.book import Ledger
from sparkcourse.classroom.ledger.parts import notebook_file
from sparkcourse.classroom.ledger.standing import Standing
from sparkcourse.classroom.reports.pages import render

HOW_IT_WAS_GRADED = (
    "This is the lesson with your answers and your own cells put back in, checked on the class's "
    "own data. Teaching cells were run only if an answer needed them, so a cell of yours that uses "
    "one may show an error. That costs no marks."
)


def feedback_page(folder: ClassFolder, standing: Standing, name: str) -> str:
    assert standing.latest
    ran = notebook_file(folder, standing.student, standing.lesson, standing.latest.record)
    notebook = nbformat.read(ran, as_version=4)
    for cell in (cell for cell in notebook.cells if is_locked(cell)):
        for hide in (ClearHiddenTests, ClearMarkScheme):
            hide(config=folder.coursedir.config).preprocess_cell(cell, {}, 0)
    return render(
        "feedback.html",
        standing=standing,
        work=standing.latest,
        name=name or standing.student,
        cells=notebook.cells,
        how_it_was_graded=HOW_IT_WAS_GRADED,
    )


def write_feedback(ledger: Ledger, standing: Standing, name: str) -> None:
    """Only if something on it has changed."""
    folder, key, latest = ledger.folder, (standing.student, standing.lesson), standing.latest
    if latest is None or not notebook_file(folder, *key, latest.record).exists():
        return
    page = folder.feedback_page(*key)
    on_time = standing.on_time and standing.on_time.score
    made_from = digest([latest.record.notebook, latest.marks, latest.late_penalty, on_time, name])
    if standing.history.pages.get("feedback") != made_from or not page.exists():
        # By these, `nbgrader release_feedback` finds the submission that the page is for.
        files = {
            n: data for n, data in contents_of(latest.arrival.place).items() if n in NBGRADERS_FILES
        }
        text = feedback_page(folder, standing, name)
        write_folder(page.parent, {**files, page.name: text.encode(errors="replace")})
        history = ledger.history(*key)
        history.pages["feedback"] = made_from
        ledger.keep(*key, history)
        ledger.commit()
