"""A lesson's teaching cells, which make the tables that its later cells use."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from sparkcourse.course.lessons import SETUP_CELL, Lesson, lessons
from sparkcourse.course.places import workspace_around
from sparkcourse.course.rebuild import UnreadableNotebook, is_answer, read_notebook, rebuild
from sparkcourse.course.workspace import edition_given, read_work

# These make no table, and running one again would record a check or use up a hint.
_ABOUT_THE_LEARNER = re.compile(r"(?<![\w.])(check|hint|solution|progress)\(")


def lesson_in(folder: Path) -> Lesson | None:
    return next((lesson for lesson in lessons() if lesson.name == folder.name), None)


def teaching_above(lesson: Lesson, folder: Path, cell_ids: Sequence[str]) -> list[str]:
    """The code of the teaching cells above the first of `cell_ids` that the saved notebook has.

    If it has none of them, that is all of the lesson. The set-up cell is always among them.
    """
    edition, cells = _edition_and_saved_cells(lesson, folder)
    teaching = {cell.id for cell in edition.cells if _is_teaching(cell)}
    positions = {cell.id: position for position, cell in enumerate(cells)}
    end = next((positions[id_] for id_ in cell_ids if id_ in positions), len(cells))
    return [
        cell.source
        for position, cell in enumerate(cells)
        if cell.id in teaching and (position < end or cell.id == SETUP_CELL)
    ]


def _edition_and_saved_cells(
    lesson: Lesson, folder: Path
) -> tuple[NotebookNode, list[NotebookNode]]:
    edition = read_notebook(lesson.edition.read_bytes())
    with suppress(OSError, UnreadableNotebook):
        work = read_work(folder / lesson.notebook.name)
        if workspace := workspace_around(folder):
            edition = edition_given(folder / workspace, work) or edition
        return edition, rebuild(edition, work).cells
    return edition, edition.cells


def _is_teaching(cell: NotebookNode) -> bool:
    is_exercise = is_answer(cell) or _ABOUT_THE_LEARNER.search(cell.source)
    return cell.cell_type == "code" and not is_exercise
