"""Random terms: whatever happens, nobody gets another's score, and none drops without a reason.

Each command runs in a forked process, so that it can really be killed, or find the disk full, at
any one of its writes. A notebook runs in the real sandbox the first time that its code is seen;
after that its outputs are reused, which is what lets CI try enough terms.
"""

import errno
import hashlib
import itertools
import os
import pickle
import re
import shutil
import sys
import tempfile
import traceback
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
from hypothesis import Phase, event, given, settings
from hypothesis import strategies as st
from sqlalchemy import Engine
from sqlalchemy.event import listen

from sparkcourse.classroom import changes
from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.grading import Options, class_folder, grade_class
from sparkcourse.classroom.run.notebook_run import NotebookRun
from sparkcourse.course.files import write_whole
from tests.submissions import (
    as_bytes,
    cell,
    graded_cell,
    mark_by_hand,
    notebook_of,
    sheet,
    starter,
    write_tree,
)

pytestmark = pytest.mark.own_spark

NAMES = ["Wei Li", "Wei Li", "Ines Silva"]
LESSONS = ["first", "second"]
KILLED = 9


@dataclass(frozen=True)
class Work:
    is_right: bool
    essay: str


def master(lesson, points):
    """Its first check gives student number n a mark of (n + 1) / 100, which signs their score."""
    return notebook_of(
        starter(f"{lesson}_owner", "", "return 1"),
        graded_cell("check_owner", f"{lesson}_owner()", points=1),
        starter(f"{lesson}_answer", "", "return True"),
        graded_cell("check_answer", f"assert {lesson}_answer()", points=points),
        graded_cell(f"{lesson}_essay", "A model.", points=3, answer=True, kind="markdown"),
    )


def notebook(student, lesson, work):
    handed_in = master(lesson, 1)
    for name, value in [("owner", (student + 1) / 100), ("answer", work.is_right)]:
        cell(handed_in, f"{lesson}_{name}").source = f"def {lesson}_{name}(): return {value}"
    cell(handed_in, f"{lesson}_essay").source = work.essay
    return as_bytes(handed_in)


def number(student, lesson):
    return 10 * (LESSONS.index(lesson) + 7) + student


def sender(student, lesson):
    return f"{NAMES[student]}_{number(student, lesson)}"


def email(student):
    return f"s{student}@example.edu"


def roster(kind):
    """A lesson's Moodle worksheet, or a plain list, which cannot tell the namesakes apart."""
    if kind not in LESSONS:
        return "name,email\n" + "".join(f"{NAMES[s]},{email(s)}\n" for s in range(3))
    rows = (f"Participant {number(s, kind)},{NAMES[s]},{email(s)},\n" for s in range(3))
    return "Identifier,Full name,Email address,Grade\n" + "".join(rows)


def reuse_outputs(store):
    run = NotebookRun.run

    def run_once(self, steps):
        file = store / hashlib.sha256(repr([s.cell.source for s in steps]).encode()).hexdigest()
        if not file.exists():
            write_whole(file, pickle.dumps((run(self, steps), [s.cell.outputs for s in steps])))
        record, outputs = pickle.loads(file.read_bytes())
        for step, shown in zip(steps, outputs, strict=True):
            step.cell.outputs = shown
        return record

    NotebookRun.run = run_once


def arrange(fault, at, root):
    writes = itertools.count()

    def before_a_write(*_):
        now = next(writes)
        if fault == "kill" and now == at:
            os._exit(KILLED)
        if (fault == "one write fails" and now == at) or (fault == "the disk fills" and now >= at):
            raise OSError(errno.ENOSPC, "No space left on device")

    def watch(name, arguments):
        if name == "os.rename" and str(arguments[0]).startswith(str(root)):
            before_a_write()

    sys.addaudithook(watch)
    listen(Engine, "commit", before_a_write)


