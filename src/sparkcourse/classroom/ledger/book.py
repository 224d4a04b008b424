"""Our records, in a table of their own inside nbgrader's gradebook.

There, one transaction changes both a student's marks and the note of what they were given for.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
from nbgrader.api import Assignment, MissingEntry, SubmittedAssignment
from sqlalchemy import Column, MetaData, String, Table, Text

from sparkcourse.classroom.changes import checks_digest, master_digest
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.matching import Key
from sparkcourse.classroom.intake.roster import Person
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.records import Basis, HandMark, History

_ENTRIES = Table(
    "sparkcourse_ledger",
    MetaData(),
    *(Column(name, String(255), primary_key=True) for name in ("kind", "student", "lesson")),
    Column("json", Text, nullable=False),
)

T = TypeVar("T")


@dataclass
class Notice:
    """Something that was handed in and not graded."""

    download: str
    sentence: str
    student: str = ""
    """Set where this is all that they handed in. Then the sentence is their status."""
    is_settled: bool = False
    """They have handed in other work since."""


@dataclass
class Ledger:
    folder: ClassFolder
    gradebook: Any
    _digests: dict[str, tuple[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _ENTRIES.create(self.gradebook.engine, checkfirst=True)

    def commit(self) -> None:
        """Nothing that was kept, here or in nbgrader's own tables, lasts until this is called."""
        self.gradebook.db.commit()

    def basis(self, lesson: str, work: str = "") -> Basis:
        """What a score would depend on if it were given now."""
        if lesson not in self._digests:
            self._digests[lesson] = (
                master_digest(self.folder, lesson),
                checks_digest(self.folder, lesson),
            )
        return Basis(work, *self._digests[lesson])

    def history(self, student: str, lesson: str) -> History:
        """With the marks and comments that stand in formgrader at this moment."""
        history = self._read("history", student, lesson, History) or History()
        shown, notebook = history.record_of(history.shown), self.notebook(student, lesson)
        if shown and notebook:
            shown.hand_marks |= hand_marks_in(notebook)
        return history

    def keep(self, student: str, lesson: str, history: History) -> None:
        self._write("history", student, lesson, history)

    def with_a_history(self) -> list[Key]:
        return self._keys("history")

    def without_a_history(self) -> list[Key]:
        """The submissions that only nbgrader's own tables know of."""
        query = self.gradebook.db.query(SubmittedAssignment.student_id, Assignment.name)
        keys = set(map(tuple, query.join(SubmittedAssignment.assignment)))
        return [key for key in sorted(keys - set(self.with_a_history())) if self.notebook(*key)]

    def notebook(self, student: str, lesson: str) -> Any:
        """nbgrader's entry for a submission, or None."""
        with suppress(MissingEntry):
            return self.gradebook.find_submission_notebook(lesson, lesson, student)
        return None

    def assignment(self, lesson: str) -> Any:
        """nbgrader's entry for a lesson, or None."""
        with suppress(MissingEntry):
            return self.gradebook.find_assignment(lesson)
        return None

    def sender(self, student: str) -> Sender:
        """As the download named them. The gradebook's own name gives way to the roster's."""
        if sender := self._read("sender", student, "", Sender):
            return sender
        with suppress(MissingEntry):
            entry = self.gradebook.find_student(student)
            name = " ".join(filter(None, (entry.first_name, entry.last_name)))
            return Sender(student, name or None, entry.lms_user_id)
        return Sender(student)

    def keep_sender(self, sender: Sender) -> None:
        self._write("sender", sender.id, "", sender)

    def matches(self) -> dict[Key, list[Person]]:
        found = {key: self._read("match", *key, list[Person]) for key in self._keys("match")}
        return {key: people for key, people in found.items() if people}

    def keep_match(self, student: str, lesson: str, people: Sequence[Person]) -> None:
        self._write("match", student, lesson, people)

    def notices(self) -> list[Notice]:
        return self._read("notices", "", "", list[Notice]) or []

    def keep_notices(self, notices: Iterable[Notice]) -> None:
        self._write("notices", "", "", list(notices))

    def stamp(self, deed: str, lesson: str) -> str | None:
        """The digest of what a deed, such as generating the edition, was last done from."""
        return self._read(deed, "", lesson, str)

    def keep_stamp(self, deed: str, lesson: str, digest: str) -> None:
        self._write(deed, "", lesson, digest)

    def _keys(self, kind: str) -> list[Key]:
        query = _ENTRIES.select().with_only_columns(_ENTRIES.c.student, _ENTRIES.c.lesson)
        return sorted(map(tuple, self.gradebook.db.execute(query.filter_by(kind=kind))))

    def _read(self, kind: str, student: str, lesson: str, type_: type[T]) -> T | None:
        stored = self._json(kind=kind, student=student, lesson=lesson)
        return None if stored is None else msgspec.json.decode(stored, type=type_)

    def _write(self, kind: str, student: str, lesson: str, value: object) -> None:
        key = {"kind": kind, "student": student, "lesson": lesson}
        stored, text = self._json(**key), msgspec.json.encode(value).decode()
        if stored is None:
            self.gradebook.db.execute(_ENTRIES.insert().values(**key, json=text))
        elif stored != text:
            self.gradebook.db.execute(_ENTRIES.update().filter_by(**key).values(json=text))

    def _json(self, **key: str) -> str | None:
        entry = self.gradebook.db.execute(_ENTRIES.select().filter_by(**key)).first()
        return entry.json if entry else None


def hand_marks_in(notebook: Any) -> dict[str, HandMark]:
    scores = {grade.name: (grade.manual_score, grade.extra_credit) for grade in notebook.grades}
    comments = {comment.name: comment.manual_comment or None for comment in notebook.comments}
    return {
        cell: HandMark(*scores.get(cell, (None, None)), comments.get(cell))
        for cell in sorted({*scores, *comments})
    }


def enter_hand_marks(notebook: Any, marks: dict[str, HandMark]) -> None:
    for grade in notebook.grades:
        mark = marks.get(grade.name, HandMark())
        grade.manual_score, grade.extra_credit = mark.score, mark.extra_credit
    for comment in notebook.comments:
        comment.manual_comment = marks.get(comment.name, HandMark()).comment
