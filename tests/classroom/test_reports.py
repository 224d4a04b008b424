"""The sheets and the report, from a real gradebook whose records are entered directly."""

import csv

import pytest

from sparkcourse.classroom.changes import work_digest
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.ledger.book import Notice
from sparkcourse.classroom.ledger.opening import open_ledger
from sparkcourse.classroom.nbgrader.editions import ensure_edition
from sparkcourse.classroom.records import History, Part, Record, Result
from sparkcourse.classroom.reports.report import class_report
from sparkcourse.classroom.reports.scores import scores_of
from sparkcourse.classroom.reports.sheets import as_csv, grades_sheet, upload_sheet
from tests.submissions import LESSON

pytestmark = pytest.mark.filterwarnings("ignore:::nbgrader")

MISTAKE = Result("monthly_pay", "failed", "rounds_to_cents", "It is `rounded` <u>.")
STUDENTS = {
    "501": (1, Record(results=[Result("monthly_pay", "passed")], isolated=True)),
    "502": (0, Record(results=[MISTAKE], isolated=True)),
    "503": (1, Record(problem="failed: the disk is full")),
    "504": (1, Record(flags=["x rebinds `check`"], results=[MISTAKE])),
    "=1+<b>": (1, Record(isolated=True)),
}
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
"Silva, Ines",501,11,ines,A
"Haddad, Omar",502,12,omar,A
"Li, Wei",503,13,wei,A
"Rao, Tara",504,14,tara,A
@SUM(<i>),505,15,bram,A
"""


def class_of(root, students):
    """`students` maps each sender to the share of the points that they got, and their record."""
    folder = ClassFolder.prepare(root)
    with open_ledger(folder) as ledger:
        ensure_edition(ledger, LESSON.name)
        for sender, (share, record) in students.items():
            (place := folder.path("submitted", sender.id, LESSON.name)).mkdir(parents=True)
            record.basis = ledger.basis(LESSON.name, work_digest(place))
            record.parts = {"all": Part("", 5, 5 * share)}
            ledger.keep(sender.id, LESSON.name, History([record]))
            ledger.keep_sender(sender)
        ledger.keep_notices([Notice("a.zip", "<s>.pdf has no student")])
        ledger.commit()
    return folder


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {Sender(student): result for student, result in STUDENTS.items()}
    return class_of(tmp_path_factory.mktemp("reports"), students)


def table(folder, roster=ROSTER):
    folder.roster_file.write_text(roster)
    with open_ledger(folder) as ledger:
        return scores_of(ledger)


def lines(text):
    return list(csv.reader(text.splitlines()))


def upload(scores, title=None):
    return lines(as_csv(upload_sheet(scores, LESSON.name, title).lines))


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
    assert upload(table(graded)) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", LESSON.name],
        ["Points Possible", "", "", "", "", "5"],
        ["Silva, Ines", "501", "11", "ines", "A", "5"],
        ["Haddad, Omar", "502", "12", "omar", "A", "0"],
    ]


@pytest.mark.parametrize(
    ("titles", "given", "heading", "points", "score"),
    [
        (
            ["Lesson 0: Start here (7)", "Lesson 01 (8)"],
            None,
            "Lesson 0: Start here (7)",
            "20",
            "20",
        ),
        (["Homework 1 (7)", "Homework 2 (8)"], "homework 2", "Homework 2 (8)", "2.5", "2.5"),
        (["Quiz on Start here (7)", "Week 0 (8)"], None, LESSON.name, "5", "5"),
        (["Start here (7)", "Lesson 00 (8)"], None, LESSON.name, "5", "5"),
    ],
    ids=["by name", "by setting", "none", "two"],
)
def test_canvas_gets_its_own_heading_and_scale_and_never_a_guess(
    graded, titles, given, heading, points, score
):
    roster = (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{','.join(titles)}\n"
        "    Points Possible,,,,,20.00,2.50\nInes,501,11,ines,A,,\nWei,503,13,wei,A,17,2\n"
    )
    assert [line[-1] for line in upload(table(graded, roster), given)] == [heading, points, score]


def test_blackboard_gets_its_own_heading_and_scale(graded):
    heading = "00 Start here [Total Pts: 100 Score] |4711"
    roster = f"Last Name\tFirst Name\tUsername\t{heading}\nSilva\tInes\t501\t\nLi\tWei\t503\t80\n"
    assert upload(table(graded, roster)) == [["Username", heading], ["501", "100"]]


@pytest.fixture(scope="module")
def from_moodle(tmp_path_factory):
    students = {
        Sender("Wei Li_73", "Wei Li", "73"): (1, Record()),
        Sender("Owls_71", "Owls", "71"): (0, Record()),
    }
    return class_of(tmp_path_factory.mktemp("moodle"), students)


WORKSHEET = """Identifier,Full name,Email address,Group,Grade,Maximum Grade,Feedback comments
Participant 71,Omar Haddad,oh@example.edu,Larks,55,100.00,Well done
Participant 73,Wei Li,wei@example.edu,,,100.00,
Participant 74,Tara Rao,tara@example.edu,Owls,,100.00,
Participant 75,Bram Smit,bram@example.edu,Owls,,100.00,
"""


def test_a_moodle_worksheet_is_filled_in_and_a_groups_score_goes_to_its_members(from_moodle):
    assert upload(table(from_moodle, WORKSHEET)) == [
        ["Identifier", "Full name", "Email address", "Group", "Grade", "Maximum Grade"],
        ["Participant 75", "Bram Smit", "bram@example.edu", "Owls", "0", "100.00"],
        ["Participant 74", "Tara Rao", "tara@example.edu", "Owls", "0", "100.00"],
        ["Participant 73", "Wei Li", "wei@example.edu", "", "100", "100.00"],
    ]


def test_another_assignments_worksheet_is_never_filled_in(from_moodle):
    next_weeks = WORKSHEET.replace("Participant 7", "Participant 9")
    assert upload(table(from_moodle, next_weeks))[0] == ["student_id", "name", "email", LESSON.name]


def test_two_submissions_that_match_one_person_go_to_neither(graded):
    joined = table(graded, "username,id number,name\n501,502,Ines\n")
    statuses = [row.status for row in joined.rows if row.student_id in ("501", "502")]
    assert sorted(statuses) == [
        *["unmatched: is not the only match for 501"] * 2,
        "unmatched: may have sent 501 or 502",
    ]
    assert upload(joined)[1:] == []


def test_the_report_counts_passes_and_mistakes_and_keeps_names_as_text(graded):
    report = class_report(graded, table(graded))
    assert "33% (1 of 3)" in report
    assert "<b>2 × rounds to cents:</b> It is <code>rounded</code> &lt;u&gt;." in report
    assert "Handed in nothing:</b> 505 (@SUM(&lt;i&gt;))" in report
    assert "=1+&lt;b&gt;" in report
    assert "&lt;s&gt;.pdf" in report
    assert "without isolation: 1." in report
