"""A class's folder: an nbgrader course, with our own few files beside nbgrader's."""

import glob
import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.records import Record
from sparkcourse.course.editions import nbgrader_config
from sparkcourse.course.files import write_whole
from sparkcourse.course.lessons import lessons

CONFIG_FILE = "nbgrader_config.py"
_STEPS = ("source", "release", "submitted", "autograded", "feedback")
_WRITTEN = (
    *("release", "autograded", "feedback", "records"),
    *("gradebook.db", "grades.csv", "upload", "upload.csv", "report.html"),
)


def configure(config: Config, config_file: str) -> None:
    """Called by each class's own nbgrader_config.py."""
    root = Path(config_file).resolve().parent
    config.merge(nbgrader_config())
    config.CourseDirectory.root = str(root)
    # Several graders write at once, and SQLite would give up after five seconds.
    config.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}?timeout=120"
    for step in _STEPS:
        config.CourseDirectory[f"{step}_directory"] = step


@dataclass
class ClassFolder:
    coursedir: CourseDirectory

    @classmethod
    def open(cls, root: Path) -> Self:
        try:
            config = PyFileConfigLoader(CONFIG_FILE, str(root)).load_config()
        except Exception as error:
            raise CannotGrade(f"{root / CONFIG_FILE} failed: {error!r}", "mend it.") from error
        if (
            config.CourseDirectory.get("root") != str(root)
            or "exporter_class" not in config.Autograde
        ):
            raise CannotGrade(f"{root} is another nbgrader course.", "name a new folder.")
        return cls(CourseDirectory(config=config))

    @classmethod
    def prepare(cls, root: Path) -> Self:
        """Make whatever is missing, and change nothing that is there."""
        root = root.resolve()
        if glob.has_magic(str(root)):
            raise CannotGrade(f"nbgrader cannot work in {root}.", "use a path with no [, * or ?.")
        if not (root / CONFIG_FILE).exists():
            if at_risk := [name for name in _WRITTEN if (root / name).exists()]:
                cause = f"{root} is not a class folder, and grading would replace its {at_risk[0]}."
                raise CannotGrade(cause, "name a new folder.")
            template = Path(__file__).parent / "templates" / "nbgrader_config.txt"
            root.mkdir(parents=True, exist_ok=True)
            root.chmod(0o700)  # it will hold the seed and the grades
            write_whole(root / CONFIG_FILE, template.read_text())
        folder = cls.open(root)
        for made in (folder.source, folder.submitted, folder.exercises):
            made.mkdir(exist_ok=True)
        for lesson in lessons():
            link = folder.source / lesson.name
            if link.is_symlink() and not link.exists():  # the course has moved
                link.unlink()
            if not os.path.lexists(link):
                link.symlink_to(lesson.master.parent)
        folder.seed()
        return folder

    @property
    def root(self) -> Path:
        return self._step("autograded").parent

    @property
    def source(self) -> Path:
        return self._step("source")

    @property
    def submitted(self) -> Path:
        return self._step("submitted")

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def roster_file(self) -> Path:
        return self.root / "roster.csv"

    def path(self, step: str, student: str, lesson: str) -> Path:
        return self._step(step) / student / lesson

    def notebook(self, step: str, student: str, lesson: str) -> Path:
        return self.path(step, student, lesson) / f"{lesson}.ipynb"

    def edition(self, lesson: str) -> NotebookNode:
        return _read(self.notebook("release", ".", lesson))

    @cached_property
    def masters(self) -> dict[str, NotebookNode]:
        paths = {
            path.name: self.notebook("source", ".", path.name) for path in self.source.iterdir()
        }
        return {name: _read(path) for name, path in sorted(paths.items()) if path.is_file()}

    def submissions(self) -> list[tuple[str, str]]:
        """Each student and lesson that has a folder under `submitted`."""
        folders = (path for path in self.submitted.glob("*/*/") if path.name in self.masters)
        return sorted((path.parent.name, path.name) for path in folders)

    def seed(self) -> str:
        path = self.root / "seed.txt"
        if not path.exists() or not path.read_text().strip():
            write_whole(path, f"{secrets.token_hex(16)}\n")
        return path.read_text().strip()

    def gradebook(self) -> Any:
        return Gradebook(self.coursedir.db_url, self.coursedir.course_id)

    def record(self, student: str, lesson: str) -> Record:
        return Record.load(self._record_file(student, lesson))

    def save(self, student: str, lesson: str, record: Record) -> None:
        record.save(self._record_file(student, lesson))

    def proof_of_master(self, lesson: str) -> Path:
        """Holds the lesson's digest at the time that its master last got full marks."""
        return self.root / "records" / ".masters" / lesson

    def withdraw_score(self, gradebook: Any, student: str, lesson: str) -> None:
        """Before a regrade, so that no old score outlives a failure. Marks by hand are kept."""
        self.save(student, lesson, Record())
        shutil.rmtree(self.path("feedback", student, lesson), ignore_errors=True)
        with suppress(MissingEntry):
            notebook = gradebook.find_submission_notebook(lesson, lesson, student)
            notebook.late_submission_penalty = None
            for grade in notebook.grades:
                grade.auto_score, grade.needs_manual_grade = None, True
            gradebook.db.commit()

    def _record_file(self, student: str, lesson: str) -> Path:
        return self.root / "records" / student / f"{lesson}.json"

    def _step(self, step: str) -> Path:
        return Path(self.coursedir.root, getattr(self.coursedir, f"{step}_directory"))


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
    except (OSError, ValueError) as error:
        cure = "mend the master, and run `nbgrader generate_assignment --force` for its lesson."
        raise CannotGrade(f"{path} cannot be read: {error}", cure) from error
    return notebook
