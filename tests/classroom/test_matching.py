"""A match that was made with one roster, when the next roster comes."""

import pytest

from sparkcourse.classroom.intake.matching import match
from sparkcourse.classroom.intake.roster import read_roster
from sparkcourse.classroom.intake.sender import Sender

WORKSHEET = "Identifier,Full name,Email address\n"
WEEK_1 = f"{WORKSHEET}Participant 71,Wei Li,a@example.edu\nParticipant 72,Wei Li,b@example.edu\n"
FIRST, SECOND, RESENT = (Sender(f"Wei Li_{n}", "Wei Li", str(n)) for n in (71, 72, 91))


@pytest.fixture
def credit(tmp_path):
    """Matches as a run does, keeping each match for the next call."""
    kept = {}

    def run(roster, *senders, unreadable=()):
        (tmp_path / "roster.csv").write_text(roster)
        by_key = {(sender.id, "joins"): sender for sender in senders}
        torn = [(sender.id, "joins") for sender in unreadable]
        found = match(by_key, read_roster(tmp_path / "roster.csv"), kept, torn)
        kept.update({key: each.people for key, each in found.items() if not each.problem})
        return [each.problem or each.people[0].id for each in found.values()]

    return run


@pytest.mark.parametrize(
    ("later", "ids"),
    [
        (WEEK_1.replace(" 7", " 9"), ["a@example.edu", "b@example.edu"]),
        (WEEK_1.replace("71", "73").replace("72", "71"), ["a@example.edu", "b@example.edu"]),
        (f"{WORKSHEET}Participant 92,Wei Li,b@example.edu\n", ["a@example.edu", "b@example.edu"]),
        ("ID,name,email\n2,Wei Li,B@example.edu\n1,Wei Li,a@example.edu\n", ["1", "2"]),
    ],
    ids=["new numbers", "numbers used again", "one has left", "another kind of list"],
)
def test_namesakes_keep_their_own_work(credit, later, ids):
    credit(WEEK_1, FIRST, SECOND)
    assert credit(later, FIRST, SECOND) == ids


def test_a_resend_under_another_number_unmatches_nothing(credit):
    roster = "name,email\nWei Li,a@example.edu\n"
    credit(roster, FIRST)
    assert credit(roster, FIRST, RESENT) == [
        "a@example.edu",
        "is not the only match for a@example.edu",
    ]


def test_a_resend_takes_the_place_of_a_file_that_could_not_be_read(credit):
    found = credit("name,email\nWei Li,a@example.edu\n", FIRST, RESENT, unreadable=[FIRST])
    assert found == ["is not the only match for a@example.edu", "a@example.edu"]


def test_a_roster_that_gives_the_work_to_someone_else_withholds_it(credit):
    credit("ID,name\n1,Wei Li\n2,Tara Rao\n", FIRST)
    [problem] = credit("ID,name\n2,Wei Li\n1,Tara Rao\n", FIRST)
    assert problem.startswith("was credited to 1, but this roster says 2")


def test_a_number_that_canvas_does_not_list_is_not_a_namesakes(credit):
    stranger = Sender("777", "liwei", "777")
    assert credit("Student,ID,SIS Login ID\nWei Li,501,w\n", stranger) == [
        "matches nobody on the roster"
    ]


def test_a_group_keeps_its_members_with_a_warning_when_the_roster_changes_them(tmp_path):
    def roster(groups):
        rows = (f"{name},{group}\n" for name, group in zip("abc", groups, strict=True))
        (tmp_path / "roster.csv").write_text("username,group\n" + "".join(rows))
        return read_roster(tmp_path / "roster.csv")

    senders = {(key := ("Red_71", "joins")): Sender("Red_71", "Red", "71")}
    first = match(senders, roster(["Red", "Red", "Blue"]), {}, ())[key]
    later = match(senders, roster(["Red", "Blue", "Red"]), {key: first.people}, ())[key]
    assert [person.id for person in later.people] == ["a", "b"]
    assert "this roster's group is a, c" in later.warning


@pytest.mark.parametrize("encoding", ["cp1252", "utf_8", "utf_8_sig", "utf_16"])
@pytest.mark.parametrize("padding", ["", " "])
def test_a_short_roster_full_of_accents_is_read(tmp_path, encoding, padding):
    text = f"id,name\n0,José Ñúñez\n1,Åsa Öö{padding}\n"
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    people = read_roster(tmp_path / "roster.csv").people
    assert [person.name for person in people] == ["José Ñúñez", "Åsa Öö"]
