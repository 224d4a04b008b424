"""Puts a submission under `submitted`, if it deserves the place of the one that is there."""

import io
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from nbgrader.utils import parse_utc

from sparkcourse.classroom.errors import CannotGrade, Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import identify
from sparkcourse.classroom.intake.uploads import File
from sparkcourse.course.files import write_whole
from sparkcourse.course.rebuild import count_answers


@dataclass(frozen=True)
class Submission:
    student: str
    lesson: str
    contents: Mapping[str, bytes]
    modified: float
    """The date that the download gives it. Its stored files keep that date."""


def reason_to_keep_the_earlier(new: Submission, folder: ClassFolder) -> str | None:
    target = folder.path("submitted", new.student, new.lesson)
    if not target.exists() or (contents := stored(target)) == new.contents:
        return None
    if _is_older(new, contents, target):
        return "this work is older than what was handed in before"
    if _answers(new.contents, new.lesson, folder) == 0 and _answers(contents, new.lesson, folder):
        return "this notebook has no answer in it"
    return None


def store(new: Submission, folder: ClassFolder) -> Path | None:
    """Returns where any earlier work went, which it does only once the new work is on the disk."""
    target, earlier = folder.path("submitted", new.student, new.lesson), None
    if target.exists() and stored(target) == new.contents:
        return None
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as drafts:
        (draft := Path(drafts, "new")).mkdir()
        for name, data in new.contents.items():
            write_whole(draft / name, data)
            os.utime(draft / name, (new.modified, new.modified))
        if target.exists():
            kept = folder.root / "superseded" / new.student / new.lesson
            kept.mkdir(parents=True, exist_ok=True)
            earlier = target.rename(next(p for n in count(1) if not (p := kept / str(n)).exists()))
        draft.rename(target)
    return earlier and earlier.relative_to(folder.root)


def stored(target: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in target.iterdir() if path.is_file()}


def _is_older(new: Submission, earlier: Mapping[str, bytes], target: Path) -> bool:
    """By the time that `nbgrader submit` wrote, if both have one, or else by the files' dates."""
    stamps = [contents.get("timestamp.txt", b"") for contents in (new.contents, earlier)]
    with suppress(ValueError, OverflowError):
        new_time, earlier_time = (parse_utc(stamp.decode().strip()) for stamp in stamps)
        return bool(new_time < earlier_time)
    # A zip keeps only even seconds.
    return any(new.modified + 2 < (target / name).stat().st_mtime for name in earlier)


def _answers(contents: Mapping[str, bytes], lesson: str, folder: ClassFolder) -> int | None:
    """The most that any of its notebooks has, or None if that cannot be told."""
    files = (File((name,), len(data), partial(io.BytesIO, data)) for name, data in contents.items())
    counts = []
    for file in (file for file in files if file.may_be_notebook):
        with suppress(Unreadable, CannotGrade):
            _, work = identify(file, folder.masters, lesson)
            counts.append(count_answers(folder.edition(lesson), work))
    return max(counts, default=None)
