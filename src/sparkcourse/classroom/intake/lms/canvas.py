"""Canvas: the names in its downloads, and the sheet that its gradebook imports."""

import re
from collections.abc import Sequence

from sparkcourse.classroom.intake.lms.sheet import Marks, Sheet, column_for, number_in
from sparkcourse.classroom.intake.roster import Roster, letters
from sparkcourse.classroom.intake.sender import Sender

_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Uploaded in a quiz; marked anonymously; an ordinary upload; and a link or typed text.
        r"(?P<name>\D+?)(?P<number>\d+)_question_\d+_(?P<order>\d{1,18})_(?P<file>.+)",
        r"anon(_late)?_(?P<anonymous>[a-z0-9]{5})_(?P<order>\d{1,18})_(?P<file>.+)",
        r"(?P<name>.*?)(_late)?_(?P<number>\d+)_(?P<order>\d{1,18})_(?P<file>.+)",
        r"(?P<name>.*?)(_late)?_(?P<number>\d+)_(?P<file>(link|text)\.html)",
    )
]
_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def read_name(name: str) -> tuple[Sender, str, int] | None:
    """The sender, the name that they gave the file, and Canvas's rising number for it."""
    found = next(filter(None, (pattern.fullmatch(name) for pattern in _NAMES)), None)
    if not found:
        return None
    own_name = re.sub(r"-\d+(?=\.py$)", "", found["file"])  # added to a file that is sent twice
    fields = found.groupdict()
    id_ = fields.get("number") or f"anon_{fields['anonymous']}"
    sender = Sender(id_, fields.get("name"), fields.get("number"), is_from_lms=True)
    return sender, own_name, int(fields.get("order", 0))


def sheet(roster: Roster, marks: Marks) -> Sheet | None:
    """None unless the roster is an export of Canvas's gradebook."""
    if not roster.is_from_canvas:
        return None
    titles = {h: t[1] for h in roster.headings if (t := re.fullmatch(r"(.*) \(\d+\)", h))}
    heading = column_for(marks, titles)
    points = number_in(roster.points_possible.get(letters(heading), "")) if heading else None
    lines: list[Sequence[str | float]] = [
        [*_IDENTITY, heading or marks.lesson],
        ["Points Possible", "", "", "", "", marks.most if points is None else points],
    ]
    for person, score in marks.scaled_to(points):
        lines.append((*(person.cells.get(letters(column), "") for column in _IDENTITY), score))
    return Sheet(lines, makes_a_new_column=not heading)
