"""Where each student stands in each lesson: the gradebook, our records and the roster, joined."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.roster import Person, Roster
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.records import NOT_GRADED, Record

GRADED, MISSING, NEEDS_MARKING = "graded", "missing", "needs marking"


@dataclass(frozen=True)
class Row:
    student_id: str
    lesson: str
    score: float | None
    max_score: float | None
    status: str
    name: str = ""
    sender_id: str = ""
    """Its name in the gradebook and in folders, which a roster never changes."""
    late_penalty: float = 0
    record: Record = field(default_factory=Record)


@dataclass(frozen=True)
class Scores:
    rows: list[Row]
    max_scores: dict[str, float]
    roster: Roster | None
    unmatched: dict[str, str]
    """Why, by sender's id."""
    senders: dict[str, Sender]


def scores_of(
    folder: ClassFolder, roster: Roster | None, unplaced: Sequence[tuple[str, str]] = ()
) -> Scores:
    submissions = folder.submissions()
    with folder.gradebook() as gradebook:
        senders = {s.id: Sender(s.id, s.last_name, s.lms_user_id) for s in gradebook.students}
        known = {assignment.name: assignment.max_score for assignment in gradebook.assignments}
        rows = [_row(folder, gradebook, *submission, known) for submission in submissions]
    max_scores = {lesson: known.get(lesson, 0) for lesson in sorted({row.lesson for row in rows})}
    rows += [
        Row(student, "", None, None, status, sender_id=student) for student, status in unplaced
    ]
    senders = {row.sender_id: senders.get(row.sender_id, Sender(row.sender_id)) for row in rows}
    rows = [replace(row, name=senders[row.sender_id].name or "") for row in rows]
    unmatched: dict[str, str] = {}
    if roster:
        rows, unmatched = _with_roster(rows, senders, roster, max_scores)
    rows.sort(key=lambda row: (row.student_id, row.lesson))
    return Scores(rows, max_scores, roster, unmatched, senders)


def _row(
    folder: ClassFolder, gradebook: Any, student: str, lesson: str, max_scores: dict[str, float]
) -> Row:
    record = folder.record(student, lesson)
    row = Row(student, lesson, None, max_scores.get(lesson), NOT_GRADED, "", student, 0, record)
    if record.problem or not is_in_gradebook(gradebook, student, lesson):
        return replace(row, status=record.problem or NOT_GRADED)
    notebook = gradebook.find_submission_notebook(lesson, lesson, student)
    statuses = [f"flagged: {'; '.join(record.flags[:3])}"] * bool(record.flags)
    if any(grade.auto_score is None and grade.manual_score is None for grade in notebook.grades):
        statuses.insert(0, NEEDS_MARKING)
    penalty = notebook.late_submission_penalty or 0
    status = "; ".join(statuses) or GRADED
    return replace(row, score=max(notebook.score - penalty, 0), status=status, late_penalty=penalty)


def is_in_gradebook(gradebook: Any, student: str, lesson: str) -> bool:
    return any(found.name == lesson for found in gradebook.student_submissions(student))


def _with_roster(
    rows: Sequence[Row], senders: dict[str, Sender], roster: Roster, max_scores: dict[str, float]
) -> tuple[list[Row], dict[str, str]]:
    """Work that could be either of two people's goes to neither, and both are told apart."""
    matches = {id_: roster.matches(sender) for id_, sender in senders.items()}
    claims: dict[tuple[Person, str], list[Row]] = defaultdict(list)
    for row in rows:
        for person in matches[row.sender_id]:
            claims[person, row.lesson].append(row)
    joined: list[Row] = []
    unmatched: dict[str, str] = {}
    settled: set[tuple[Person, str]] = set()
    for row in rows:
        people = matches[row.sender_id]
        is_clear = len(people) == 1 or bool(roster.group(senders[row.sender_id]))
        if is_clear and all(len(claims[person, row.lesson]) == 1 for person in people):
            joined += [replace(row, student_id=person.id, name=person.name) for person in people]
            settled.update((person, row.lesson) for person in people)
            continue
        ids = " or ".join(person.id for person in people)
        why = "matches nobody on the roster"
        if people:
            why = f"could be {ids}" if len(people) > 1 else f"is not the only match for {ids}"
        unmatched[row.sender_id] = why
        status = f"unmatched: {why}" + f"; {row.status}" * (row.status != GRADED)
        joined.append(replace(row, status=status))
    for person in roster.people:
        for lesson, most in max_scores.items():
            if (person, lesson) not in settled:
                rivals = " or ".join(row.sender_id for row in claims[person, lesson])
                status = f"unmatched: may have sent {rivals}" if rivals else MISSING
                joined.append(Row(person.id, lesson, None, most, status, person.name))
    return joined, unmatched
