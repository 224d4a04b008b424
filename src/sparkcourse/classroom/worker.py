"""One submission's share of a run. Each worker is a process, because nbgrader changes directory."""

import multiprocessing
import os
import signal
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sparkcourse.classroom.changes import marks_digest
from sparkcourse.classroom.errors import Failed, NoScore
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import choose
from sparkcourse.classroom.nbgrader import converters
from sparkcourse.classroom.records import NOT_GRADED, Record


@dataclass(frozen=True)
class Job:
    root: Path
    download: Path
    student: str
    lesson: str
    digest: str
    must_run: bool


def end_with_parent() -> None:
    """However the command ends, its workers end too, and so do the submissions that they run."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def do(job: Job) -> None:
    folder, student, lesson = _folder(job.root, job.download), job.student, job.lesson
    if job.must_run:
        try:
            choose(folder, student, lesson)  # nbgrader would bury the reason in a traceback
            converters.autograde(folder, student, lesson)
        except NoScore as status:
            if folder.record(student, lesson).problem in (None, NOT_GRADED):
                folder.save(student, lesson, Record(str(status)))
            return
    else:  # a due date, an extension or a mark by hand may have changed
        converters.assign_late_penalty(folder, student, lesson)
    record = folder.record(student, lesson)
    record.graded_from = job.digest
    folder.save(student, lesson, record)
    with folder.gradebook() as gradebook:
        marks = marks_digest(gradebook.find_submission_notebook(lesson, lesson, student))
    if marks != record.feedback_from or not folder.path("feedback", student, lesson).exists():
        record.notes = [note for note in record.notes if not note.startswith("its feedback page")]
        try:
            converters.generate_feedback(folder, student, lesson)
            record.feedback_from = marks
        except Failed as error:
            record.notes.append(f"its feedback page {error}")
        folder.save(student, lesson, record)


@cache
def _folder(root: Path, download: Path) -> ClassFolder:
    folder = ClassFolder.open(root)
    settings = folder.coursedir.config.RunAnswers
    settings.hidden = [*settings.get("hidden", []), str(download), str(download.parent)]
    settings.allow_no_isolation = True  # the command has settled that before it starts a worker
    return folder
