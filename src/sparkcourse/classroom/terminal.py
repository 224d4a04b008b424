"""What `sparkcourse grade` prints."""

import re
from collections import Counter

from rich.console import Console

from sparkcourse.classroom.ledger.book import Ledger
from sparkcourse.classroom.reports.scores import MISSING, Scores
from sparkcourse.classroom.reports.sentences import late_work

console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


def say(line: str) -> None:
    """Names come from students, and must not steer the terminal."""
    console.print("".join(letter if letter.isprintable() else "?" for letter in line))


def say_what_needs_attention(ledger: Ledger, table: Scores) -> None:
    for lesson in table.max_scores:
        missing = [r.student_id for r in table.rows if r.lesson == lesson and r.status == MISSING]
        if missing:
            say(f"Handed in nothing for {lesson}: {', '.join(missing)}")
    for sender, problem in sorted(
        {(key[0], m.problem) for key, m in table.matches.items() if m.problem}
    ):
        say(f"The work of {sender} {problem}.")
    for (sender, lesson), found in table.matches.items():
        if found.warning:
            say(f"{sender} {lesson}: {found.warning}.")
    listed = set(table.roster.people) if table.roster else set()
    if gone := sorted(
        {row.student_id for row in table.rows if row.person and row.person not in listed}
    ):
        say(
            f"Not on this roster, so their scores are in grades.csv and in no LMS's sheet: "
            f"{', '.join(gone)}. If the earlier roster was wrong, give --rematch."
        )
    for notice in (notice for notice in table.notices if not notice.is_settled):
        sender = f"from {notice.student}: " * bool(notice.student)
        say(f"Not graded: {sender}{notice.sentence} (in {notice.download}).")
    for sentence in late_work(table.standings.values()):
        say(sentence)
    upgraded = Counter(
        lesson
        for (_, lesson), standing in table.standings.items()
        if standing.latest and standing.latest.record.basis.checks != ledger.basis(lesson).checks
    )
    for lesson, number in sorted(upgraded.items()):
        say(
            f"The checks of {lesson} have changed since {number} of its scores were given. Those "
            "scores stand. To regrade everyone alike, run this in the class folder: "
            f"sparkcourse grade submitted --out . --force --lesson {lesson}"
        )


def say_totals(table: Scores) -> None:
    kinds = Counter(re.split("[:;]", row.status)[0] for row in table.rows)
    say(", ".join(f"{number} {kind}" for kind, number in kinds.most_common()) + ".")
