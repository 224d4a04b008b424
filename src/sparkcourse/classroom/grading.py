"""`sparkcourse grade`, from a download to the reports."""

import multiprocessing
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sparkcourse.classroom import worker
from sparkcourse.classroom.changes import lesson_digest, submission_digest
from sparkcourse.classroom.errors import CannotGrade, Failed
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.filing import Intake, take_in
from sparkcourse.classroom.intake.lms.sheet import Sheet
from sparkcourse.classroom.intake.roster import Roster, read_roster
from sparkcourse.classroom.nbgrader import converters
from sparkcourse.classroom.nbgrader.autograde import require_a_sound_master
from sparkcourse.classroom.records import Record
from sparkcourse.classroom.reports.report import class_report
from sparkcourse.classroom.reports.scores import MISSING, Scores, is_in_gradebook, scores_of
from sparkcourse.classroom.reports.sheets import as_csv, grades_sheet, upload_sheet
from sparkcourse.classroom.run.limits import MB
from sparkcourse.classroom.run.sandbox import require_isolation, why_not_isolated
from sparkcourse.classroom.worker import Job
from sparkcourse.course.files import write_whole
from sparkcourse.course.lessons import lesson_called
from sparkcourse.runtime.install import install_everything

_MEMORY_PER_JOB = 2048 * MB
_console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)


def grade_class(
    download: Path,
    out: Path,
    roster_file: Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    *,
    lesson: str | None = None,
    encoding: str | None = None,
    allow_no_isolation: bool = False,
) -> bool:
    """Whether it all went through. A student's unreadable file is no failure of the command."""
    download = download.resolve()
    if download == out.resolve():
        raise CannotGrade("The submissions and --out are one folder.", "name another for --out.")
    # A bad roster is refused before anything is made.
    given = read_roster(roster_file, encoding) if roster_file else None
    with class_folder(out) as folder:
        if not (allow_no_isolation or folder.coursedir.config.RunAnswers.get("allow_no_isolation")):
            require_isolation()
        install_everything()
        # Before new work is filed, or a stop would leave it beside the score of the old.
        for graded in sorted({name for _, name in folder.submissions()}):
            require_a_sound_master(folder, graded)
        roster = _keep_roster(folder, given)
        intake = take_in(download, folder, lesson and _lesson_named(lesson, folder))
        for sentence in intake.replaced:
            _say(sentence)
        try:
            _run(folder, _plan(folder, download, intake, force), jobs, roster, intake)
        finally:
            table = _write_reports(folder, roster, intake)
    _summarise(folder, table, intake)
    return not any((row.record.problem or "").startswith("failed") for row in table.rows)


@contextmanager
def class_folder(out: Path) -> Iterator[ClassFolder]:
    try:
        folder = ClassFolder.prepare(out)
        with FileLock(folder.root / ".grading.lock", timeout=0):
            yield folder
    except Timeout:
        raise CannotGrade(f"Another run is grading in {out}.", "wait until it ends.") from None
    except OSError as error:
        cure = "check the paths, their permissions and the free space. Then run this again."
        raise CannotGrade(f"Grading stopped: {error}", cure) from error


def _lesson_named(name: str, folder: ClassFolder) -> str:
    if name in folder.masters:
        return name
    try:
        return lesson_called(name).name
    except LookupError:
        known = ", ".join(folder.masters)
        raise CannotGrade(f"There is no lesson {name!r}.", f"name one of {known}.") from None


def _keep_roster(folder: ClassFolder, given: Roster | None) -> Roster | None:
    if given is None:
        return read_roster(folder.roster_file) if folder.roster_file.exists() else None
    write_whole(folder.roster_file, given.text)
    if given.encoding != "utf_8":
        name = next((person.name for person in given.people if not person.name.isascii()), None)
        advice = f", which gives the name {name}. If that is wrong, give --encoding" if name else ""
        _say(f"The roster was read as {given.encoding}{advice}.")
    return given


