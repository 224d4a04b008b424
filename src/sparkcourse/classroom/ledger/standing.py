"""Where one student stands in one lesson, worked out afresh from the records."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sparkcourse.classroom.changes import work_digest
from sparkcourse.classroom.ledger.book import Ledger
from sparkcourse.classroom.ledger.lateness import Arrival, arrivals, late_penalty
from sparkcourse.classroom.records import NOT_GRADED, HandMark, History, Part, Record

GRADED, NEEDS_MARKING = "graded", "needs marking"


@dataclass(frozen=True)
class Mark:
    """One cell's automatic mark, together with what a person has entered for it."""

    part: Part
    by_hand: HandMark
    outdated: HandMark | None
    """What was entered for an answer that the student has since rewritten."""

    @property
    def needs_marking(self) -> bool:
        is_rewritten = bool(self.outdated and self.outdated.has_points)
        is_open = self.part.most is not None and self.by_hand.score is None
        return is_open and (self.part.points is None or is_rewritten)

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.part.remark) and self.by_hand.score is None and not self.needs_marking

    @property
    def is_final(self) -> bool:
        return not (self.needs_marking or self.is_in_doubt)

    @property
    def points(self) -> float:
        """So far."""
        given = self.part.points if self.by_hand.score is None else self.by_hand.score
        return 0 if given is None else given + (self.by_hand.extra_credit or 0)


@dataclass(frozen=True)
class Attempt:
    """One piece of work that has a score."""

    record: Record
    arrival: Arrival
    marks: dict[str, Mark]
    late_penalty: float
    at_best: float
    """The score that it could have once it is fully marked."""

    @property
    def score(self) -> float:
        return max(_total(self.marks.values()) - self.late_penalty, 0)

    @property
    def most(self) -> float:
        return sum(mark.part.most or 0 for mark in self.marks.values())

    @property
    def status(self) -> str:
        marks = self.marks.values()
        doubts = [f"{mark.part.remark}, also when run alone" for mark in marks if mark.is_in_doubt]
        flags = list(
            dict.fromkeys(filter(None, [*self.record.flags, *doubts, self.arrival.problem]))
        )
        statuses = [NEEDS_MARKING] * any(mark.needs_marking for mark in marks)
        statuses += [f"flagged: {'; '.join(flags[:3])}"] * bool(flags)
        return "; ".join(statuses) or GRADED


@dataclass(frozen=True)
class Standing:
    student: str
    lesson: str
    history: History
    work: str
    """The digest of their latest work."""
    status: str
    latest: Attempt | None = None
    on_time: Attempt | None = None
    """Only where the latest work was late."""

    @property
    def counted(self) -> Attempt | None:
        """Handing in again late never costs a student the score that they had on time."""
        if self.on_time and (self.latest is None or self.on_time.score > self.latest.score):
            return self.on_time
        return self.latest

    @property
    def other_scores(self) -> list[float]:
        """Of their other work, oldest first, as far as it was marked and before any penalty."""
        others = (r for r in self.history.records if r.basis.work != self.work and not r.problem)
        return [_total(_marks(self.history, record, is_latest=False).values()) for record in others]


def standing_of(ledger: Ledger, student: str, lesson: str) -> Standing:
    history, works = ledger.history(student, lesson), arrivals(ledger, student, lesson)
    digests = [work_digest(arrival.place) for arrival in works]
    records = [history.record_of(digest) or Record(problem=NOT_GRADED) for digest in digests]
    standing = Standing(student, lesson, history, digests[0], records[0].problem or "")

    def attempt(record: Record, arrival: Arrival) -> Attempt:
        marks = _marks(history, record, is_latest=record is records[0])
        so_far = _total(marks.values())
        best = sum(m.points if m.is_final else m.part.most or 0 for m in marks.values())
        now, at_best = (late_penalty(ledger, student, lesson, s, arrival) for s in (so_far, best))
        return Attempt(record, arrival, marks, now, best - at_best)

    on_time = attempt(records[1], works[1]) if records[1:] and not records[1].problem else None
    if on_time and standing.status.startswith("unreadable"):
        at_best = on_time.most - late_penalty(ledger, student, lesson, on_time.most, works[0])
        status = standing.status if at_best > on_time.score else _status(on_time, on_time)
        standing = replace(standing, on_time=on_time, status=status)
    elif records[0].problem:
        return standing
    else:
        standing = replace(standing, latest=attempt(records[0], works[0]), on_time=on_time)
        waiting = records[-1].problem and f"{records[-1].problem} (the on-time work)"
        standing = replace(standing, status=waiting or _final_status(standing))
    assignment = ledger.assignment(lesson)
    if assignment and standing.counted and abs(standing.counted.most - assignment.max_score) > 1e-6:
        return replace(standing, status=f"{NOT_GRADED} by the master's new points")
    return standing


def _final_status(standing: Standing) -> str:
    """Final only when no marking that is still to do could change the score."""
    assert standing.counted
    for attempt in filter(None, (standing.counted, standing.latest, standing.on_time)):
        can_matter = attempt is standing.counted or attempt.at_best > standing.counted.score
        if attempt.status != GRADED and can_matter:
            return _status(attempt, standing.on_time)
    return GRADED


def _status(attempt: Attempt, on_time: Attempt | None) -> str:
    return attempt.status + " (the on-time work)" * (
        attempt is on_time and attempt.status != GRADED
    )


def _marks(history: History, record: Record, is_latest: bool) -> dict[str, Mark]:
    return {
        cell: Mark(
            part,
            history.hand_mark(record, cell),
            history.outdated_mark(record, cell) if is_latest else None,
        )
        for cell, part in record.parts.items()
    }


def _total(marks: Iterable[Mark]) -> float:
    return round(sum(mark.points for mark in marks), 6)
