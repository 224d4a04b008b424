"""Files a download under the class folder's `submitted`, by student and lesson."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sparkcourse.classroom.errors import CannotGrade, Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import (
    NBGRADERS_FILES,
    REFUSAL_FILE,
    identify,
    no_notebook_among,
)
from sparkcourse.classroom.intake.limits import (
    MB,
    MOST_BYTES_FROM_A_STUDENT,
    MOST_BYTES_IN_A_DOWNLOAD,
    MOST_BYTES_IN_A_FILE,
)
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.intake.senders import require_one_person, with_senders
from sparkcourse.classroom.intake.storing import (
    Submission,
    finish_storing,
    reason_to_keep_the_earlier,
    set_aside,
    store,
)
from sparkcourse.classroom.intake.uploads import File, contents_of, files_in_folder, files_in_zip

_LONGEST_NAME = 200  # bytes; file systems stop at 255


@dataclass
class Intake:
    senders: list[Sender] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)
    """A student and a status, where not even the lesson can be told."""
    strays: list[str] = field(default_factory=list)
    """Sentences about files that were not graded."""
    replaced: list[str] = field(default_factory=list)
    """A sentence for each piece of work that took the place of earlier work."""
    filed: set[str] = field(default_factory=set)
    """The students whose work was filed."""

    def hand_in(self, new: Submission, folder: ClassFolder) -> None:
        if reason := reason_to_keep_the_earlier(new, folder):
            self.strays.append(
                f"from {new.student}: {reason}, so the earlier {new.lesson} stands, "
                f"and this is kept as {set_aside(new, folder)}"
            )
            return
        self.filed.add(new.student)
        if earlier := store(new, folder):
            self.replaced.append(f"{new.student} {new.lesson}: new work replaces {earlier}")


@dataclass
class _Work:
    """One student's files."""

    is_in_place: bool
    """They are under `submitted` already, where `nbgrader collect` put them."""
    lessons: dict[str, list[File]] = field(default_factory=dict)
    others: list[File] = field(default_factory=list)
    problems: list[tuple[File, str]] = field(default_factory=list)


def take_in(
    download: Path,
    folder: ClassFolder,
    lesson: str | None = None,
    before_filing: Callable[[Sequence[Sender]], None] = lambda _: None,
    without: Path | None = None,
) -> Intake:
    """Copies; the download is never changed, and what is replaced moves to `superseded`.

    `lesson` says that the whole download is the assignment for that lesson. `without` is a folder
    inside the download to leave out, which is the class folder unless another is given.
    """
    finish_storing(folder)
    intake, by_sender = Intake(), defaultdict(list)
    with ExitStack() as stack:
        files = _files_in(download, without or folder.root, stack)
        intake.strays += [f"{'/'.join(f.parts)} {f.refusal}" for f in files if f.leaves_archive]
        inside = [file for file in files if not file.leaves_archive]
        for sender, file in with_senders(inside, folder.masters):
            if sender is None or len(sender.id.encode(errors="replace")) > _LONGEST_NAME:
                intake.strays.append(f"{'/'.join(file.parts)} has no student in its name or path")
            else:
                by_sender[sender].append(file)
        if not by_sender:
            raise CannotGrade(
                f"{download} holds no submissions. {'. '.join(intake.strays[:3])}",
                "give nbgrader's STUDENT/LESSON/*.ipynb tree, or a download from Canvas, Moodle "
                "or Blackboard with its files named as they came.",
            )
        # An LMS's download is of one assignment, so most of the class shows which lesson was set.
        # Each student's files are read twice, so that only one student's are in memory at a time.
        counts: Counter[str] = Counter()
        for sender, own in by_sender.items():
            work = _sort(own, folder)
            counts.update(work.lessons.keys())
            for name in () if work.is_in_place else work.lessons:
                require_one_person(sender, work.lessons[name], name)
        usual = [name for name, senders in counts.items() if senders == max(counts.values())]
        intake.senders = list(by_sender)
        before_filing(intake.senders)
        for sender, own in by_sender.items():
            assigned = [lesson] if lesson else usual if sender.is_from_lms else None
            for attempt in sorted({file.attempt for file in own}):
                files = [file for file in own if file.attempt == attempt]
                _file_work(sender, _sort(files, folder), assigned, folder, intake)
    return intake


def _files_in(download: Path, without: Path, stack: ExitStack) -> list[File]:
    if download.is_dir():
        return list(files_in_folder(download, without))
    try:
        stream = stack.enter_context(download.open("rb"))
        return files_in_zip(download.name, stream, MOST_BYTES_IN_A_DOWNLOAD)
    except Unreadable as error:
        cure = "download it again, or unpack it yourself and give the folder."
        raise CannotGrade(f"{error.reason}.", cure) from None


