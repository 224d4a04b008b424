"""Puts a submission under `submitted` if it deserves the place, and keeps it either way."""

import io
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from nbgrader.utils import parse_utc

from sparkcourse.classroom.errors import CannotGrade, Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import TIMESTAMP_FILE, identify
from sparkcourse.classroom.intake.uploads import File, contents_of
from sparkcourse.course.files import write_whole
from sparkcourse.course.rebuild import count_answers

_COMPLETE = ".complete"
_ORDER_FILE = ".order"


@dataclass(frozen=True)
class Submission:
    student: str
    lesson: str
    contents: Mapping[str, bytes]
    modified: float
    """The date that the download gives it. Its stored files keep that date."""
    order: int = 0
    """The LMS's own number for it, if it has one, which outlasts any copying of the files."""


def reason_to_keep_the_earlier(new: Submission, folder: ClassFolder) -> str | None:
    target = folder.path("submitted", new.student, new.lesson)
    if not target.exists() or (contents := contents_of(target)) == new.contents:
        return None
    answers, earlier = (
        answers_among(each, new.lesson, folder) for each in (new.contents, contents)
    )
    # Answers are worth more than a newer blank, unless that has taken their place before.
    beats_a_blank = answers and not earlier and not _kept_copy(new, folder)
    if _is_older(new, contents, target) and not beats_a_blank:
        return "this work is older than what was handed in before"
    return "this notebook has no answer in it" if answers == 0 and earlier else None


def store(new: Submission, folder: ClassFolder) -> Path | None:
    """Returns where any earlier work went, which it does only once the new work is on the disk."""
    target = folder.path("submitted", new.student, new.lesson)
    if target.exists() and contents_of(target) == new.contents:
        return None
    complete = target.with_name(f".{new.lesson}{_COMPLETE}")
    order = {_ORDER_FILE: str(new.order).encode()} if new.order else {}
    write_folder(complete, {**new.contents, **order}, new.modified)
    return _move_into_place(complete, folder)


def finish_storing(folder: ClassFolder) -> None:
    """A run that stopped between moving the old work out and the new work in left neither."""
    for complete in folder.submitted.glob(f"*/.*{_COMPLETE}"):
        _move_into_place(complete, folder)


def set_aside(work: Submission, folder: ClassFolder) -> Path:
    """Keeps work that is not the student's latest under `superseded`, once, and says where."""
    place = _kept_copy(work, folder)
    if place is None:
        place = _free_place(folder, work.student, work.lesson)
        write_folder(place, work.contents, work.modified)
    return place.relative_to(folder.root)


def superseded_work(folder: ClassFolder, student: str, lesson: str) -> list[Path]:
    return sorted(folder.superseded(student, lesson).glob("[0-9]*/"))


def write_folder(place: Path, contents: Mapping[str, bytes], modified: float | None = None) -> None:
    """The folder appears with all its files, or not at all."""
    draft = place.with_name(f".{place.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name, data in contents.items():
        write_whole(draft / name, data)
        if modified is not None:
            os.utime(draft / name, (modified, modified))
    shutil.rmtree(place, ignore_errors=True)
    draft.rename(place)


def answers_among(contents: Mapping[str, bytes], lesson: str, folder: ClassFolder) -> int | None:
    """The most that any of its notebooks has, or None if that cannot be told."""
    files = (File((name,), len(data), partial(io.BytesIO, data)) for name, data in contents.items())
    counts = []
    for file in (file for file in files if file.may_be_notebook):
        with suppress(Unreadable, CannotGrade):
            _, work = identify(file, folder.masters, lesson)
            counts.append(count_answers(folder.edition(lesson), work))
    return max(counts, default=None)


def _kept_copy(work: Submission, folder: ClassFolder) -> Path | None:
    kept = superseded_work(folder, work.student, work.lesson)
    return next((place for place in kept if contents_of(place) == work.contents), None)


def _move_into_place(complete: Path, folder: ClassFolder) -> Path | None:
    student, lesson = complete.parent.name, complete.name[1:].removesuffix(_COMPLETE)
    target, earlier = folder.path("submitted", student, lesson), None
    if target.exists():
        earlier = target.rename(_free_place(folder, student, lesson))
    complete.rename(target)
    return earlier and earlier.relative_to(folder.root)


def _free_place(folder: ClassFolder, student: str, lesson: str) -> Path:
    kept = folder.superseded(student, lesson)
    kept.mkdir(parents=True, exist_ok=True)
    return next(place for number in count(1) if not (place := kept / str(number)).exists())


def _is_older(new: Submission, earlier: Mapping[str, bytes], target: Path) -> bool:
    """By the LMS's numbers or nbgrader's timestamps, if both have one, or else by the dates."""
    with suppress(OSError, ValueError):
        if new.order and new.order != (order := int((target / _ORDER_FILE).read_text())):
            return new.order < order
    stamps = [contents.get(TIMESTAMP_FILE, b"") for contents in (new.contents, earlier)]
    with suppress(ValueError, OverflowError):
        new_time, earlier_time = (parse_utc(stamp.decode().strip()) for stamp in stamps)
        return bool(new_time < earlier_time)
    # A zip keeps only even seconds.
    return any(new.modified + 2 < (target / name).stat().st_mtime for name in earlier)
