"""Whom on the roster each submission is credited to. A match, once made, is kept."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sparkcourse.classroom.intake.roster import Person, Roster
from sparkcourse.classroom.intake.sender import Sender

Key = tuple[str, str]
"""A sender's id, and a lesson."""


@dataclass(frozen=True)
class Match:
    people: Sequence[Person]
    """One student or a group's members. If there is a problem, those whom it might be."""
    problem: str = ""
    warning: str = ""


def match(
    senders: Mapping[Key, Sender],
    roster: Roster,
    kept: Mapping[Key, Sequence[Person]],
    unreadable: Collection[Key],
) -> dict[Key, Match]:
    """Work that could be either of two people's goes to neither."""
    matches = {
        key: _kept_match(sender, kept[key], roster) if key in kept else _new_match(sender, roster)
        for key, sender in senders.items()
    }
    claims = defaultdict(list)
    for key, found in matches.items():
        for person in found.people:
            claims[person.id, key[1]].append(key)

    def strength(key: Key) -> int:
        return 2 if key in kept else 0 if key in unreadable else 1

    for key, found in matches.items():
        rivals = {rival for person in found.people for rival in claims[person.id, key[1]]} - {key}
        if not found.problem and any(strength(rival) >= strength(key) for rival in rivals):
            matches[key] = Match(found.people, f"is not the only match for {_ids(found.people)}")
    return matches


def _new_match(sender: Sender, roster: Roster) -> Match:
    people = roster.matches(sender)
    if len(people) == 1 or roster.group(sender):
        return Match(people)
    return Match(people, f"could be {_ids(people)}" if people else "matches nobody on the roster")


def _kept_match(sender: Sender, kept: Sequence[Person], roster: Roster) -> Match:
    """A later roster that cannot tell changes nothing. One that says otherwise must be heard."""
    people = [roster.same_as(person) or person for person in kept]
    named = roster.named(sender)
    if named and len(people) == 1 and people[0] in roster.people and people[0] not in named:
        problem = f"was credited to {_ids(people)}, but this roster says {_ids(named)}"
        return Match([*people, *named], f"{problem}; --rematch follows the roster")
    # Groups are often formed anew under the old names, so this may well be no correction.
    if (members := roster.group(sender)) and set(members) != set(people):
        were, are = (", ".join(person.id for person in each) for each in (people, members))
        warning = f"the score stays with {were}, though this roster's group is {are}"
        return Match(people, warning=f"{warning}; --rematch follows the roster")
    return Match(people)


def _ids(people: Sequence[Person]) -> str:
    return " or ".join(person.id for person in people)
