"""Reads the automatic marks from a notebook that has run, and keeps that notebook."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_solution, is_task

from sparkcourse.classroom.changes import digest
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.storing import write_folder
from sparkcourse.classroom.intake.uploads import contents_of
from sparkcourse.classroom.records import Part, Record
from sparkcourse.classroom.run.answers import answers_in, is_marked_by_hand
from sparkcourse.course.files import write_whole


def parts_of(
    notebook: NotebookNode,
    edition: NotebookNode,
    left_out: Collection[str],
    doubts: Mapping[str, str],
) -> dict[str, Part]:
    """`left_out` has the ids of the cells that were not in the student's own notebook."""
    parts = {}
    for cell, answer in answers_in(notebook, edition):
        name, written = cell.metadata.nbgrader.grade_id, _text_digest(answer)
        if not (is_grade(cell) or is_task(cell)):
            parts[name] = Part(written)
            continue
        points = None if is_task(cell) else determine_grade(cell)[0]
        remark = doubts.get(name, "")
        if not points and all(each.id in left_out for each in (cell, *filter(is_solution, answer))):
            points, remark = (
                None,
                f"the notebook has no cell for {name}, so it may be another edition",
            )
        elif is_marked_by_hand(cell) and points == 0 and len(answer) > 1:
            points, remark = None, f"the box for {name} is untouched, but there is work beside it"
        parts[name] = Part(written, float(cell.metadata.nbgrader.points), points, remark)
    return parts


def is_untouched(cell: NotebookNode) -> bool:
    return bool(cell.metadata.nbgrader.get("checksum") == compute_checksum(cell))


def keep_files(
    folder: ClassFolder, student: str, lesson: str, record: Record, work: Path, ran: NotebookNode
) -> None:
    """Before the record is kept, and under a new name, so that it never points at another run."""
    place, text = folder.as_graded(student, lesson, record.basis.work), nbformat.writes(ran)
    if not (place / "work").exists():
        write_folder(place / "work", contents_of(work))
    record.notebook = f"{digest([text])}.ipynb"
    write_whole(place / record.notebook, text)


def notebook_file(folder: ClassFolder, student: str, lesson: str, record: Record) -> Path:
    return folder.as_graded(student, lesson, record.basis.work) / record.notebook


def _text_digest(cells: Iterable[NotebookNode]) -> str:
    lines = (line.rstrip() for cell in cells for line in cell.source.splitlines())
    return digest(line for line in lines if line)
