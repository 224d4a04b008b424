"""The `sparkcourse` command."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from sparkcourse.course.editors import NotebookInUse
from sparkcourse.course.lab import open_lab
from sparkcourse.course.lessons import Lesson, lesson_called, lessons
from sparkcourse.course.places import state_dir, workspace_around
from sparkcourse.course.progress import progress_from
from sparkcourse.course.rebuild import UnreadableNotebook
from sparkcourse.course.workspace import (
    fill_workspace,
    is_outdated,
    reset_lesson,
    standing_journal,
    update_lesson,
)
from sparkcourse.runtime.doctor import examine
from sparkcourse.runtime.errors import SetupError
from sparkcourse.runtime.install import install_everything

app = typer.Typer(
    help="An executable course on PySpark and Delta Lake.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Workspace = Annotated[Path, typer.Argument(file_okay=False, help="Your own copy of the lessons.")]
KnownWorkspace = Annotated[
    Path | None,
    typer.Argument(
        file_okay=False,
        help="Your own copy of the lessons.",
        show_default="the one that you are in, or work",
    ),
]


@app.command()
def setup() -> None:
    """Fetch what Spark needs and make it quick to start. After this, all works offline."""
    install_everything()


@app.command()
def init(directory: Workspace) -> None:
    """Copy the lessons into a folder. A lesson that is already there is left as it is."""
    _add_lessons(directory)
    for lesson in lessons():
        with suppress(Exception):  # `update` will say what is wrong with it
            if is_outdated(directory, lesson):
                print(f"{lesson.name} has a newer edition: run `sparkcourse update`.")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context, directory: KnownWorkspace = None) -> None:
    """Set up, then open JupyterLab on your copy. Options after the folder go to JupyterLab."""
    if str(directory).startswith("-"):  # no folder was given, so this is JupyterLab's
        directory, context.args = None, [str(directory), *context.args]
    directory = _chosen(directory)
    install_everything()
    init(directory)
    open_lab(directory, context.args)


@app.command()
def progress(directory: KnownWorkspace = None) -> None:
    """Show what you have passed, what to do next, and the mistakes that keep coming back."""
    from sparkcourse.display.course_map import course_map  # `doctor` must work without pyspark

    workspace = _existing(directory)
    print(course_map(progress_from(standing_journal(workspace)), str(workspace)))


@app.command()
def update(directory: KnownWorkspace = None) -> None:
    """Bring your lessons to the current editions, with your answers and your own cells."""
    workspace = _existing(directory)
    _add_lessons(workspace)
    left = [lesson for lesson in lessons() if not _try_to_update(workspace, lesson)]
    if left:
        names = ", ".join(lesson.name for lesson in left)
        sys.exit(f"Every lesson is up to date, except {names}.")
    print("Every lesson is up to date.")


@app.command()
def reset(
    lesson: Annotated[str, typer.Argument(help="Its number or name, such as 03.")],
    directory: KnownWorkspace = None,
) -> None:
    """Begin a lesson afresh. Your notebook is kept as a backup."""
    try:
        chosen = lesson_called(lesson)
    except LookupError as error:
        sys.exit(f"✗ {error}")
    workspace = _existing(directory)
    _refuse_the_courses_own(workspace)
    try:
        backup = reset_lesson(workspace, chosen)
    except NotebookInUse as error:
        sys.exit(f"✗ {workspace / chosen.notebook} {error}. Nothing was reset.")
    except OSError as error:
        sys.exit(f"✗ {chosen.name} cannot be reset: {error}. It is left as it is, with its marks.")
    print(f"✓ {chosen.name} is reset." + (f" As it was: {backup}" if backup else ""))


@app.command()
def doctor() -> None:
    """Try each part of the set-up, and say how to fix what fails."""
    for finding in examine():
        print(f"✓ {finding}", flush=True)
    print("The course is ready to run.")


@app.command()
def classroom(directory: Annotated[Path, typer.Argument(file_okay=False)]) -> None:
    """Make a class folder, in which nbgrader's commands and formgrader work."""
    from sparkcourse.classroom.grading import class_folder  # nbgrader takes seconds to import

    with class_folder(directory) as ledger:
        print(f"{ledger.folder.root} is ready. Its settings are in nbgrader_config.py.")


