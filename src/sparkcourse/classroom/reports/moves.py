"""Says why, whenever a score that went into the sheets as final changes or is withdrawn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sparkcourse.classroom.intake.matching import Key
from sparkcourse.classroom.ledger.book import Ledger
from sparkcourse.classroom.ledger.standing import GRADED, Standing
from sparkcourse.classroom.records import NOT_GRADED, HandMark, Told
from sparkcourse.classroom.reports.scores import Scores


def tell_moves(ledger: Ledger, table: Scores, say: Callable[[str], None]) -> None:
    """Nothing counts as said until the ledger is committed, so a killed run says it again."""
    for key in ledger.with_a_history():
        history = ledger.history(*key)
        before, status = history.told, _status(table, key)
        if status == GRADED:
            history.told = now = _told(table, key)
            if before and (now.score, now.most) != (before.score, before.most):
                reasons = " and ".join(_reasons(before, now)) or "it was run again"
                say(f"{' '.join(key)}: {_score(before)} is now {_score(now)}, because {reasons}.")
            if before and before.credited and now.credited != before.credited:
                people = (", ".join(told.credited) or key[0] for told in (now, before))
                say(f"{' '.join(key)}: the score now goes to {' in place of '.join(people)}.")
        elif before and not before.is_withdrawn:
            cause = _cause(before, table.standings.get(key))
            say(f"{' '.join(key)}: {_score(before)} is withdrawn{cause}. Its status: {status}.")
            # Work that is waiting for its turn is spoken of again once it has had it.
            history.told = replace(before, is_withdrawn=not status.startswith(NOT_GRADED))
        ledger.keep(*key, history)


def _status(table: Scores, key: Key) -> str:
    if key not in table.standings:
        return "no longer in submitted/"
    found = table.matches.get(key)
    return f"unmatched: {found.problem}" if found and found.problem else table.standings[key].status


def _told(table: Scores, key: Key) -> Told:
    counted = table.standings[key].counted
    assert counted
    return Told(
        counted.score,
        counted.most,
        counted.record.basis,
        {cell: mark.by_hand for cell, mark in counted.marks.items()},
        counted.late_penalty,
        tuple(person.id for person in table.credited(*key)),
    )


def _cause(before: Told, standing: Standing | None) -> str:
    if standing and standing.work != before.basis.work:
        return ", because other work was handed in"
    if standing and standing.latest and standing.latest.record.basis.master != before.basis.master:
        return ", because the master has changed"
    return ""


def _reasons(before: Told, now: Told) -> Iterator[str]:
    def points_by_hand(told: Told) -> dict[str, HandMark]:
        return {c: replace(m, comment=None) for c, m in told.hand_marks.items() if m.has_points}

    if now.basis.work != before.basis.work:
        yield "other work counts now"
    if now.basis.master != before.basis.master:
        yield "the master, its private exercises, the seed or a limit has changed"
    if now.basis.checks != before.basis.checks:
        yield "an upgrade has changed the checks"
    if points_by_hand(now) != points_by_hand(before):
        yield "a mark by hand has changed"
    if now.late_penalty != before.late_penalty:
        yield f"the late penalty is now {now.late_penalty:g}"


def _score(told: Told) -> str:
    return f"{round(told.score, 2):g} of {told.most:g}"
