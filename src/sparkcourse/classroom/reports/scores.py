"""The table of scores: each submission's standing, credited to the people on the roster."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sparkcourse.classroom.intake.matching import Key, Match, match
from sparkcourse.classroom.intake.roster import Person, Roster, read_roster
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.ledger.book import Ledger, Notice
from sparkcourse.classroom.ledger.standing import GRADED, Standing, standing_of

MISSING = "missing"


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
    person: Person | None = None
    standing: Standing | None = None


@dataclass(frozen=True)
class Scores:
    rows: list[Row]
    max_scores: dict[str, float]
    roster: Roster | None
    standings: dict[Key, Standing]
    senders: dict[Key, Sender]
    matches: dict[Key, Match]
    """Empty if there is no roster."""
    notices: list[Notice]

    def credited(self, student: str, lesson: str) -> list[Person]:
        found = self.matches.get((student, lesson))
        return list(found.people) if found and not found.problem else []

    def name_of(self, student: str, lesson: str) -> str:
        """The roster's name for one student, and the download's for a group or a stranger."""
        people = self.credited(student, lesson)
        return (len(people) == 1 and people[0].name) or self.senders[student, lesson].name or ""


def scores_of(ledger: Ledger) -> Scores:
    folder, notices = ledger.folder, ledger.notices()
    roster = read_roster(folder.roster_file) if folder.roster_file.exists() else None
    standings = {key: standing_of(ledger, *key) for key in folder.submissions()}
    max_scores = {
        lesson: assignment.max_score if (assignment := ledger.assignment(lesson)) else 0
        for lesson in sorted({lesson for _, lesson in standings})
    }
    by_sender = {key: _row(standing, max_scores[key[1]]) for key, standing in standings.items()}
    for notice in (notice for notice in notices if notice.student and not notice.is_settled):
        by_sender[notice.student, ""] = Row(notice.student, "", None, None, notice.sentence)
    senders = {key: ledger.sender(key[0]) for key in by_sender}
    by_sender = {
        key: replace(row, name=senders[key].name or "", sender_id=key[0])
        for key, row in by_sender.items()
    }
    rows, matches = list(by_sender.values()), {}
    if roster:
        unreadable = {key for key, row in by_sender.items() if row.status.startswith("unreadable")}
        matches = match(senders, roster, ledger.matches(), unreadable)
        rows = _credited(by_sender, matches) + _without_work(roster, matches, max_scores)
    rows.sort(key=lambda row: (row.student_id, row.lesson))
    return Scores(rows, max_scores, roster, standings, senders, matches, notices)


def keep_matches(ledger: Ledger, table: Scores) -> None:
    """Not those of unreadable work, whose place a file that is sent again must be able to take."""
    for key, standing in table.standings.items():
        if (people := table.credited(*key)) and not standing.status.startswith("unreadable"):
            ledger.keep_match(*key, people)
    ledger.commit()


def _row(standing: Standing, most: float) -> Row:
    row = Row(standing.student, standing.lesson, None, most, standing.status, standing=standing)
    counted = standing.counted
    return replace(row, score=counted.score, max_score=counted.most) if counted else row


def _credited(rows: Mapping[Key, Row], matches: Mapping[Key, Match]) -> list[Row]:
    joined = []
    for key, row in rows.items():
        if problem := matches[key].problem:
            status = f"unmatched: {problem}" + f"; {row.status}" * (row.status != GRADED)
            joined.append(replace(row, status=status))
        else:
            people = matches[key].people
            joined += [replace(row, student_id=p.id, name=p.name, person=p) for p in people]
    return joined


def _without_work(
    roster: Roster, matches: Mapping[Key, Match], max_scores: Mapping[str, float]
) -> list[Row]:
    settled, possible = set(), defaultdict(list)
    for (sender, lesson), found in matches.items():
        for person in found.people:
            possible[person, lesson].append(sender)
            if not found.problem:
                settled.add((person, lesson))
    rows = []
    for person in roster.people:
        for lesson, most in max_scores.items():
            if (person, lesson) not in settled:
                senders = " or ".join(possible[person, lesson])
                status = f"unmatched: may have sent {senders}" if senders else MISSING
                rows.append(Row(person.id, lesson, None, most, status, person.name, person=person))
    return rows
