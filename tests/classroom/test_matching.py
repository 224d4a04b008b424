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
