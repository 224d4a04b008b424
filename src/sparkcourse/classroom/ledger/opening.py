"""Opens a class's ledger, and first moves any records of format 1 into it.

Format 1 kept one file for each student and lesson, with the scores only in nbgrader's tables.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from sparkcourse.classroom.changes import work_digest
from sparkcourse.classroom.errors import CannotGrade, Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import choose
from sparkcourse.classroom.intake.matching import match
from sparkcourse.classroom.intake.roster import read_roster
from sparkcourse.classroom.ledger.book import Ledger, hand_marks_in
from sparkcourse.classroom.ledger.parts import keep_files, parts_of
from sparkcourse.classroom.records import NOT_GRADED, History, Part, Record, Told
from sparkcourse.classroom.run.sanitize import disarm_prose
from sparkcourse.course.rebuild import rebuild

_FORMAT_1 = "format 1"


@contextmanager
def open_ledger(folder: ClassFolder) -> Iterator[Ledger]:
    warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of SQLAlchemy
    with folder.gradebook() as gradebook:
        ledger = Ledger(folder, gradebook)
        _migrate(ledger)
        yield ledger


def _migrate(ledger: Ledger) -> None:
    """Takes in each submission that nbgrader's tables have and the ledger lacks."""
    folder = ledger.folder
    new = [key for key in ledger.without_a_history() if key[1] in folder.masters]
    histories = {key: _history(ledger, *key) for key in new}
    for key, history in histories.items():
        ledger.keep(*key, history)
    scored = [key for key, history in histories.items() if not history.records[0].problem]
    if scored and folder.roster_file.exists():  # before another roster can take its place
        senders = {key: ledger.sender(key[0]) for key in new}
        matches = match(senders, read_roster(folder.roster_file), {}, ())
        for key in (key for key in scored if not matches[key].problem):
            ledger.keep_match(*key, matches[key].people)
    ledger.commit()
    for file in folder.root.glob("records/*/*.json"):
        file.unlink()


def _history(ledger: Ledger, student: str, lesson: str) -> History:
    folder, entry = ledger.folder, ledger.notebook(student, lesson)
    place = folder.path("submitted", student, lesson)
    graded = folder.notebook("autograded", student, lesson)
    record = _old_record(folder.root / "records" / student / f"{lesson}.json")
    record.basis = replace(ledger.basis(lesson, work_digest(place)), checks=_FORMAT_1)
    record.hand_marks = hand_marks_in(entry)
    if not graded.exists():
        record.problem = record.problem or NOT_GRADED
        record.parts = dict.fromkeys(record.hand_marks, Part(answer=_FORMAT_1))
        return History([record], record.basis.work)
    ran = nbformat.read(graded, as_version=4)
    ran.cells = [cell for cell in ran.cells if cell.id != "how-this-was-graded"]
    if not _has_the_answers_of(ran, place, folder, lesson):  # newer work was collected since
        record.basis, place = replace(record.basis, work=_FORMAT_1), graded.parent
    points = {grade.name: grade.auto_score for grade in entry.grades}
    parts = parts_of(ran, folder.masters[lesson], (), {})
    # An untouched box with work beside it was scored 0 unread, so that 0 is not taken over.
    record.parts = {
        c: p if p.remark else replace(p, points=points.get(c)) for c, p in parts.items()
    }
    keep_files(folder, student, lesson, record, place, ran)
    history = History([record], record.basis.work)
    is_marked = all((each.auto_score, each.manual_score) != (None, None) for each in entry.grades)
    if is_marked and not (record.problem or record.flags):
        penalty = entry.late_submission_penalty or 0
        score = max(entry.score - penalty, 0)
        history.told = Told(score, entry.max_score, record.basis, record.hand_marks, penalty, ())
    return history


def _old_record(file: Path) -> Record:
    """The fields that format 1 had still have their names."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Record)
    except (FileNotFoundError, msgspec.MsgspecError):
        return Record(problem=NOT_GRADED)


def _has_the_answers_of(ran: NotebookNode, place: Path, folder: ClassFolder, lesson: str) -> bool:
    def answers(notebook: NotebookNode) -> list[str]:
        return [cell.source for cell in notebook.cells if is_solution(cell)]

    with suppress(Unreadable, CannotGrade):
        now = rebuild(folder.edition(lesson), choose(folder, place, lesson)[0])
        for cell in now.cells:
            disarm_prose(cell)
        return answers(now) == answers(ran)
    return False
