import pytest

from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.intake.roster import read_roster
from sparkcourse.classroom.intake.sender import Sender

CLEAN = "student_id,name,email\n007,Inês Silva,ines@example.edu\n12,Zoë Müller,zoe@example.edu\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Silva, Inês",501,0502,isilva,A,
"Haddad, Omar",502,0777,ohaddad,A,
"Student, Test",599,,abc,A,
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade
"Participant 71","Omar Haddad",oh1@example.edu,Submitted,
"Participant 72","Omar Haddad",oh2@example.edu,Submitted,
"Participant 73","Wei Li",wei@example.edu,Submitted,
"""


@pytest.fixture
def roster(tmp_path):
    def read(content):
        (tmp_path / "r.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(tmp_path / "r.csv")

    return read


SAVED = {
    "clean": CLEAN,
    "excel utf-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel windows": CLEAN.replace(",", ";").encode("cp1252"),
    "excel unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title and empty rows": "Spark, autumn\n,,\n\n" + CLEAN.replace("\n", "\n,,\n"),
    "other headings": CLEAN.replace("student_id,name,email", " Student ID ,FULL NAME,E-mail"),
    "padded": CLEAN.replace(",", " , "),
    "ids kept as text": CLEAN.replace("007", '"=""007"""').replace("12", "12.0"),
    "pasted twice": CLEAN + CLEAN,
    "ruled off": f"```\n{CLEAN}---,---,---\n```\n",
    "split names": CLEAN.replace("name", "First name,Surname")
    .replace("s S", "s,S")
    .replace("ë ", "ë,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(roster, way):
    assert [(p.id, p.name, p.email) for p in roster(SAVED[way]).people] == [
        ("007", "Inês Silva", "ines@example.edu"),
        ("12", "Zoë Müller", "zoe@example.edu"),
    ]


@pytest.mark.parametrize(
    ("content", "sender", "expected"),
    [
        (CLEAN, Sender("7"), ["007"]),
        (CLEAN, Sender("INES"), ["007"]),
        (CLEAN, Sender("12", "silvaines", "12"), ["007"]),
        (CLEAN, Sender("12", "nobodyknown", "12"), []),
        (CLEAN, Sender("Zoe Muller_7", "Zoe Muller", "7"), ["12"]),
        (CLEAN, Sender("bram"), []),
        (CANVAS, Sender("502", "marriedname", "502"), ["502"]),
        (CANVAS, Sender("isilva"), ["501"]),
        (CANVAS, Sender("599", "studenttest", "599"), []),
        (MOODLE, Sender("Omar Haddad_72", "Omar Haddad", "72"), ["oh2@example.edu"]),
        (MOODLE, Sender("Wei Li_71", "Wei Li", "71"), ["wei@example.edu"]),
        (MOODLE, Sender("Group A_71", "Group A", "71"), []),
        (
            MOODLE,
            Sender("Group A-Omar Haddad_71", "Group A-Omar Haddad", "71"),
            ["oh1@example.edu"],
        ),
        (MOODLE, Sender("Participant_73", "Participant", "73"), ["wei@example.edu"]),
        (
            "Identifier,Grade\nTeilnehmer/in71,\n",
            Sender("Teilnehmerin_71", "Teilnehmerin", "71"),
            ["Teilnehmer/in71"],
        ),
        (MOODLE, Sender("Wei Li_93", "Wei Li", "93"), ["wei@example.edu"]),
        (
            MOODLE,
            Sender("Omar Haddad_9", "Omar Haddad", "9"),
            ["oh1@example.edu", "oh2@example.edu"],
        ),
    ],
)
def test_a_sender_is_matched_by_number_login_or_name(roster, content, sender, expected):
    assert [person.id for person in roster(content).matches(sender)] == expected


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "no column headed"),
        ("007,Ines\n", "no column headed"),
        ("id,name\n", "lists nobody"),
        ("id,name,ID\n1,a,2\n", "two columns headed id"),
        ("id,name\n1,Ines\n1,Omar\n", "Line 3 .* gives Omar the id 1, which Ines has"),
        ("id,name\n1.23E+11,Ines\n", "Line 2 .* cut an id to 1.23E"),
        ("name,id\nSilva, Ines,1\n", "Line 2 .* more cells than the header"),
        (bytes(range(256)) * 4, "is not text"),
    ],
    ids=range(8),
)
def test_an_unclear_roster_is_refused_with_the_cause(roster, content, why):
    with pytest.raises(CannotGrade, match=why):
        roster(content)
