"""The sheets and the report, from a real gradebook whose marks are entered directly."""

import csv

import pytest

from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.roster import read_roster
from sparkcourse.classroom.nbgrader import converters
from sparkcourse.classroom.records import Record, Result
from sparkcourse.classroom.reports.report import class_report
from sparkcourse.classroom.reports.scores import scores_of
from sparkcourse.classroom.reports.sheets import grades_sheet, upload_sheet
from tests.submissions import LESSON, write_tree

pytestmark = pytest.mark.filterwarnings("ignore:::nbgrader")

MISTAKE = Result("monthly_pay", "failed", "rounds_to_cents", "It is `rounded` <u>.")
STUDENTS = {
    "501": (1, Record(None, results=[Result("monthly_pay", "passed")], isolated=True)),
    "502": (0, Record(None, results=[MISTAKE], isolated=True)),
    "503": (1, Record("failed: the disk is full")),
    "504": (1, Record(None, flags=["x rebinds `check`"], results=[MISTAKE])),
    "=1+<b>": (1, Record(None, isolated=True)),
}
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
"Silva, Ines",501,11,ines,A
"Haddad, Omar",502,12,omar,A
"Li, Wei",503,13,wei,A
"Rao, Tara",504,14,tara,A
@SUM(<i>),505,15,bram,A
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = ClassFolder.prepare(tmp_path_factory.mktemp("reports"))
    converters.generate_edition(folder, LESSON.name)
    with folder.gradebook() as gradebook:
        for student, (score, record) in STUDENTS.items():
            folder.path("submitted", student, LESSON.name).mkdir(parents=True)
            folder.save(student, LESSON.name, record)
            gradebook.add_student(student)
            for grade in gradebook.add_submission(LESSON.name, student).notebooks[0].grades:
                grade.auto_score = score * grade.max_score
        gradebook.db.commit()
    return folder


def table(folder, roster=ROSTER):
    return scores_of(folder, read_roster(write_tree(folder.root, {"r.csv": roster}) / "r.csv"))


def lines(text):
    return list(csv.reader(text.splitlines()))


def test_only_an_earned_zero_is_a_zero(graded):
    assert lines(grades_sheet(table(graded))) == [
        ["student_id", "lesson", "score", "max_score", "status"],
        ["501", LESSON.name, "5", "5", "graded"],
        ["502", LESSON.name, "0", "5", "graded"],
        ["503", LESSON.name, "", "5", "failed: the disk is full"],
        ["504", LESSON.name, "5", "5", "flagged: x rebinds `check`"],
        ["505", LESSON.name, "", "5", "missing"],
        ["'=1+<b>", LESSON.name, "5", "5", "unmatched: matches nobody on the roster"],
    ]


def test_a_canvas_roster_gives_canvas_its_own_columns_back(graded):
    assert lines(upload_sheet(table(graded))) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", LESSON.name],
        ["Points Possible", "", "", "", "", "5"],
        ["Silva, Ines", "501", "11", "ines", "A", "5"],
        ["Haddad, Omar", "502", "12", "omar", "A", "0"],
        ["Li, Wei", "503", "13", "wei", "A", ""],
        ["Rao, Tara", "504", "14", "tara", "A", ""],
        ["'@SUM(<i>)", "505", "15", "bram", "A", ""],
    ]


def test_two_submissions_that_match_one_person_go_to_neither(graded):
    joined = table(graded, "username,id number,name\n501,502,Ines\n")
    statuses = [row.status for row in joined.rows if row.student_id in ("501", "502")]
    assert sorted(statuses) == [
        *["unmatched: is not the only match for 501"] * 2,
        "unmatched: may have sent 501 or 502",
    ]
    assert lines(upload_sheet(joined))[1:] == [["501", "Ines", "", ""]]


def test_the_report_counts_passes_and_mistakes_and_keeps_names_as_text(graded):
    report = class_report(table(graded), ["<s>.pdf has no student"])
    assert "33% (1 of 3)" in report
    assert "<b>2 × rounds to cents:</b> It is <code>rounded</code> &lt;u&gt;." in report
    assert "Handed in nothing:</b> 505 (@SUM(&lt;i&gt;))" in report
    assert "=1+&lt;b&gt;" in report
    assert "&lt;s&gt;.pdf" in report
    assert "without isolation: 1." in report
