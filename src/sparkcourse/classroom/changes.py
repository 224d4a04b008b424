"""Digests that tell whether a submission, or its feedback, has to be made again."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import sparkcourse
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.uploads import files_in_folder
from sparkcourse.course.content import content_root, exercises_dir
from sparkcourse.course.lessons import answer_cells


def lesson_digest(folder: ClassFolder, lesson: str) -> str:
    """The master, its exercises, the data, the checker, the seed and the limits."""
    names = [name.encode() for name in answer_cells(folder.notebook("source", ".", lesson))]

    def declares_one(module: Path) -> bool:
        return any(name in text for text in _contents(module) for name in names)

    declarations = [
        module
        for module in sorted(exercises_dir().glob("[!.]*"))
        if module.name != "__pycache__" and (module.name.startswith("_") or declares_one(module))
    ]
    if declares_one(folder.exercises):  # whole, because any private module may be its helper
        declarations.append(folder.exercises)
    paths = [
        *sorted(Path(sparkcourse.__file__).parent.glob("[!_]*/")),
        folder.path("source", ".", lesson).resolve(),
        content_root() / "data",
        *declarations,
    ]
    settings = folder.coursedir.config.RunAnswers.items()
    limits = {k: v for k, v in settings if k not in ("hidden", "allow_no_isolation")}
    contents = (text for path in paths if path.name != "content" for text in _contents(path))
    return _digest([folder.seed(), sorted(limits.items()), _digest(contents)])


def submission_digest(folder: ClassFolder, student: str, lesson: str, of_lesson: str) -> str:
    return _digest([of_lesson, _digest(_contents(folder.path("submitted", student, lesson)))])


def marks_digest(notebook: Any) -> str:
    """Of a submitted notebook in the gradebook."""
    grades = sorted((grade.cell_id, grade.score) for grade in notebook.grades)
    comments = sorted((comment.cell_id, comment.comment or "") for comment in notebook.comments)
    return _digest([grades, comments, notebook.late_submission_penalty])


def _contents(path: Path) -> Iterator[bytes]:
    if path.is_file():
        yield path.read_bytes()
    for file in files_in_folder(path):
        yield repr(file.parts).encode()
        if not file.refusal:
            with file.open() as stream:
                yield from iter(lambda: stream.read(1 << 24), b"")


def _digest(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(value if isinstance(value, bytes) else repr(value).encode())
    return digest.hexdigest()
