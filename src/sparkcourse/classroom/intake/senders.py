"""Whose each file is, from the way that nbgrader or an LMS names it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.intake.lms import blackboard, canvas, moodle
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.intake.uploads import File

# A folder for each attempt: "userid-folderid - Name - date".
_BRIGHTSPACE = re.compile(r"\d+-\d+ - .+ - .+")
_REARRANGE = "put each student's notebook in a folder named with their id, and give that tree."


def with_senders(
    files: Sequence[File], lessons: Collection[str]
) -> list[tuple[Sender | None, File]]:
    """Each file, with its path shortened to the part that the student chose.

    Raises CannotGrade where one student's work could be taken for another's.
    """
    found = list(_read_names(files, lessons))
    names: dict[str, str | None] = {}
    for sender in filter(None, (sender for sender, _ in found)):
        if _BRIGHTSPACE.fullmatch(sender.id):
            raise _from_brightspace()
        if names.setdefault(sender.id, sender.name) != sender.name:
            raise CannotGrade(
                f"This download's names are not in a layout that is known: `{names[sender.id]}` "
                f"and `{sender.name}` would both be the student {sender.id}. Nothing was filed.",
                _REARRANGE,
            )
    return found


def require_one_person(sender: Sender, notebooks: Sequence[File], lesson: str) -> None:
    """Refuses a folder that was taken for one student's, if its notebooks are several people's."""
    # A student's own zip is theirs, whatever is in it.
    loose = [f.parts for f in notebooks if not any(p.lower().endswith(".zip") for p in f.parts)]
    folders = {path[:-1] for path in loose if "backups" not in path}
    names = {_name_in(path[-1]) for path in loose} - {None}
    has_many_folders = len(folders) > 1 and not folders & {(), (lesson,)}
    if not sender.is_from_lms and (has_many_folders or len(names) > 1):
        raise CannotGrade(
            f"The folder {sender.id} seems to hold several people's {lesson}, so the layout of "
            "this download is not one that is known. Nothing was filed.",
            f"give each LMS download by itself, or {_REARRANGE}",
        )


def _name_in(file_name: str) -> str | None:
    if blackboard.is_its_name(file_name):
        return file_name.partition("_attempt_")[0]
    return found[0].name if (found := canvas.read_name(file_name)) else None


def _read_names(
    files: Sequence[File], lessons: Collection[str]
) -> Iterator[tuple[Sender | None, File]]:
    # A loose README beside the folder that holds the class must not hide that folder.
    placed = [f.parts for f in files if f.parts[1:] or _names_its_sender(f.name)]
    depth = _wrapping_folders(placed, lessons)
    from_blackboard = []
    for file in files:
        parts = file.parts[depth:] or file.parts
        in_moodle = ((i, m) for i, part in enumerate(file.parts) if (m := moodle.read_name(part)))
        if found := next(in_moodle, None):
            position, (sender, name) = found
            yield sender, replace(file, parts=file.parts[position + 1 :] or (name or "?",))
        elif len(parts) > 1:
            yield Sender(parts[0]), replace(file, parts=parts[1:])
        elif _BRIGHTSPACE.fullmatch(file.name):
            raise _from_brightspace()
        elif blackboard.is_its_name(file.name):
            from_blackboard.append(file)
        elif in_canvas := canvas.read_name(file.name):
            yield in_canvas[0], replace(file, parts=(in_canvas[1],), order=in_canvas[2])
        else:
            yield None, file
    yield from blackboard.with_senders(from_blackboard)


def _from_brightspace() -> CannotGrade:
    cause = "This looks like a download from Brightspace, whose layout cannot be read yet."
    return CannotGrade(f"{cause} Nothing was filed.", _REARRANGE)


def _wrapping_folders(paths: Sequence[tuple[str, ...]], lessons: Collection[str]) -> int:
    """How many folders stand around the whole class, as they do when a folder is zipped."""
    levels = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    above_lessons = [i - 1 for p in paths for i, part in enumerate(p[:-1]) if i and part in lessons]
    if above_lessons:
        return min(shared, *above_lessons)
    is_one_students = all(len(p) == shared + 1 and not _names_its_sender(p[-1]) for p in paths)
    return 0 if is_one_students else shared


def _names_its_sender(name: str) -> bool:
    return bool(canvas.read_name(name) or _BRIGHTSPACE.match(name)) or blackboard.is_its_name(name)
