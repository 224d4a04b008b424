"""`progress`, and the record of checks that it draws on."""

import hashlib
from types import CodeType

from sparkcourse.checking.exercise import Answer
from sparkcourse.checking.verdict import Status, Verdict
from sparkcourse.course.journal import Entry, Event, append
from sparkcourse.course.progress import progress_from
from sparkcourse.course.workspace import standing_journal
from sparkcourse.display.course_map import course_map
from sparkcourse.notebook.output import emit
from sparkcourse.notebook.place import own_workspace, way_to_workspace


def progress() -> None:
    """Show what you have passed, what to do next, and the mistakes that keep coming back."""
    if workspace := own_workspace():
        emit(course_map(progress_from(standing_journal(workspace)), str(way_to_workspace())))
    else:
        print("Progress is kept in your own copy of the course, which `sparkcourse lab` opens.")


def record(answer: Answer, verdict: Verdict) -> str:
    """Returns a sentence for the card if the journal cannot be written, which blocks no check."""
    if verdict.status in (Status.PASSED, Status.FAILED) and (workspace := own_workspace()):
        attempt = hashlib.sha256(repr(_substance(answer.__code__)).encode()).hexdigest()[:12]
        entry = Entry(verdict.exercise, Event(verdict.status), attempt, verdict.diagnosis or "")
        try:
            append(workspace, [entry])
        except OSError as error:
            return f"This result could not be saved for the course map: {error.strerror}."
    return ""


def _substance(code: object) -> object:
    """What the code does, without its place in a file, which changes with every kernel."""
    if isinstance(code, CodeType):
        return code.co_code, code.co_names, [_substance(value) for value in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code