def _plan(folder: ClassFolder, download: Path, intake: Intake, force: bool) -> list[Job]:
    """Also withdraws every score that is about to be replaced, in case this run is killed."""
    submissions, digests, broken, jobs = folder.submissions(), {}, {}, []
    for lesson in sorted({lesson for _, lesson in submissions}):
        digests[lesson] = lesson_digest(folder, lesson)
        try:
            converters.generate_edition(folder, lesson)
        except Failed as error:
            broken[lesson] = str(error).replace("failed: ", "failed: the master is at fault: ", 1)
        else:
            require_a_sound_master(folder, lesson)
    with folder.gradebook() as gradebook:
        for sender in (sender for sender in intake.senders if sender.name):
            name = re.sub(r'[<>"]', "", sender.name or "")  # formgrader does not escape it
            gradebook.update_or_create_student(
                sender.id, last_name=name, lms_user_id=sender.lms_number
            )
        for student, lesson in submissions:
            digest = submission_digest(folder, student, lesson, digests[lesson])
            must_run = force or not (
                folder.record(student, lesson).graded_from == digest
                and folder.notebook("autograded", student, lesson).exists()
                and is_in_gradebook(gradebook, student, lesson)
            )
            if must_run:
                folder.withdraw_score(gradebook, student, lesson)
            if lesson in broken:
                folder.save(student, lesson, Record(broken[lesson]))
            else:
                jobs.append(Job(folder.root, download, student, lesson, digest, must_run))
    return jobs


def _run(
    folder: ClassFolder,
    jobs: Sequence[Job],
    at_once: int | None,
    roster: Roster | None,
    intake: Intake,
) -> None:
    _write_reports(folder, roster, intake)
    to_run = sum(job.must_run for job in jobs)
    _console.print(f"{to_run} to grade, {len(jobs) - to_run} unchanged.")
    if to_run and (reason := why_not_isolated()):
        _console.print(
            f"Submissions are NOT isolated: {reason}. Their code can do whatever you can.",
            style="bold yellow",
        )
    room = psutil.virtual_memory().total // _MEMORY_PER_JOB - 1
    at_once = at_once or max(1, min(os.cpu_count() or 1, room))
    context = multiprocessing.get_context("spawn")
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with (
        ProcessPoolExecutor(at_once, context, worker.end_with_parent) as pool,
        Progress(*columns, console=_console, transient=True) as progress,
    ):
        bar, done = progress.add_task("Grading", total=len(jobs)), 0
        futures = {pool.submit(worker.do, job): job for job in jobs}
        try:
            for future in as_completed(futures):
                job = futures[future]
                # Work that only needed a new feedback page keeps the score that it has.
                if (error := future.exception()) and job.must_run:
                    folder.save(job.student, job.lesson, Record(str(Failed(repr(error)[:300]))))
                progress.advance(bar)
                if job.must_run:
                    done += 1
                    outcome = folder.record(job.student, job.lesson).problem or "done"
                    _say(f"[{done}/{to_run}] {job.student} {job.lesson}: {outcome}")
        except BaseException:
            for process in multiprocessing.active_children():
                process.terminate()
            raise


def _write_reports(folder: ClassFolder, roster: Roster | None, intake: Intake) -> Scores:
    table = scores_of(folder, roster, intake.unplaced)
    # Its blank cells clear grades, and nothing keeps it up to date.
    (folder.root / "upload.csv").unlink(missing_ok=True)
    write_whole(folder.root / "grades.csv", grades_sheet(table))
    for lesson, sheet in _upload_sheets(folder, table).items():
        write_whole(folder.root / "upload" / f"{lesson}.csv", as_csv(sheet.lines))
    write_whole(folder.root / "report.html", class_report(table, intake.strays))
    return table


def _upload_sheets(folder: ClassFolder, table: Scores) -> dict[str, Sheet]:
    titles = folder.coursedir.config.Upload.get("titles", {})
    return {lesson: upload_sheet(table, lesson, titles.get(lesson)) for lesson in table.max_scores}


def _summarise(folder: ClassFolder, table: Scores, intake: Intake) -> None:
    for lesson in table.max_scores:
        missing = [r.student_id for r in table.rows if r.lesson == lesson and r.status == MISSING]
        if missing:
            _say(f"Handed in nothing for {lesson}: {', '.join(missing)}")
    for lesson, sheet in _upload_sheets(folder, table).items():
        if sheet.makes_a_new_column:
            _say(
                f"No one column of the roster is named after {lesson}, so importing its sheet "
                "makes a new one. To fill an old one, set c.Upload.titles in nbgrader_config.py."
            )
    for sender, why in table.unmatched.items():
        _say(f"The work of {sender} {why}.")
    for sentence in intake.strays:
        _say(f"Not graded: {sentence}.")
    kinds = Counter(re.split("[:;]", row.status)[0] for row in table.rows)
    _say(", ".join(f"{number} {kind}" for kind, number in kinds.most_common()) + ".")
    _say(f"See grades.csv, upload/, report.html and feedback/ in {folder.root}")


def _say(line: str) -> None:
    """Names come from students, and must not steer the terminal."""
    _console.print("".join(letter if letter.isprintable() else "?" for letter in line))
