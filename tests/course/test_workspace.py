"""`init`, `update` and `reset`: whatever happens, the learner's work is still there."""

import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat import v4
from nbformat.sign import NotebookNotary

from sparkcourse.course.content import content_root
from sparkcourse.course.editors import NotebookInUse
from sparkcourse.course.journal import Entry, Event, append, read_journal
from sparkcourse.course.lab import where_left_off
from sparkcourse.course.lessons import Lesson, lesson_called, lessons
from sparkcourse.course.places import (
    backups_dir,
    given_editions_dir,
    guides_dir,
    journal_file,
    layouts_dir,
    state_dir,
)
from sparkcourse.course.progress import State, progress_from
from sparkcourse.course.workspace import (
    MOST_MEGABYTES_IN_A_NOTEBOOK,
    fill_workspace,
    is_outdated,
    reset_lesson,
    standing_journal,
    update_lesson,
)
from tests.submissions import (
    LESSON,
    RIGHT,
    answered,
    as_bytes,
    cell,
    insert,
    run,
    stripped,
    write_tree,
)

OLD_WORDS = "An older explanation."
RETIRED = "def retired(employee):\n    return employee"


def sources(notebook):
    if isinstance(notebook, Path):
        notebook = nbformat.read(notebook, as_version=4)
    return [each.source for each in notebook.cells]


def older_edition():
    """It words one cell otherwise, lacks an exercise, and has one that was since retired."""
    edition = answered({})
    cell(edition, "laziness").source = OLD_WORDS
    for id_ in ("task-monthly_pay", "monthly_pay", "check_monthly_pay"):
        edition.cells.remove(cell(edition, id_))
    grading = {"grade_id": "retired", "solution": True}
    retired = v4.new_code_cell("def retired(): ...", id="retired", metadata={"nbgrader": grading})
    return insert(edition, "trap-immutable", retired)


@pytest.fixture
def workspace(tmp_path):
    fill_workspace(tmp_path / "my work")
    return tmp_path / "my work"


@pytest.fixture
def outdated(workspace, tmp_path, monkeypatch):
    """The notebook of a learner who has worked in the older edition."""
    (tmp_path / "older.ipynb").write_bytes(as_bytes(older_edition()))
    file = workspace / LESSON.notebook
    file.unlink()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(Lesson, "edition", tmp_path / "older.ipynb")
        fill_workspace(workspace)
    work = answered({"team_summary": RIGHT["team_summary"], "retired": RETIRED}, edition=file)
    cell(work, "team_summary").outputs = [v4.new_output("stream", text="héllo\n")]
    cell(work, "lazy-plan").source = "doomed = 'my own try'"
    work.metadata.kernelspec.name = "my-kernel"
    file.write_bytes(as_bytes(insert(work, "make-view", v4.new_markdown_cell("My note"))))
    return file


def wanted_after_update():
    notebook = answered({"team_summary": RIGHT["team_summary"]})
    insert(notebook, "make-view", "My note")
    insert(notebook, "lazy-plan", "doomed = 'my own try'")
    return sources(insert(notebook, "trap-immutable", RETIRED))


def test_a_workspace_gets_missing_lessons_and_never_loses_work(tmp_path):
    workspace = tmp_path / "my work"
    first, *_, last = lessons()
    assert fill_workspace(workspace) == lessons()
    (workspace / first.notebook).write_text("my answers")
    (workspace / last.notebook).unlink()

    assert fill_workspace(workspace) == [last]
    assert (workspace / first.notebook).read_text() == "my answers"
    copy, edition = (nbformat.read(p, 4) for p in (workspace / last.notebook, last.edition))
    assert copy.cells == edition.cells


def test_an_update_brings_the_new_edition_and_keeps_all_work(workspace, outdated):
    before = outdated.read_bytes()
    backup = update_lesson(workspace, LESSON)

    assert backup.read_bytes() == before
    updated = nbformat.read(outdated, as_version=4)
    nbformat.validate(updated)
    assert sources(updated) == wanted_after_update()
    assert cell(updated, "team_summary").outputs[0].text == "héllo\n"
    assert updated.metadata.kernelspec.name == "my-kernel"


def test_a_current_notebook_is_not_touched(workspace):
    file = workspace / LESSON.notebook
    work = answered(edition=file)
    del work.cells[0]
    file.write_bytes(as_bytes(work))
    assert update_lesson(workspace, LESSON) is None
    assert file.read_bytes() == as_bytes(work)
    assert not backups_dir(workspace).exists()


