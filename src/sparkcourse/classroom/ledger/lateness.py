"""When work was due, when it came, and what the class's late policy takes off."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties

from sparkcourse.classroom.intake.choice import TIMESTAMP_FILE
from sparkcourse.classroom.intake.storing import answers_among, superseded_work
from sparkcourse.classroom.intake.uploads import contents_of
from sparkcourse.classroom.ledger.book import Ledger
from sparkcourse.classroom.times import read_timestamp


@dataclass(frozen=True)
class Arrival:
    """A piece of work's place in the class folder, and its times, in UTC."""

    place: Path
    due: datetime | None
    sent: datetime | None = None
    problem: str = ""
    """Why it cannot be told whether the work was late."""

    @property
    def seconds_late(self) -> float:
        return max(0, (self.sent - self.due).total_seconds()) if self.sent and self.due else 0


def arrivals(ledger: Ledger, student: str, lesson: str) -> list[Arrival]:
    """The work that can count: the latest and, if that was late, the last to come on time."""
    folder, assignment = ledger.folder, ledger.assignment(lesson)
    due = assignment and assignment.duedate
    if due and (entry := ledger.notebook(student, lesson)):
        due = entry.assignment.duedate  # with any extension
    zone = folder.coursedir.config.Exchange.get("timezone", "UTC")
    latest = _arrival(folder.path("submitted", student, lesson), due, zone)
    if not latest.seconds_late:
        return [latest]
    earlier = (_arrival(place, due, zone) for place in superseded_work(folder, student, lesson))
    on_time = sorted(
        (e for e in earlier if e.sent and not e.seconds_late), key=lambda e: str(e.sent)
    )
    answered = (e for e in reversed(on_time) if answers_among(contents_of(e.place), lesson, folder))
    return [latest, *filter(None, [next(answered, None)])]


def late_penalty(ledger: Ledger, student: str, lesson: str, score: float, work: Arrival) -> float:
    """By nbgrader's plugin, and from the score as it now stands, marks by hand included."""
    if not work.seconds_late:
        return 0
    policy = AssignLatePenalties(config=ledger.folder.coursedir.config)
    # As nbgrader sets them, since a class's own plugin may read them.
    policy.gradebook, policy.student_id = ledger.gradebook, student
    policy.assignment_id = policy.notebook_id = lesson
    policy.init_plugin()
    penalty = policy.plugin_inst.late_submission_penalty(student, score, work.seconds_late)
    return float(min(max(penalty or 0, 0), max(score, 0)))


def _arrival(place: Path, due: datetime | None, zone: str) -> Arrival:
    file = place / TIMESTAMP_FILE
    if (
        file.is_symlink()
        or not file.is_file()
        or not (text := file.read_text(errors="replace").strip())
    ):
        return Arrival(place, due)
    try:
        return Arrival(place, due, read_timestamp(text, zone))
    except ValueError as error:
        return Arrival(
            place, due, problem=f"{TIMESTAMP_FILE} is unclear, as {error}" if due else ""
        )
