"""The class list, as a spreadsheet or an LMS saves it."""

import csv
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from charset_normalizer import from_bytes

from sparkcourse.classroom.errors import CannotGrade
from sparkcourse.classroom.intake.limits import MB, MOST_BYTES_IN_A_ROSTER
from sparkcourse.classroom.intake.sender import Sender

# Headings without case, spaces or punctuation. The first id that a row has becomes its student_id.
_IDS = (
    *("studentid", "id", "username", "login", "loginid", "sisloginid", "netid", "userid"),
    *("sisuserid", "idnumber", "studentnumber", "studentno", "email", "emailaddress"),
    *("identifier", "lmsuserid"),
)
_FULL_NAMES = ("name", "fullname", "student", "studentname")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_KNOWN = {*_IDS, *_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
_NOT_PEOPLE = {"pointspossible", "studenttest", "teststudent", "total", "totals", "grandtotal"}
_LINES_SEARCHED_FOR_THE_HEADER = 50


@dataclass(frozen=True, eq=False)
class Person:
    id: str
    name: str
    cells: Mapping[str, str]
    """By heading, as `letters` gives it."""

    @property
    def email(self) -> str:
        return _first(self.cells, ("email", "emailaddress"))

    @cached_property
    def lasting_ids(self) -> dict[str, str]:
        """Moodle's identifier is not one of them, because each assignment gives new ones."""
        cells = {**self.cells, "email": self.email, "emailaddress": "", "identifier": ""}
        return {heading: _id_key(cells[heading]) for heading in _IDS if cells.get(heading)}


@dataclass(frozen=True)
class Roster:
    people: Sequence[Person]
    headings: Sequence[str]
    """As the file has them."""
    points_possible: Mapping[str, str]
    """Canvas's row of each assignment's points, by heading as `letters` gives it."""
    text: str
    encoding: str

    @property
    def is_from_canvas(self) -> bool:
        return bool({"sisloginid", "sisuserid"} & set(map(letters, self.headings)))

    def group(self, sender: Sender) -> list[Person]:
        """The members, if the sender is a Moodle group that the roster's `Group` column names."""
        name = letters(sender.name or "") if _is_from_moodle(sender) else None
        return self._index.get(f"group {name}", []) if name else []

    def participant(self, sender: Sender) -> list[Person]:
        """Whom a Moodle worksheet lists under the sender's number, if the name fits too.

        The number alone proves nothing: it may be a group's, or come from another assignment.
        """
        listed = self._index.get(f"participant {sender.lms_number}", [])
        # With anonymous marking, the name is the word for "Participant", as in the identifier.
        # Older versions of Moodle put a group's name and a hyphen before it.
        parts = (sender.name or "").split("-")
        endings = [letters("".join(parts[first:])) for first in range(len(parts))]
        names = {key for e in endings for key in (f"name {e}", f"anonymous {e}{sender.lms_number}")}
        return [person for person in listed if names & set(_keys(person))]

    def named(self, sender: Sender) -> list[Person]:
        """Those whom this roster takes the sender for, whichever assignment it was made for."""
        if _is_from_moodle(sender):
            return self._index.get(f"name {letters(sender.name or '')}", [])
        return self.matches(sender)

    def same_as(self, person: Person) -> Person | None:
        """The entry for someone from an earlier roster, found by an id or else by their name."""
        known = person.lasting_ids
        found = [other for other in self.people if known.items() & other.lasting_ids.items()]
        if not found:
            namesakes = self._index.get(f"name {letters(person.name)}", [])
            found = [other for other in namesakes if not known.keys() & other.lasting_ids.keys()]
        if len(found) > 1:
            found = [other for other in found if other.id == person.id]
        return found[0] if len(found) == 1 else None

    def matches(self, sender: Sender) -> list[Person]:
        """By a number or login if one fits, and only then by name."""
        by_name = self._index.get(f"name {letters(sender.name or sender.id)}", [])
        if _is_from_moodle(sender):
            return self.group(sender) or self.participant(sender) or by_name
        for heading in (*_IDS, "mailbox"):
            found = self._index.get(f"{heading} {_id_key(sender.id)}", [])
            # On a list from elsewhere, Canvas's number may happen to be someone else's id.
            if sender.lms_number and not (self.is_from_canvas and heading == "id"):
                found = [person for person in found if person in by_name or not person.name]
            if found:
                return found
        # Canvas's own list has everyone's number, so one that it lacks is somebody else's.
        has_numbers = self.is_from_canvas and all("id" in person.cells for person in self.people)
        return [] if sender.lms_number and has_numbers else by_name

    @cached_property
    def _index(self) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people:
            for key in set(_keys(person)):
                index[key].append(person)
        return dict(index)


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    if path.stat().st_size > MOST_BYTES_IN_A_ROSTER:
        raise _refusal(path, f"is larger than {MOST_BYTES_IN_A_ROSTER // MB} MB")
    choices = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    # With no threshold, because a short list of accented names looks like noise to it.
    text = from_bytes(path.read_bytes(), cp_isolation=choices, threshold=math.inf).best()
    if text is None:
        raise _refusal(
            path, f"is not text in the encoding {encoding}" if encoding else "is not text"
        )
    try:
        header, rows = _table(str(text), path)
    except csv.Error as error:
        raise _refusal(path, f"is not a CSV file ({error})") from None
    headings = [letters(cell) for cell in header]
    people: dict[str, Person] = {}
    points: Mapping[str, str] = {}
    for line, row in rows:
        cells = {h: _unquoted(cell) for h, cell in zip(headings, row, strict=False) if cell}
        name = _first(cells, _FULL_NAMES) or " ".join(
            filter(None, (_first(cells, _FIRST_NAMES), _first(cells, _LAST_NAMES)))
        )
        id_ = re.sub(r"^(\d+)[.,]0+$", r"\1", _first(cells, _IDS) or name)
        points = cells if letters(name) == "pointspossible" else points
        is_heading = [letters(cell) for cell in row] == headings
        if not letters(id_) or is_heading or {letters(name), letters(id_)} & _NOT_PEOPLE:
            continue
        if any(row[len(headings) :]):
            cure = "put quotes around any name that holds a comma."
            raise CannotGrade(f"Line {line} of {path} has more cells than the header.", cure)
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id_, re.IGNORECASE):
            cure = "format that column as text, and export it again."
            raise CannotGrade(f"Line {line} of {path}: a spreadsheet cut an id to {id_}.", cure)
        earlier = people.setdefault(id_.casefold(), Person(id_, name, cells))
        if letters(earlier.name) != letters(name):
            cause = f"Line {line} of {path} gives {name} the id {id_}, which {earlier.name} has."
            raise CannotGrade(cause, "give each student an id of their own.")
    if not people:
        raise _refusal(path, "lists nobody")
    return Roster(list(people.values()), header, points, str(text), text.encoding)


