"""Puts a learner's answers and own cells into a pristine edition.

Editors strip metadata and change ids, and people copy, split and delete cells. So a cell is known
by its id, its nbgrader metadata, its text or the function that it defines, whichever is left.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import nbformat
from nbformat import NotebookNode

_EDITED = "-yours"


class UnreadableNotebook(ValueError):
    """The message says why, in words that can follow the file's name."""


def read_notebook(data: bytes, on_object: Callable[[Any], Any] | None = None) -> NotebookNode:
    """Asks only for cells with text, since nbformat refuses much that other editors write.

    `on_object` gets each JSON object as it is read, innermost first, and returns what to keep.
    """
    try:
        content = json.loads(data, object_hook=on_object)
    except (ValueError, RecursionError) as error:
        if b'"cells"' in data:
            raise UnreadableNotebook(f"is damaged: its JSON is broken ({error})") from None
        content = None
    if not isinstance(content, dict) or not isinstance(content.get("cells"), list):
        raise UnreadableNotebook("is not a Jupyter notebook")
    try:
        cells = [_read_cell(cell) for cell in content["cells"]]
        return NotebookNode(cells=cells, metadata=_metadata(content))
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise UnreadableNotebook("is damaged: it has a cell with no type or no text") from None


def recognise(work: NotebookNode, lessons: Mapping[str, NotebookNode]) -> str | None:
    """The lesson that `work` shares most with; of equals, the first. It must share an exercise."""
    labels = {label for cell in work.cells for label in (cell.get("id"), _grade_id(cell))}
    functions = {name for cell in work.cells for name in _functions(cell)}
    texts = {_text(cell) for cell in work.cells}
    shared = {}
    for name, lesson in lessons.items():
        answers = {_grade_id(cell) for cell in lesson.cells if is_answer(cell)}
        if found := answers & (labels | functions):
            shared[name] = len(found) + sum(_text(cell) in texts for cell in lesson.cells)
    return max(shared, key=shared.__getitem__, default=None)


def rebuild(
    edition: NotebookNode, work: NotebookNode, began_as: NotebookNode | None = None
) -> NotebookNode:
    """The edition, with the learner's answers in its answer cells and their own cells in place.

    A course cell that they changed is followed by their version of it. `began_as` is the edition
    that they were given, if that is an older one: it tells their changes from the course's.
    """
    given = {cell.id: cell for cell in (began_as or edition).cells}
    current = {cell.id: cell for cell in edition.cells}
    origins = _origins(work.cells, given)
    answers = {
        slot.id: position
        for slot in given.values()
        if slot.id in current and is_answer(slot)
        if (position := _find_answer(slot, work.cells, origins, given)) is not None
    }
    rebuilt = {id_: deepcopy(cell) for id_, cell in current.items()}
    before: dict[str, list[NotebookNode]] = defaultdict(list)
    after: dict[str | None, list[NotebookNode]] = defaultdict(list)
    taken, anchor = set(current), None
    for position, (cell, origin) in enumerate(zip(work.cells, origins, strict=True)):
        slots = [slot for slot, chosen in answers.items() if chosen == position]
        for slot in slots:
            if _text(cell) != _text(given[slot]):
                _copy_content(cell, rebuilt[slot])
        if slots and origin in (None, *slots):
            anchor = slots[0]
        elif origin is None:
            after[anchor].append(_own(cell, cell.get("id"), taken))
        elif not is_answer(given[origin]):
            anchor = origin if origin in current else anchor
            if _text(cell) != _text(given[origin]):
                after[anchor].append(_own(cell, origin + _EDITED, taken))
            elif origin in current and _text(cell) == _text(current[origin]):
                _copy_content(cell, rebuilt[origin])
        elif _text(cell) != _text(given[origin]):
            # A spare starter must not come after the answer, where it would replace it.
            is_starter = origin in current and not _is_changed(cell, given[origin])
            (before[origin] if is_starter else after[anchor]).append(_own(cell, None, taken))
    notebook = deepcopy(edition)
    notebook.cells = after[None] + [
        cell for id_ in rebuilt for cell in (*before[id_], rebuilt[id_], *after[id_])
    ]
    return notebook


def edited_version_of(cell_id: str) -> str:
    """The id that `rebuild` gives to a learner's version of a course cell."""
    return cell_id + _EDITED


def count_answers(edition: NotebookNode, work: NotebookNode) -> int:
    starters = {cell.id: cell for cell in edition.cells if is_answer(cell)}
    cells = rebuild(edition, work).cells
    return sum(_is_changed(cell, starters[cell.id]) for cell in cells if cell.id in starters)


