"""The one-page class report: what needs a look, what to teach again, and everyone's scores."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.roster import letters
from sparkcourse.classroom.ledger.standing import GRADED, NEEDS_MARKING, Attempt
from sparkcourse.classroom.reports.pages import render
from sparkcourse.classroom.reports.scores import MISSING, Row, Scores
from sparkcourse.classroom.reports.sentences import notes_on

MISTAKES_SHOWN = 3


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)

    def share(self, status: str) -> float:
        return 100 * self.statuses[status] / self.statuses.total()


def class_report(folder: ClassFolder, table: Scores) -> str:
    students = defaultdict(list)
    for row in table.rows:
        students[letters(row.name or row.student_id), row.student_id].append(row)
    return render(
        "report.html",
        lessons=[
            _lesson(name, most, [row for row in table.rows if row.lesson == name])
            for name, most in table.max_scores.items()
        ],
        students=[rows for _, rows in sorted(students.items())],
        with_feedback={
            key
            for key, standing in table.standings.items()
            if standing.latest and folder.feedback_page(*key).exists()
        },
        to_look_at=[r for r in table.rows if r.status not in (GRADED, MISSING, NEEDS_MARKING)],
        noted=[
            (row, notes) for row in table.rows if row.standing and (notes := notes_on(row.standing))
        ],
        notices=table.notices,
        not_isolated=sum(not work.record.isolated for work in _counted(table.rows)),
        mistakes_shown=MISTAKES_SHOWN,
    )


def _counted(rows: Sequence[Row]) -> list[Attempt]:
    return [row.standing.counted for row in rows if row.standing and row.standing.counted]


def _lesson(name: str, most: float, rows: Sequence[Row]) -> dict[str, object]:
    scores = [row.score for row in rows if row.score is not None]
    tallies: dict[str, Tally] = defaultdict(Tally)
    for result in (result for work in _counted(rows) for result in work.record.results):
        tallies[result.exercise].statuses[result.status] += 1
        if result.mistake:
            tallies[result.exercise].mistakes[result.mistake, result.diagnosis] += 1
    return {
        "name": name,
        "most": most,
        "scored": len(scores),
        "median": median(scores) if scores else None,
        "unmarked": sum(row.status.startswith(NEEDS_MARKING) for row in rows),
        "missing": [row for row in rows if row.status == MISSING],
        "exercises": sorted(tallies.items(), key=lambda item: item[1].share("passed")),
    }