class Term:
    def __init__(self, place, template, store):
        self.place, self.store = place, store
        self.folder = ClassFolder.open(shutil.copytree(template, place / "class"))
        self.points, self.upgrades, self.day = dict.fromkeys(LESSONS, 2), 0, 100
        self.sent = {}  # each notebook's bytes -> its work
        self.seen = set()  # all that has ever been in submitted/
        self.hand_marks = {}  # by student, lesson and essay
        self.final = {}  # by student and lesson: the score, and all that it came from
        self.said = ""

    def download(self, lesson, works, is_old, kind_of_roster, fault):
        self.day += 1
        year = 1990 if is_old else 1900 + self.day
        with ZipFile(self.place / "download.zip", "w") as archive:
            for student, work in works.items():
                data = notebook(student, lesson, work) if work else b"torn"
                self.sent[data] = work
                name = f"{sender(student, lesson)}_assignsubmission_file_/a.ipynb"
                archive.writestr(ZipInfo(name, (year, 1, 1, 0, 0, 0)), data)
        self.grade(self.place / "download.zip", kind_of_roster, fault, lesson=lesson)

    def regrade(self, force, kind_of_roster, fault):
        if self.folder.submissions():
            self.grade(self.folder.submitted, kind_of_roster, fault, force=force)

    def mark(self, student, lesson, score):
        shown = self.folder.notebook("autograded", sender(student, lesson), lesson)
        if shown.exists():
            mark_by_hand(
                self.folder, sender(student, lesson), f"{lesson}_essay", score, None, lesson
            )
            self.hand_marks[student, lesson, re.search(r"Essay \w", shown.read_text())[0]] = score

    def edit_master(self, lesson, points):
        self.points[lesson] = points
        write_tree(self.folder.source, {f"{lesson}/{lesson}.ipynb": master(lesson, points)})

    def upgrade(self):
        self.upgrades += 1

    def grade(self, download, kind_of_roster, fault, **options):
        given = None
        if kind_of_roster:
            given = write_tree(self.place, {"roster.csv": roster(kind_of_roster)}) / "roster.csv"
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            os._exit(self._command(download, Options(given, jobs=1, **options), fault))
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        self.said += (said := (self.place / "said.txt").read_text())
        assert code in ((0, 1, KILLED) if fault else (0,)), said
        event({0: "a run ended", 1: "a write failed", KILLED: "a run was killed"}[code])
        self._check(is_complete=code == 0)

    def _command(self, download, options, fault):
        sys.stdout = sys.stderr = (self.place / "said.txt").open("w", buffering=1)
        try:
            changes._engine_digest = lambda: f"release {self.upgrades}"
            reuse_outputs(self.store)
            if fault:
                arrange(*fault, self.folder.root)
            return 0 if grade_class(download, self.folder.root, options) else 1
        except CannotGrade as error:
            print(error)
            return 1
        except BaseException:
            traceback.print_exc()
            return 2

    def _check(self, is_complete):
        root = self.folder.root
        self.seen |= {file.read_bytes() for file in root.glob("submitted/*/[!.]*/a.ipynb")}
        assert self.seen <= {file.read_bytes() for file in root.glob("su*/**/a.ipynb")}
        for file in root.glob("upload/*.csv"):
            for row in sheet(file):
                owner = row.get("Email address") or row["email"] or row["student_id"]
                assert self._owner(owner, file.stem) == self._signer(
                    row.get("Grade") or row[file.stem]
                )
        final = {}
        for row in sheet(root / "grades.csv") if (root / "grades.csv").exists() else []:
            if row["score"]:
                student = self._owner(row["student_id"], row["lesson"])
                assert student == self._signer(row["score"]), row
                if row["status"] == "graded":
                    final[student, row["lesson"]] = float(row["score"])
        for key, (score, causes) in list(self.final.items()):
            if key not in final or final[key] < score:
                event("a final score dropped")
                assert re.search(rf"{sender(*key)} {key[1]}: {score:g} of \d+ is ", self.said), key
                assert causes != self._causes(*key), "nothing had changed"
                del self.final[key]
        if is_complete:
            for key, score in final.items():
                assert score == pytest.approx(self._deserved(*key)), key
                self.final[key] = score, self._causes(*key)
            self.said = ""
            event(f"final scores after a run: {len(final)}")

    def _causes(self, student, lesson):
        """All that may change a score. An upgrade, a roster, a kill and a full disk may not."""
        file = self.folder.path("submitted", sender(student, lesson), lesson) / "a.ipynb"
        work = self.sent[file.read_bytes()] if file.exists() else None
        return (
            work,
            self.points[lesson],
            work and self.hand_marks.get((student, lesson, work.essay)),
        )

    def _deserved(self, student, lesson):
        work, points, by_hand = self._causes(student, lesson)
        return (student + 1) / 100 + points * work.is_right + by_hand

    def _owner(self, id_, lesson):
        return next(s for s in range(3) if id_ in (email(s), sender(s, lesson)))

    def _signer(self, score):
        return round(float(score) * 100) % 100 - 1


students, lessons = st.integers(0, 2), st.sampled_from(LESSONS)
works = st.sampled_from([*(Work(r, f"Essay {e}") for r in (True, False) for e in "AB"), None])
rosters = st.sampled_from([None, *LESSONS, "plain list"])
faults = st.none() | st.tuples(
    st.sampled_from(["kill", "one write fails", "the disk fills"]), st.integers(0, 40)
)
downloads = st.tuples(
    st.just("download"),
    lessons,
    st.dictionaries(students, works, min_size=1),
    st.sampled_from([False, False, True]),
    rosters,
    faults,
)
steps = st.one_of(
    downloads,
    downloads.map(lambda step: (step[0], "first", *step[2:])),
    st.tuples(st.just("regrade"), st.booleans(), rosters, faults),
    st.tuples(st.just("mark"), students, lessons, st.integers(0, 3)),
    st.tuples(st.just("edit_master"), lessons, st.integers(1, 3)),
    st.tuples(st.just("upgrade")),
)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    place = tmp_path_factory.mktemp("terms")
    with class_folder(place / "empty") as ledger:
        write_tree(ledger.folder.source, {f"{n}/{n}.ipynb": master(n, 2) for n in LESSONS})
    (place / "outputs").mkdir()
    return place


@pytest.mark.parametrize(
    "terms", [pytest.param(12, marks=pytest.mark.full), pytest.param(150, marks=pytest.mark.audit)]
)
def test_no_score_goes_to_another_student_or_drops_without_a_printed_reason(template, terms):
    # Shrinking would take an hour, and a term is short enough to read as it is.
    @settings(max_examples=terms, phases=[Phase.generate])
    @given(st.lists(steps, min_size=6, max_size=10))
    def live_through(happenings):
        with tempfile.TemporaryDirectory() as place:
            term = Term(Path(place).resolve(), template / "empty", template / "outputs")
            # A first week that goes well, so that every term has final scores to lose.
            term.download(
                "first", dict.fromkeys(range(3), Work(True, "Essay A")), False, "first", None
            )
            for student in range(3):
                term.mark(student, "first", 2)
            term.regrade(False, None, None)
            assert len(term.final) == 3
            for name, *arguments in happenings:
                getattr(term, name)(*arguments)
            term.regrade(False, None, None)

    live_through()