def cells_left_out(edition: NotebookNode, work: NotebookNode) -> set[str]:
    """The ids of the edition's cells of which the learner's notebook has no trace."""
    given = {cell.id: cell for cell in edition.cells}
    origins = _origins(work.cells, given)
    return {
        id_
        for id_, cell in given.items()
        if id_ not in origins
        if not is_answer(cell) or _find_answer(cell, work.cells, origins, given) is None
    }


def is_answer(cell: NotebookNode) -> bool:
    return bool(_grading(cell).get("solution"))


def _origins(cells: Sequence[NotebookNode], given: Mapping[str, NotebookNode]) -> list[str | None]:
    """The id of the course cell that each began as. Only a graded cell can have several copies."""
    origins = [cell.get("id") if cell.get("id") in given else None for cell in cells]
    graded = {_grade_id(cell): id_ for id_, cell in given.items() if _grade_id(cell)}
    unclaimed = defaultdict(list)
    for id_, cell in given.items():
        if id_ not in origins:
            unclaimed[_text(cell)].append(id_)
    for position, cell in enumerate(cells):
        if origins[position] is None and _grade_id(cell) in graded:
            origins[position] = graded[_grade_id(cell)]
        elif origins[position] is None and unclaimed[_text(cell)]:
            origins[position] = unclaimed[_text(cell)].pop(0)
    return origins


def _find_answer(
    slot: NotebookNode,
    cells: Sequence[NotebookNode],
    origins: Sequence[str | None],
    given: Mapping[str, NotebookNode],
) -> int | None:
    """Of several attempts, the one that running from the top would have had checked."""
    ids = [None, *given, None]
    above, below = ids[ids.index(slot.id) - 1], ids[ids.index(slot.id) + 1]
    end = origins.index(below) if below and below in origins else len(cells)
    course_texts = {_text(cell) for cell in given.values()}
    ranks = []
    for position, cell in enumerate(cells):
        is_marked = origins[position] == slot.id
        defines = _grade_id(slot) in _functions(cell)
        if is_marked or (defines and _text(cell) not in course_texts):
            ranks.append((_is_changed(cell, slot), defines, is_marked, position < end, position))
    if ranks:
        return max(ranks)[-1]
    # Prose that has lost its id and metadata is known only by where it stands.
    start = origins.index(above) + 1 if above and above in origins else end
    in_its_place = (p for p in range(start, end) if origins[p] is None)
    return next((p for p in in_its_place if cells[p].cell_type == slot.cell_type), None)


def _own(cell: NotebookNode, wanted_id: str | None, taken: set[str]) -> NotebookNode:
    own = deepcopy(cell)
    for key in ("nbgrader", "deletable", "editable"):
        own.metadata.pop(key, None)
    number = len(taken)
    while not wanted_id or wanted_id in taken or not re.fullmatch(r"[\w-]{1,64}", wanted_id, re.A):
        wanted_id, number = f"own-{number}", number + 1
    own.id = wanted_id
    taken.add(wanted_id)
    return own


def _copy_content(source: NotebookNode, target: NotebookNode) -> None:
    target.source = source.source
    if source.cell_type == target.cell_type:
        keys = source.keys() & {"outputs", "execution_count", "attachments"}
        target.update({key: deepcopy(source[key]) for key in keys})


def _read_cell(raw: Any) -> NotebookNode:
    kind = raw["cell_type"] if raw["cell_type"] in ("code", "markdown") else "raw"
    cell = {
        "cell_type": kind,
        "source": "".join(raw["source"]).encode(errors="replace").decode(),
        "metadata": _metadata(raw),
    }
    if isinstance(raw.get("id"), str):
        cell["id"] = raw["id"]
    if kind == "code":
        cell.update(outputs=raw.get("outputs", []), execution_count=raw.get("execution_count"))
    elif "attachments" in raw:
        cell["attachments"] = raw["attachments"]
    node: NotebookNode = nbformat.from_dict(cell)
    return node


def _metadata(raw: Any) -> Any:
    return raw["metadata"] if isinstance(raw.get("metadata"), dict) else {}


def _grading(cell: NotebookNode) -> Mapping[str, Any]:
    grading = cell.metadata.get("nbgrader")
    return grading if isinstance(grading, Mapping) else {}


def _grade_id(cell: NotebookNode) -> str:
    return str(_grading(cell).get("grade_id") or "")


def _text(cell: NotebookNode) -> str:
    return "\n".join(line.rstrip() for line in cell.source.strip().splitlines())


def _functions(cell: NotebookNode) -> list[str]:
    return re.findall(r"(?m)^def +(\w+)", cell.source) if cell.cell_type == "code" else []


def _is_changed(cell: NotebookNode, starter: NotebookNode) -> bool:
    noise = r"#.*|\s" if starter.cell_type == "code" else r"\s"
    return re.sub(noise, "", cell.source) != re.sub(noise, "", starter.source)
