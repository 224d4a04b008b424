"""Takes a download in, and remembers who sent it and what in it could not be graded."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sparkcourse.classroom.changes import work_digest
from sparkcourse.classroom.intake.filing import Intake, take_in
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.intake.storing import Submission, set_aside, superseded_work
from sparkcourse.classroom.intake.uploads import contents_of
from sparkcourse.classroom.ledger.book import Ledger, Notice


def receive(ledger: Ledger, download: Path, lesson: str | None, without: Path) -> list[str]:
    """Returns a sentence for each piece of work that was replaced. `without` is not looked into."""

    def keep_senders(senders: Sequence[Sender]) -> None:
        for sender in (sender for sender in senders if sender.name):
            ledger.keep_sender(sender)
        ledger.commit()

    intake = take_in(download, ledger.folder, lesson, keep_senders, without)
    _keep_notices(ledger, download.name, intake)
    return [*intake.replaced, *_rescue_overwritten_work(ledger)]


def _keep_notices(ledger: Ledger, download: str, intake: Intake) -> None:
    notices = {(notice.student, notice.sentence): notice for notice in ledger.notices()}
    for notice in notices.values():
        notice.is_settled |= notice.student in intake.filed
    for student, sentence in [*intake.unplaced, *(("", sentence) for sentence in intake.strays)]:
        notices.setdefault((student, sentence), Notice(download, sentence, student))
    ledger.keep_notices(notices.values())
    ledger.commit()


def _rescue_overwritten_work(ledger: Ledger) -> Iterator[str]:
    """Graded work that another program has written over goes to `superseded`, from our own copy."""
    folder = ledger.folder
    for student, lesson in folder.submissions():
        places = [
            folder.path("submitted", student, lesson),
            *superseded_work(folder, student, lesson),
        ]
        present = set(map(work_digest, places))
        for record in ledger.history(student, lesson).records:
            copy = folder.as_graded(student, lesson, record.basis.work) / "work"
            if (
                record.basis.work not in present
                and copy.exists()
                and work_digest(copy) not in present
            ):
                work = Submission(student, lesson, contents_of(copy), copy.stat().st_mtime)
                yield f"{student} {lesson}: new work replaces {set_aside(work, folder)}"
