"""Tells a student's changes to a lesson's cells from the changes made to its master since."""

import hashlib
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.course.files import write_whole
from sparkcourse.course.lessons import Lesson
from sparkcourse.course.rebuild import read_notebook


def keep_edition(folder: ClassFolder, lesson: str, edition: NotebookNode) -> None:
    texts = repr([(cell.get("id"), cell.source) for cell in edition.cells]).encode(errors="replace")
    file = folder.editions(lesson) / f"{hashlib.sha256(texts).hexdigest()[:16]}.ipynb"
    write_whole(file, nbformat.writes(edition))


def edition_given(folder: ClassFolder, lesson: str, work: NotebookNode) -> NotebookNode:
    """Today's edition, with its cells worded as in the edition that the work is closest to."""
    current = folder.edition(lesson)
    files = [*sorted(folder.editions(lesson).glob("*.ipynb")), Lesson(lesson).edition]
    others = (read_notebook(file.read_bytes()) for file in files if file.exists())
    texts = {cell.source for cell in work.cells}
    closest = max([current, *others], key=lambda each: sum(c.source in texts for c in each.cells))
    as_it_was = {cell.get("id"): cell for cell in closest.cells}
    given = deepcopy(current)
    given.cells = [as_it_was.pop(cell.id, cell) for cell in given.cells]
    given.cells += [cell for id_, cell in as_it_was.items() if id_]  # those that have gone since
    return given
