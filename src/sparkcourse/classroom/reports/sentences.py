"""What an instructor is told about a submission, in the terminal and in the report alike."""

from collections.abc import Iterable, Iterator

from sparkcourse.classroom.ledger.standing import Standing
from sparkcourse.classroom.times import in_utc_and_local_time


def late_work(standings: Iterable[Standing]) -> Iterator[str]:
    for standing in standings:
        if sentence := lateness(standing):
            yield f"{standing.student} {standing.lesson}: {sentence}."


def lateness(standing: Standing) -> str | None:
    """With the due date as it was understood, since a wrong zone shows nowhere else."""
    latest, on_time = standing.latest, standing.on_time
    if on_time and not latest:
        return f"the late work cannot be read. The on-time work scores {on_time.score:g}"
    if not (latest and latest.arrival.due and (latest.late_penalty or on_time)):
        return None
    sentence = (
        f"it was due at {in_utc_and_local_time(latest.arrival.due)}, and came at "
        f"{latest.arrival.sent:%Y-%m-%d %H:%M:%S} UTC, so it loses {latest.late_penalty:g} "
        f"and scores {latest.score:g}"
    )
    if on_time:
        place = "/".join(on_time.arrival.place.parts[-4:])
        sentence += f". The on-time work, in {place}, scores {on_time.score:g}. The higher counts"
    return sentence


def notes_on(standing: Standing) -> list[str]:
    latest = standing.latest
    notes = [lateness(standing)]
    if (scores := standing.other_scores) and not standing.on_time:
        notes.append(f"earlier work scored {', then '.join(f'{score:g}' for score in scores)}")
    if latest:
        notes += [*latest.record.notes, *(mark.part.remark for mark in latest.marks.values())]
        for cell, mark in latest.marks.items():
            if mark.outdated and mark.outdated.score is not None and mark.needs_marking:
                notes.append(f"{cell} has changed since it got {mark.outdated.score:g} by hand")
        if problem := latest.record.regrade_problem:
            notes.append(f"this score stands, because grading it again gave none ({problem})")
    return list(dict.fromkeys(filter(None, notes)))
