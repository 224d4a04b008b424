"""Blackboard: the names in its downloads, and the sheet that its Grade Center takes back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from sparkcourse.classroom.errors import CannotGrade, Unreadable
from sparkcourse.classroom.intake.lms.sheet import Marks, Sheet, column_for, number_in
from sparkcourse.classroom.intake.roster import Roster
from sparkcourse.classroom.intake.sender import Sender
from sparkcourse.classroom.intake.uploads import File

_NAME = re.compile(r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
_FIRST_LINE_OF_A_RECEIPT = re.compile(r"[^:\n]*: *(?P<name>[^\n]*) \((?P<username>[^()\n]+)\)")
_COLUMN = re.compile(r"(?P<title>.*?) *(\[\D*(?P<points>[\d.,]+).*\])? *\| *\d+")


def is_its_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def with_senders(files: Sequence[File]) -> Iterator[tuple[Sender, File]]:
    """The files of every attempt.

    A name begins TITLE_USERNAME, and both may hold underscores. An attempt's receipt gives the
    username; without one, the title is as much as all the names have in common.
    """
    named = [(found, file) for file in files if (found := _NAME.fullmatch(file.name))]
    stems = {found["stem"] for found, _ in named}
    senders: dict[str, Sender] = {}
    for found, file in named:
        if not found["file"] and (sender := _named_by(file, found["stem"])):
            senders[found["stem"]] = sender
    if len(stems) == 1 and not senders and re.fullmatch(r".+_.+_(?!\d+$)[^_]+", stem := min(stems)):
        raise CannotGrade(
            f"Where the title ends and the username begins in `{stem}` cannot be told.",
            "give Blackboard's download whole, with its .txt receipts.",
        )
    words = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    title_length = sum(len(same[0]) + 1 for same in takewhile(lambda w: len(set(w)) == 1, words))
    with_files = {(found["stem"], found["time"]) for found, _ in named if found["file"]}
    for found, file in named:
        stem = found["stem"]
        # A receipt alone stands for an attempt with no file, which must not pass for no attempt.
        is_wanted = found["file"] or (stem, found["time"]) not in with_files
        if is_wanted:
            sender = senders.get(stem, Sender(stem[title_length:], is_from_lms=True))
            parts, order = (
                (found["file"] or "the receipt.txt",),
                int(found["time"].replace("-", "")),
            )
            yield sender, replace(file, parts=parts, order=order, attempt=found["time"])


def sheet(roster: Roster, marks: Marks) -> Sheet | None:
    """None unless the roster was downloaded from the Grade Center, with its columns of grades."""
    columns = {h: found for h in roster.headings if (found := _COLUMN.fullmatch(h))}
    if not columns or not all("username" in person.cells for person in roster.people):
        return None
    heading = column_for(marks, {h: found["title"] for h, found in columns.items()})
    points = number_in(columns[heading]["points"] or "") if heading else None
    lines = [(person.cells["username"], score) for person, score in marks.scaled_to(points)]
    return Sheet([("Username", heading or marks.lesson), *lines], makes_a_new_column=not heading)


def _named_by(receipt: File, stem: str) -> Sender | None:
    with suppress(Unreadable):
        found = _FIRST_LINE_OF_A_RECEIPT.match(receipt.read()[:1000].decode(errors="replace"))
        if found and stem.endswith(f"_{found['username']}"):
            return Sender(found["username"], found["name"], is_from_lms=True)
    return None
