"""Which of a student's cells make up the answer that each mark is for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task

from sparkcourse.classroom.run.names import names_assigned, names_needed


def is_marked_by_hand(cell: NotebookNode) -> bool:
    return bool(is_task(cell) or (is_grade(cell) and is_solution(cell)))


def answers_in(
    notebook: NotebookNode, edition: NotebookNode
) -> Iterator[tuple[NotebookNode, list[NotebookNode]]]:
    """Each cell of a rebuilt notebook that takes a mark or a comment, and the cells behind it."""
    ours = {cell.id for cell in edition.cells}
    for position, cell in enumerate(notebook.cells):
        above, below = notebook.cells[:position], notebook.cells[position + 1 :]
        if is_marked_by_hand(cell):
            # People type an answer just under its box or just over it, as well as in it.
            over, under = _own_cells(reversed(above), ours), _own_cells(below, ours)
            yield cell, [*reversed(over), *[cell] * is_solution(cell), *under]
        elif is_solution(cell):
            yield cell, [cell]
        elif is_grade(cell):
            yield cell, _tested_by(cell, above, below, ours)


def _own_cells(cells: Iterable[NotebookNode], ours: set[str]) -> list[NotebookNode]:
    """Those that come before the next cell of the course's, unless they are empty."""
    return [cell for cell in takewhile(lambda c: c.id not in ours, cells) if cell.source.strip()]


def _tested_by(
    test: NotebookNode, above: Sequence[NotebookNode], below: Sequence[NotebookNode], ours: set[str]
) -> list[NotebookNode]:
    """The answer above the test, and whichever other cells of the student's they rely on."""
    theirs = [
        cell
        for cell in (*above, *below)
        if cell.cell_type == "code" and (cell.id not in ours or is_solution(cell))
    ]
    nearest = [cell for cell in above if cell.cell_type == "code" and is_solution(cell)][-1:]
    needed = names_needed(test.source, (cell.source for cell in theirs))
    return [cell for cell in theirs if cell in nearest or needed & names_assigned([cell.source])]