def _sort(files: Sequence[File], folder: ClassFolder) -> _Work:
    in_place = any(f.on_disk and f.on_disk.is_relative_to(folder.submitted) for f in files)
    work, opened = _Work(in_place), []
    sizes: Counter[str] = Counter()  # a tree may hold a whole term, so each lesson counts apart
    for file in files:
        place = file.parts[0] if file.parts[0] in folder.masters else ""
        try:
            members = _unzipped(file) if file.name.lower().endswith(".zip") else [file]
            # A file that is too large by itself is never read.
            size = sum(each.size for each in {file, *members} if each.size <= MOST_BYTES_IN_A_FILE)
            if sizes[place] + size > MOST_BYTES_FROM_A_STUDENT:
                most = MOST_BYTES_FROM_A_STUDENT // MB
                raise Unreadable(f"{file.name} takes this student's files past {most} MB")
            sizes[place] += size
            opened += members
        except Unreadable as error:
            work.problems.append((file, error.reason))
    for file in opened:
        if not file.may_be_notebook:
            work.others.append(file)
            continue
        try:
            lesson, _ = identify(file, folder.masters, file.parts[0])
            work.lessons.setdefault(lesson, []).append(file)
        except Unreadable as error:
            work.problems.append((file, error.reason))
    return work


def _file_work(
    sender: Sender, work: _Work, assigned: Sequence[str] | None, folder: ClassFolder, intake: Intake
) -> None:
    def meant_for(file: File) -> Sequence[str]:
        """The lessons that the file's place in the download says it may be."""
        is_in_a_lessons_folder = file.parts[0] in folder.masters and not sender.is_from_lms
        return file.parts[:1] if is_in_a_lessons_folder else assigned or ()

    def hand_in(lesson: str, contents: dict[str, bytes], files: Sequence[File]) -> None:
        modified, order = max(f.modified for f in files), max(f.order for f in files)
        intake.hand_in(Submission(sender.id, lesson, contents, modified, order), folder)

    for lesson, found in work.lessons.items():
        expected = [file for file in found if lesson in (meant_for(file) or [lesson])]
        target = folder.path("submitted", sender.id, lesson)
        contents = _contents(expected or found, work.others)
        if not target.exists() or (expected and not work.is_in_place):
            hand_in(lesson, contents, expected or found)
        elif not expected and contents != contents_of(target):
            intake.strays.append(
                f"from {sender.id}: {found[0].name} is lesson {lesson}, sent as another, "
                "so their earlier work on that lesson stands"
            )
    with_a_notebook = {file.parts[:-1] for found in work.lessons.values() for file in found}
    unused = [
        file
        for file in work.others
        if file.name not in NBGRADERS_FILES and file.parts[:-1] not in with_a_notebook
    ]
    problems = defaultdict(list)
    for file, reason in work.problems:
        problems[_only(meant_for(file)) or _named_lesson(file, folder)].append(reason)
    for meant in {_only(meant_for(file)) for file in unused} - {*work.lessons, *problems}:
        if meant or not (work.lessons or problems):
            files = [file for file in unused if _only(meant_for(file)) == meant]
            problems[meant].append(no_notebook_among(files))
    for meant, reasons in problems.items():
        summary = "; ".join(reasons[:3])
        if meant in work.lessons or (meant is None and work.lessons):
            intake.strays.append(f"from {sender.id}: {summary}")
        elif meant is None:
            intake.unplaced.append((sender.id, str(Unreadable(summary))))
        elif not work.is_in_place:  # there, grading finds the fault itself
            refusal = {REFUSAL_FILE: summary.encode(errors="replace")}
            hand_in(meant, refusal, [*unused, *(file for file, _ in work.problems)])


def _only(lessons: Sequence[str]) -> str | None:
    return lessons[0] if len(lessons) == 1 else None


def _unzipped(file: File) -> list[File]:
    members = files_in_zip(file.name, io.BytesIO(file.read()), MOST_BYTES_FROM_A_STUDENT)
    if any(member.leaves_archive for member in members):
        raise Unreadable(f"{file.name} has a path outside itself")
    return [
        replace(
            member, parts=(*file.parts, *member.parts), modified=file.modified, order=file.order
        )
        for member in members
    ]


def _named_lesson(file: File, folder: ClassFolder) -> str | None:
    return _only([name for name in folder.masters if name in re.findall(r"\w+", file.name)])


def _contents(notebooks: Sequence[File], others: Sequence[File]) -> dict[str, bytes]:
    """The notebooks, the files beside them, and nbgrader's from the top of their folder."""
    beside = [
        file
        for file in others
        if any(file.parts[:-1] == notebook.parts[:-1] for notebook in notebooks)
        or (file.name in NBGRADERS_FILES and file.parts[:-1] == notebooks[0].parts[:1])
    ]
    contents: dict[str, bytes] = {}
    for number, file in enumerate(notebooks):
        name = file.name if file.name.endswith(".ipynb") else f"{file.name}.ipynb"
        contents[name if _is_usable(name) and name not in contents else f"{number}.ipynb"] = (
            file.read()
        )
    for file in beside:
        with suppress(Unreadable):  # the answers may well not need it
            if _is_usable(file.name):
                contents[file.name] = file.read()
    return contents


def _is_usable(name: str) -> bool:
    return not name.startswith(".") and len(name.encode(errors="replace")) <= _LONGEST_NAME