def test_an_old_tab_saved_over_an_update_is_updated_again(workspace, outdated):
    still_open = outdated.read_bytes()
    update_lesson(workspace, LESSON)
    assert not is_outdated(workspace, LESSON)
    outdated.write_bytes(still_open)
    update_lesson(workspace, LESSON)
    assert sources(outdated) == wanted_after_update()


def test_an_editor_that_strips_metadata_and_ids_costs_no_work(workspace, outdated):
    work = stripped(nbformat.read(outdated, as_version=4))
    work.metadata = {}
    outdated.write_text(json.dumps(work))
    update_lesson(workspace, LESSON)
    assert sorted(sources(outdated)) == sorted(wanted_after_update())
    assert cell(nbformat.read(outdated, 4), "team_summary").source == RIGHT["team_summary"]


@pytest.mark.parametrize("harm", ["lost", "damaged"])
def test_without_the_old_edition_every_doubtful_cell_is_kept(workspace, outdated, harm):
    for edition in given_editions_dir(workspace).iterdir():
        edition.write_text("{")
    if harm == "lost":
        shutil.rmtree(state_dir(workspace))
    update_lesson(workspace, LESSON)
    assert sorted(sources(outdated)) == sorted([*wanted_after_update(), OLD_WORDS])


def test_nothing_changes_if_the_backup_cannot_be_written(workspace, outdated):
    before = outdated.read_bytes()
    backups_dir(workspace).write_text("a file in the way")
    assert "cannot be updated" in run("sparkcourse", "update", workspace, expect=1)
    assert "cannot be reset" in run("sparkcourse", "reset", "0", workspace, expect=1)
    assert outdated.read_bytes() == before


def test_a_notebook_that_is_a_link_stays_one(workspace, outdated, tmp_path):
    outdated.symlink_to(outdated.rename(tmp_path / "synced.ipynb"))
    update_lesson(workspace, LESSON)
    assert sources(tmp_path / "synced.ipynb") == wanted_after_update()


def test_the_command_updates_the_rest_past_notebooks_it_cannot_read(workspace, outdated):
    _, damaged, huge, *_, missing = (workspace / lesson.notebook for lesson in lessons())
    damaged.write_text('{"cells": [')
    with huge.open("wb") as file:
        file.truncate(MOST_MEGABYTES_IN_A_NOTEBOOK * 2**20 + 1)
    missing.unlink()
    assert f"{LESSON.name} has a newer edition" in run("sparkcourse", "init", workspace)

    said = run("sparkcourse", "update", cwd=outdated.parent, expect=1)
    assert f"{damaged.name} is damaged" in said
    assert f"{huge.name} is over 200 MB" in said
    assert damaged.read_text() == '{"cells": ['
    assert missing.exists()
    assert sources(outdated) == wanted_after_update()


def test_a_reset_keeps_each_backup_and_clears_only_that_lessons_marks(workspace):
    file = workspace / LESSON.notebook
    append(workspace, [Entry(name, Event.PASSED) for name in ("monthly_pay", "sales_subtotals")])
    for work in ("first try", "second try"):
        file.write_text(work)
        reset_lesson(workspace, LESSON)

    assert {p.read_text() for p in backups_dir(workspace).iterdir()} == {"first try", "second try"}
    assert sources(file) == sources(LESSON.edition)
    states = progress_from(read_journal(workspace)).states
    assert (states["monthly_pay"], states["sales_subtotals"]) == (State.UNTOUCHED, State.PASSED)


@pytest.mark.parametrize(
    "typed", ["3", "03", "Grouping Sets", "03_grouping_sets/", "work/x/03_grouping_sets.ipynb"]
)
def test_a_lesson_is_found_however_it_is_typed(typed):
    assert lesson_called(typed) == Lesson("03_grouping_sets")


def test_commands_name_a_wrong_lesson_or_folder(workspace, tmp_path):
    assert "no lesson '99'" in run("sparkcourse", "reset", "99", workspace, expect=1)
    assert "no lessons in" in run("sparkcourse", "update", tmp_path / "typo", expect=1)
    assert not (tmp_path / "typo").exists()
    masters = content_root() / "solutions"
    assert "the course's own files" in run("sparkcourse", "update", masters, expect=1)


def marks(workspace):
    return progress_from(standing_journal(workspace)).states["monthly_pay"]


def test_putting_the_backup_back_undoes_a_reset_and_its_marks_return(workspace):
    file = workspace / LESSON.notebook
    append(workspace, [Entry("monthly_pay", Event.PASSED)])
    first_backup = reset_lesson(workspace, LESSON)
    append(workspace, [Entry("monthly_pay", Event.FAILED)])
    second_backup = reset_lesson(workspace, LESSON)
    assert marks(workspace) is State.UNTOUCHED

    file.unlink()
    fill_workspace(workspace)
    assert marks(workspace) is State.UNTOUCHED
    shutil.copy(second_backup, file)
    assert marks(workspace) is State.TRIED
    shutil.copy(first_backup, file)
    assert marks(workspace) is State.PASSED