@app.command()
def due(
    lesson: Annotated[str, typer.Argument(help="Its number or name, such as 01.")],
    when: Annotated[str, typer.Argument(help='Such as "2030-10-14 23:30 America/Chicago".')],
    out: Annotated[Path, typer.Option(file_okay=False, help="The class folder.")] = Path(),
) -> None:
    """Set the time by which a class must hand a lesson in through nbgrader's exchange."""
    from sparkcourse.classroom.grading import set_due_date

    set_due_date(out, lesson, when)


@app.command()
def grade(
    submissions: Annotated[
        Path,
        typer.Argument(
            exists=True, help="A STUDENT/LESSON/*.ipynb tree, or an LMS's zip or folder."
        ),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The class folder. Keep it all term.")],
    roster: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The class list, as CSV.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many at once.", show_default="as many as fit")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Regrade unchanged work too; with --lesson, only that.")
    ] = False,
    rematch: Annotated[
        bool,
        typer.Option(
            "--rematch", help="Match work to the roster afresh; with --lesson, only that."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say who would be graded, and change nothing.")
    ] = False,
    lesson: Annotated[
        str | None, typer.Option(help="The lesson that was set, if the download is one assignment.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The roster's encoding, such as cp1250, if it is misread.")
    ] = None,
    no_isolation: Annotated[
        bool,
        typer.Option(
            "--no-isolation", help="Where there is no sandbox, grade with your own rights."
        ),
    ] = False,
) -> None:
    """Grade a class. Run it again to resume, or to regrade only what has changed."""
    from sparkcourse.classroom import grading

    options = grading.Options(roster, encoding, lesson, jobs, force, rematch, no_isolation)
    if dry_run:
        grading.dry_run(submissions, out, options)
    elif not grading.grade_class(submissions, out, options):
        raise typer.Exit(1)


def _chosen(directory: Path | None) -> Path:
    # JupyterLab may start a terminal outside the folder that it serves, and names that folder.
    served = Path(os.environ.get("JUPYTER_SERVER_ROOT", ""))
    in_the_lab = served if state_dir(served).is_dir() else None
    return directory or workspace_around(Path()) or in_the_lab or Path("work")


def _existing(directory: Path | None) -> Path:
    workspace = _chosen(directory)
    signs = [state_dir(workspace), *(workspace / lesson.notebook for lesson in lessons())]
    if not any(map(os.path.exists, signs)):
        raise SetupError(
            f"There are no lessons in {workspace.absolute()}.",
            "name the folder that holds your copy, or make one with `sparkcourse init DIR`.",
        )
    return workspace


def _add_lessons(workspace: Path) -> None:
    _refuse_the_courses_own(workspace)
    try:
        added = fill_workspace(workspace)
    except OSError as error:
        raise SetupError(
            f"The lessons cannot be copied to {workspace}: {error}",
            "free some disk space, or choose a folder that you can write to.",
        ) from error
    print(f"Lessons added to {workspace}: {', '.join(lesson.name for lesson in added) or 'none'}")


def _try_to_update(workspace: Path, lesson: Lesson) -> bool:
    """Whatever is wrong with one notebook, the others must still get their turn."""
    try:
        if backup := update_lesson(workspace, lesson):
            print(f"✓ {lesson.name} is updated. As it was: {backup}")
        return True
    except NotebookInUse as error:
        problem = str(error)
    except UnreadableNotebook as error:
        problem = f"{error}. Mend it, or begin afresh with `sparkcourse reset {lesson.number}`"
    except Exception as error:
        problem = f"cannot be updated: {error}"
    print(f"✗ {workspace / lesson.notebook} {problem}. It is left as it is.")
    return False


def _refuse_the_courses_own(workspace: Path) -> None:
    if workspace.resolve() in (lessons()[0].master.parents[1], lessons()[0].edition.parents[1]):
        raise SetupError(
            f"{workspace} holds the course's own files, which are replaced when it is updated.",
            "work in a copy, such as `sparkcourse lab work` makes.",
        )


def main() -> None:
    try:
        app(prog_name="sparkcourse")
    except SetupError as error:
        sys.exit(f"✗ {error}")
