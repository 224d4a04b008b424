"""The one-page class report: what to teach again, and what needs a look."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from jinja2 import Environment, PackageLoader, StrictUndefined

from sparkcourse.classroom.reports.scores import GRADED, MISSING, NEEDS_MARKING, Row, Scores
from sparkcourse.display.markup import prose

MISTAKES_SHOWN = 3


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)

    def share(self, status: str) -> float:
        return 100 * self.statuses[status] / self.statuses.total()


def class_report(table: Scores, strays: Sequence[str]) -> str:
    templates = Environment(
        loader=PackageLoader("sparkcourse.classroom.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["prose"] = prose
    scored = [row for row in table.rows if row.score is not None]
    return templates.get_template("report.html").render(
        lessons=[
            _lesson(name, most, [row for row in table.rows if row.lesson == name])
            for name, most in table.max_scores.items()
        ],
        to_look_at=[r for r in table.rows if r.status not in (GRADED, MISSING, NEEDS_MARKING)],
        noted=[row for row in scored if row.record.notes or row.late_penalty],
        strays=strays,
        not_isolated=sum(not row.record.isolated for row in scored),
        mistakes_shown=MISTAKES_SHOWN,
    )


def _lesson(name: str, most: float, rows: Sequence[Row]) -> dict[str, object]:
    scores = [row.score for row in rows if row.score is not None]
    tallies: dict[str, Tally] = defaultdict(Tally)
    for result in (result for row in rows for result in row.record.results):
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