def test_a_reset_with_no_name_as_format_1_first_had_them_still_counts(workspace):
    append(workspace, [Entry("monthly_pay", event) for event in (Event.PASSED, Event.RESET)])
    assert marks(workspace) is State.UNTOUCHED


def test_a_reset_that_cannot_write_the_journal_says_so_and_changes_nothing(workspace):
    file = workspace / LESSON.notebook
    file.write_text("my work")
    journal_file(workspace).mkdir()
    assert "cannot be reset" in run("sparkcourse", "reset", "0", workspace, expect=1)
    assert file.read_text() == "my work"


@pytest.mark.parametrize("change", [update_lesson, reset_lesson])
@pytest.mark.parametrize("moment", ["after the backup", "at the last instant"])
def test_a_save_in_the_middle_of_a_change_is_kept(workspace, outdated, monkeypatch, change, moment):
    append(workspace, [Entry("monthly_pay", Event.PASSED)])
    saved = outdated.read_bytes().replace(b"My note", b"My newest note")
    move, saves = os.rename, [saved]

    def move_as_an_editor_saves(draft, target):
        target = Path(target)
        is_due = (
            target == outdated if moment == "at the last instant" else "backups" in target.parts
        )
        if is_due and saves:
            outdated.write_bytes(saves.pop())
        return move(draft, target)

    monkeypatch.setattr(os, "rename", move_as_an_editor_saves)
    with pytest.raises(NotebookInUse, match="was saved just now"):
        change(workspace, LESSON)
    assert outdated.read_bytes() == saved
    assert marks(workspace) is State.PASSED
    assert [file.name for file in outdated.parent.iterdir()] == [outdated.name]


@pytest.mark.parametrize("was_trusted", [True, False])
def test_an_update_keeps_trust_and_never_makes_it(
    workspace, outdated, tmp_path, monkeypatch, was_trusted
):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    if was_trusted:
        run("jupyter", "trust", outdated)
    update_lesson(workspace, LESSON)
    with NotebookNotary() as notary:
        assert notary.check_signature(nbformat.read(outdated, 4)) == was_trusted


def deeply_nested(file):
    notebook = answered()
    notebook.cells[0].source += " My words."
    notebook.cells[0].metadata = "NEST"
    nest = '{"a":' * 600 + "1" + "}" * 600
    file.write_text(json.dumps(notebook).replace('"NEST"', nest))


@pytest.mark.parametrize(
    "harm",
    [
        deeply_nested,
        lambda file: file.write_bytes(b"\xff\xfe\x00"),
        lambda file: file.write_text('{"cells": [7]}'),
        lambda file: (file.unlink(), file.mkdir()),
        lambda file: (file.unlink(), file.symlink_to(file)),
        lambda file: (shutil.rmtree(file.parent), file.parent.write_text("a file")),
    ],
    ids=["nested", "binary", "no cell", "a folder", "a circular link", "no folder"],
)
def test_no_kind_of_unreadable_notebook_stops_the_update_of_the_rest(workspace, harm):
    first, *_, last = lessons()
    harm(workspace / first.notebook)
    shutil.copy(last.edition, workspace / last.notebook)  # which does not say that it is current
    said = run("sparkcourse", "update", workspace, expect=1)
    assert f"✓ {last.name} is updated" in said
    assert said.endswith(f"Every lesson is up to date, except {first.name}.\n")


def test_the_guides_are_renewed_unless_the_learner_has_written_in_them(
    workspace, tmp_path, monkeypatch
):
    mine, untouched = (guides_dir(workspace) / name for name in ("cheat-sheet.md", "learner.md"))
    mine.write_text("my notes")
    write_tree(tmp_path / "next/docs", {mine.name: "new", untouched.name: "new"})
    monkeypatch.setattr("sparkcourse.course.guides.content_root", lambda: tmp_path / "next")
    fill_workspace(workspace)
    assert (mine.read_text(), untouched.read_text()) == ("my notes", "new")


def test_with_no_saved_layout_the_lab_opens_on_the_lesson_of_the_last_check(workspace):
    assert where_left_off(workspace, layouts_dir(workspace)) == LESSON.notebook
    append(workspace, [Entry("sales_subtotals", Event.FAILED), Entry("monthly_pay", Event.RESET)])
    assert where_left_off(workspace, layouts_dir(workspace)) == lesson_called("03").notebook
