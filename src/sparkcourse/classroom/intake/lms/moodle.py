"""Moodle: the names in its downloads, and an assignment's grading worksheet."""

import re
from collections.abc import Sequence

from sparkcourse.classroom.intake.lms.sheet import Marks, Sheet, number_in
from sparkcourse.classroom.intake.roster import Roster, letters
from sparkcourse.classroom.intake.sender import Sender

_NAME = re.compile(r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_(file|onlinetext)_?(?P<file>.*)")


def read_name(name: str) -> tuple[Sender, str] | None:
    """The sender, who may be a group, and the file's own name, which a folder has none of."""
    found = _NAME.fullmatch(name)
    if not found:
        return None
    # Moodle's number is new for each assignment, but it is all that parts two namesakes.
    id_ = f"{found['name']}_{found['number']}"
    return Sender(id_, found["name"], found["number"], is_from_lms=True), found["file"]


def sheet(roster: Roster, marks: Marks) -> Sheet | None:
    """None unless the roster is the worksheet of the very assignment that this lesson was."""
    # Moodle would take a comment that is sent back, blank or rewrapped, for a new one.
    headings = [h for h in roster.headings if letters(h) not in ("feedbackcomments", "onlinetext")]
    keys = list(map(letters, headings))
    listed = [(roster.participant(sender), person) for sender, person in marks.credited]
    is_its_own = {person in found for found, person in listed if found} == {True}
    if not {"identifier", "grade"} <= set(keys) or not is_its_own:
        return None
    maximums = (number_in(person.cells.get("maximumgrade", "")) for person in roster.people)
    lines: list[Sequence[str | float]] = [
        [score if key == "grade" else person.cells.get(key, "") for key in keys]
        for person, score in marks.scaled_to(next(filter(None, maximums), None))
    ]
    return Sheet([headings, *lines])