def _table(text: str, path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the row, under any separator, with the most headings that we know."""

    def rows(separator: str) -> Iterator[tuple[int, list[str]]]:
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return ((reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader)

    known, _, separator, header_line, header = max(
        (
            (len(_KNOWN & set(map(letters, row))), (-line, len(row)), separator, line, row)
            for separator in ",;\t|"
            for _, (line, row) in zip(
                range(_LINES_SEARCHED_FOR_THE_HEADER), rows(separator), strict=False
            )
        ),
        default=(0, (0, 0), ",", 0, []),
    )
    if not known:
        raise _refusal(path, "has no column headed student_id, ID, username, email or name")
    headings = [letters(cell) for cell in header]
    if twice := [
        cell for cell in header if letters(cell) in _KNOWN and headings.count(letters(cell)) > 1
    ]:
        raise _refusal(path, f"has two columns headed {twice[0]}")
    return header, [(line, row) for line, row in rows(separator) if line > header_line]


def _is_from_moodle(sender: Sender) -> bool:
    return sender.lms_number not in (None, sender.id)


def _keys(person: Person) -> Iterator[str]:
    yield from (f"{h} {_id_key(person.cells[h])}" for h in _IDS if h in person.cells)
    if person.email:
        yield f"mailbox {_id_key(person.email.partition('@')[0])}"
    if number := re.search(r"\d+$", person.cells.get("identifier", "")):
        yield f"participant {number[0]}"
        yield f"anonymous {letters(person.cells['identifier'])}"
    if group := letters(person.cells.get("group", "")):
        yield f"group {group}"
    # Canvas runs the last name into the first, and nothing says where one ends.
    words = [word for word in map(letters, re.split(r"[\s,]+", person.name)) if word]
    yield from (f"name {''.join(words[i:] + words[:i])}" for i in range(len(words)))


def _first(cells: Mapping[str, str], headings: Sequence[str]) -> str:
    return next((cells[heading] for heading in headings if cells.get(heading)), "")


def _unquoted(cell: str) -> str:
    """Undoes the two ways to make a spreadsheet keep leading zeros."""
    return re.sub(r'^="(.*)"$|^\'(\d+)$', lambda found: found[1] or found[2] or "", cell)


def _id_key(id_: str) -> str:
    """A spreadsheet drops leading zeros, and may add decimals."""
    number = re.fullmatch(r"0*(\d+)([.,]0+)?", id_)
    return number[1] if number else unicodedata.normalize("NFC", id_).casefold()


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _refusal(path: Path, what: str) -> CannotGrade:
    cure = "save it as CSV UTF-8, with a header row such as `student_id,name,email`."
    return CannotGrade(f"The roster {path} {what}.", cure)
