"""Whose each file is, from the way that nbgrader, Canvas or Moodle names it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from sparkcourse.classroom.intake.uploads import File

_MOODLE = re.compile(
    r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_(file|onlinetext)_?(?P<file>.*)"
)
_CANVAS = re.compile(r"(?P<name>.*?)(_late)?_(?P<number>\d+)_\d+_(?P<file>.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    id: str
    name: str | None = None
    lms_number: str | None = None


def with_senders(
    files: Sequence[File], lessons: Collection[str]
) -> Iterator[tuple[Sender | None, File]]:
    """Each file, with its path shortened to the part that the student chose."""
    depth = _wrapping_folders([file.parts for file in files], lessons)
    for file in files:
        parts = file.parts[depth:]
        moodle = next(((i, m) for i, p in enumerate(file.parts) if (m := _MOODLE.match(p))), None)
        if moodle:
            position, found = moodle
            # Moodle's number is new for each assignment, but it is all that parts two namesakes.
            sender = Sender(f"{found['name']}_{found['number']}", found["name"], found["number"])
            yield sender, replace(file, parts=file.parts[position + 1 :] or (found["file"] or "?",))
        elif len(parts) > 1:
            yield Sender(parts[0]), replace(file, parts=parts[1:])
        elif canvas := _CANVAS.match(parts[0]):
            name = re.sub(r"-\d+(?=\.py$)", "", canvas["file"])  # added to a file sent twice
            sender = Sender(canvas["number"], canvas["name"], canvas["number"])
            yield sender, replace(file, parts=(name,))
        else:
            yield None, file


def _wrapping_folders(paths: Sequence[tuple[str, ...]], lessons: Collection[str]) -> int:
    """How many folders stand around the whole class, as they do when a folder is zipped."""
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    above_lessons = [i - 1 for p in paths for i, part in enumerate(p[:-1]) if i and part in lessons]
    if above_lessons:
        return min(shared, *above_lessons)
    is_one_students = all(len(p) == shared + 1 and not _CANVAS.match(p[-1]) for p in paths)
    return 0 if is_one_students else shared
