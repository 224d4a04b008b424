"""Picks the notebook to grade from whatever is in a submission's folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from sparkcourse.classroom.errors import Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.limits import (
    MOST_CELLS,
    MOST_CODE_CHARACTERS,
    MOST_LISTS,
    MOST_OBJECTS_IN_A_CELL,
)
from sparkcourse.classroom.intake.uploads import File, files_in_folder
from sparkcourse.course.rebuild import UnreadableNotebook, count_answers, read_notebook, recognise

TIMESTAMP_FILE = "timestamp.txt"
NBGRADERS_FILES = (TIMESTAMP_FILE, "submission_secret.txt")
REFUSAL_FILE = "refused.txt"
"""Stands in for a download's file that could not be taken in, and says why."""


def identify(
    file: File, masters: Mapping[str, NotebookNode], expected: str | None
) -> tuple[str, NotebookNode]:
    """The lesson that a file holds. `expected` only settles a tie."""
    try:
        work = _read_without_outputs(file)
    except UnreadableNotebook as why:
        raise Unreadable(f"{file.name} {why}") from None
    if sum(len(c.source) for c in work.cells if c.cell_type == "code") > MOST_CODE_CHARACTERS:
        raise Unreadable(f"{file.name} has more than {MOST_CODE_CHARACTERS:,} characters of code")
    lesson = recognise(work, dict(sorted(masters.items(), key=lambda item: item[0] != expected)))
    if lesson is None:
        raise Unreadable(f"{file.name} holds no exercise of this course")
    return lesson, work


def choose(folder: ClassFolder, place: Path, lesson: str) -> tuple[NotebookNode, list[str]]:
    """The one with the most answers, then the one with the lesson's own name; and any notes."""
    _require_timestamp(folder, place)
    files = [file for file in files_in_folder(place) if file.name not in NBGRADERS_FILES]
    if [file.name for file in files] == [REFUSAL_FILE]:
        raise Unreadable(files[0].read().decode(errors="replace"))
    edition, best, problems = folder.edition(lesson), None, []
    notebooks = [file for file in files if file.may_be_notebook]
    for file in notebooks:
        try:
            found, work = identify(file, folder.masters, lesson)
        except Unreadable as error:
            problems.append(error.reason)
            continue
        rank = count_answers(edition, work), file.name == f"{lesson}.ipynb", file.name
        if found != lesson:
            problems.append(f"{file.name} is lesson {found}")
        elif best is None or rank > best[0]:
            best = rank, work
    if best is None:
        raise Unreadable("; ".join(problems[:3]) or no_notebook_among(files))
    chosen = [f"of {len(notebooks)} notebooks, {best[0][2]} was graded"] * (len(notebooks) > 1)
    return best[1], chosen + problems[:3]


def no_notebook_among(files: list[File]) -> str:
    names = ", ".join(file.name for file in files[:3])
    return f"no notebook was handed in, only {names}" if files else "the folder is empty"


def _read_without_outputs(file: File) -> NotebookNode:
    """All that grading has no use for is dropped as it is read, before it can fill memory."""
    cells, objects, data = 0, 0, file.read()
    if data.count(b"[") > MOST_LISTS:  # the parser has no hook for these
        raise Unreadable(f"{file.name} has more than {MOST_LISTS:,} lists")

    def keep(part: dict[str, Any]) -> Any:
        nonlocal cells, objects
        objects += 1
        if "cell_type" in part:
            cells, objects = cells + 1, 0
            if cells > MOST_CELLS:
                raise Unreadable(f"{file.name} has more than {MOST_CELLS:,} cells")
            return _bare_cell(part)
        if "cells" in part:
            return {"cells": part["cells"]}
        if "output_type" in part:
            objects = 0
            return None
        return part if objects <= MOST_OBJECTS_IN_A_CELL else None

    return read_notebook(data, keep)


def _bare_cell(cell: dict[str, Any]) -> dict[str, Any]:
    def fields(value: Any, kind: type) -> dict[str, Any]:
        items = value.items() if isinstance(value, dict) else ()
        return {key: item for key, item in items if isinstance(item, kind)}

    bare: dict[str, Any] = {key: cell[key] for key in ("cell_type", "id", "source") if key in cell}
    grading = fields(cell.get("metadata"), dict).get("nbgrader")
    bare["metadata"] = {"nbgrader": fields(grading, str)}
    if pictures := fields(cell.get("attachments"), dict):
        bare["attachments"] = {name: fields(kinds, str) for name, kinds in pictures.items()}
    return bare


def _require_timestamp(folder: ClassFolder, place: Path) -> None:
    try:
        folder.coursedir.get_existing_timestamp(str(place))
    except (AttributeError, ValueError):  # nbgrader's own report of it raises the first
        raise Unreadable("timestamp.txt holds no date") from None
