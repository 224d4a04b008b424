"""What our config plugs into nbgrader's autograder. `sparkcourse grade` runs the same parts."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, v4
from nbgrader.exchange.default import Exchange
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool, Float, Integer, List, Unicode

from sparkcourse.classroom.changes import lesson_digest
from sparkcourse.classroom.errors import CannotGrade, Failed, NoScore
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import NBGRADERS_FILES, choose
from sparkcourse.classroom.records import Record
from sparkcourse.classroom.run.notebook_run import NotebookRun, Step, plan
from sparkcourse.classroom.run.process import Process
from sparkcourse.classroom.run.roles import Role
from sparkcourse.classroom.run.sandbox import require_isolation, sandboxed, why_not_isolated
from sparkcourse.classroom.run.sanitize import clear_cell, disarm_prose
from sparkcourse.course.files import write_whole
from sparkcourse.course.rebuild import rebuild
from sparkcourse.runtime.scratch import temporary_folder

_BANNER = (
    "*This is the lesson with your answers and your own cells put back in, checked on the class's "
    "own data. Teaching cells were run only if an answer needed them, so a cell of yours that uses "
    "one may show an error. That costs no marks.*"
)


def one_notebook_a_lesson(notebooks: list[str], **_: Any) -> None:
    """nbgrader skips a file with another name, so it is always told the name that it expects."""
    place = Path(notebooks[0]).parent
    notebooks[:] = [str(place / f"{place.name}.ipynb")]


class SubmissionReader(NotebookExporter):
    """Gives nbgrader the rebuilt edition in place of the file that was handed in."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        folder = ClassFolder(self.parent.coursedir)  # type: ignore[union-attr]
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if not self.config.RunAnswers.get("allow_no_isolation"):
            require_isolation()
        try:
            if Path(filename) == folder.notebook("autograded", student, lesson):
                text, resources = super().from_filename(filename, resources, **options)
                folder.save(student, lesson, resources["record"])
                return text, resources
            require_a_sound_master(folder, lesson)
            with folder.gradebook() as gradebook:
                folder.withdraw_score(gradebook, student, lesson)
            notebook = _rebuilt(folder, student, lesson)
            return self.from_notebook_node(notebook, resources)  # type: ignore[no-untyped-call]
        except NoScore as status:
            folder.save(student, lesson, Record(str(status)))
            raise


class RunAnswers(NbGraderPreprocessor):  # type: ignore[misc]
    """Takes the place of nbgrader's Execute."""

    seconds_per_cell = Float(300, help="For a check or another cell of the course.", config=True)
    seconds_per_student_cell = Float(60, help="For a cell that the student wrote.", config=True)
    seconds_in_all = Float(1800, help="After this, no further cell is started.", config=True)
    megabytes = Integer(3072, help="For Python, the JVM and their children together.", config=True)
    hidden = List(Unicode(), help="More folders to hide, if they are under /usr.", config=True)
    allow_no_isolation = Bool(False, help="Grade even where there is no sandbox.", config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        folder = ClassFolder(self.parent.parent.coursedir)
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        if reason := why_not_isolated():
            self.log.warning("This submission is NOT isolated: %s.", reason)
        files = folder.path("autograded", student, lesson)
        record = self.run(plan(nb, folder.edition(lesson)), folder, files)
        record.notes[:0] = nb.metadata.pop("sparkcourse")["notes"]
        record.isolated = not reason
        for number, cell in enumerate((c for c in nb.cells if c.get("execution_count")), start=1):
            cell.execution_count = number
        nb.cells.insert(0, v4.new_markdown_cell(_BANNER, id="how-this-was-graded"))
        nb.metadata["sparkcourse"] = {"flags": record.flags, "notes": record.notes}
        resources["record"] = record
        return nb, resources

    def run(self, steps: Sequence[Step], folder: ClassFolder, files: Path) -> Record:
        """Fills in the cells' outputs. The code sees a copy of the folder `files`."""
        limits = self.seconds_per_cell, self.seconds_per_student_cell, self.seconds_in_all
        return NotebookRun(lambda: self._process(folder, files), *limits).run(steps)

    @contextmanager
    def _process(self, folder: ClassFolder, files: Path) -> Iterator[Process]:
        exchange = self.config.Exchange.get("root", Exchange.root.default_value)
        hidden = [folder.root, folder.source, *map(Path, [exchange, *self.hidden])]
        with temporary_folder() as scratch:
            shutil.copytree(files, scratch / "work", ignore=_not_for_the_answers)
            command, environment = sandboxed(
                ["-m", "sparkcourse.classroom.run.inside"], scratch, [folder.exercises], hidden
            )
            environment.update(
                NBGRADER_EXECUTION="autograde",
                SPARKCOURSE_PRIVATE_EXERCISES=str(folder.exercises),
                SPARKCOURSE_SEED=folder.seed(),
                SPARKCOURSE_SOLUTIONS="off",
            )
            with Process(command, environment, scratch / "work", self.megabytes) as process:
                yield process


def require_a_sound_master(folder: ClassFolder, lesson: str) -> None:
    """If the master's own answers fail a check, so would everyone's, through no fault of theirs."""
    proof, digest = folder.proof_of_master(lesson), lesson_digest(folder, lesson)
    if proof.exists() and proof.read_text() == digest:
        return
    master = deepcopy(folder.masters[lesson])
    for cell in master.cells:
        clear_cell(cell)
    steps = plan(master, master)
    runner = RunAnswers(config=folder.coursedir.config)
    try:
        runner.run(steps, folder, folder.path("source", ".", lesson))
        faults = [_fault_in(step) for step in steps if step.role is Role.TEST]
    except Failed as error:
        faults = [str(error)]
    if fault := next(filter(None, faults), None):
        raise CannotGrade(
            f"The master of {lesson} does not get full marks, so nobody was graded: {fault}",
            "mend the master, its exercises or the limits in nbgrader_config.py, and try again.",
        )
    write_whole(proof, digest)


def _fault_in(test: Step) -> str | None:
    errors = [output for output in test.cell.outputs if output.output_type == "error"]
    return f"{test.label}: {' '.join(errors[0].traceback)[:500]}" if errors else None


def _rebuilt(folder: ClassFolder, student: str, lesson: str) -> NotebookNode:
    work, notes = choose(folder, student, lesson)
    edition = folder.edition(lesson)
    ours = {cell.id: cell.source for cell in edition.cells}
    notebook = rebuild(edition, work)
    for cell in notebook.cells:
        clear_cell(cell)
        if cell.id not in ours:
            cell.metadata = {}
        if cell.source != ours.get(cell.id):
            disarm_prose(cell)
    notebook.metadata["sparkcourse"] = {"notes": notes}
    return notebook


def _not_for_the_answers(_place: str, names: list[str]) -> list[str]:
    return [name for name in names if name in NBGRADERS_FILES or name.endswith(".ipynb")]
