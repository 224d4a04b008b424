"""The record of a learner's checks: a line of JSON for each, in the workspace.

Lines are only ever appended, each in one write. So two kernels need no lock, and damage costs
only the lines that it touches.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from sparkcourse.course.places import journal_file

FORMAT = 1


class Event(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    RESET = "reset"


@dataclass(frozen=True)
class Entry:
    exercise: str
    event: Event
    attempt: str = ""
    """A digest of the answer's code, since running one wrong answer twice is one mistake.

    For a reset, it is a random name, which the blank notebook carries too.
    """
    diagnosis: str = ""


@dataclass(frozen=True)
class Journal:
    entries: tuple[Entry, ...] = ()
    problem: str = ""
    """A sentence about whatever could not be read."""


def append(workspace: Path, entries: Iterable[Entry]) -> None:
    # The line break comes first, which closes any line that a crash left half written.
    lines = "".join("\n" + json.dumps({"format": FORMAT, **asdict(entry)}) for entry in entries)
    with journal_file(workspace).open("ab") as file:
        file.write(lines.encode())


def read_journal(workspace: Path) -> Journal:
    file = journal_file(workspace)
    try:
        lines = [line for line in file.read_bytes().splitlines() if line.strip()]
    except FileNotFoundError:
        return Journal()
    except OSError as error:
        return Journal(problem=f"{file} cannot be read ({error.strerror}).")
    entries = tuple(filter(None, map(_entry, lines)))
    if len(entries) == len(lines):
        return Journal(entries)
    return Journal(
        entries,
        f"{len(lines) - len(entries):,} of {len(lines):,} lines in {file} are damaged or come from "
        "a newer sparkcourse, and are left out. Run a check again to record it anew.",
    )


def _entry(line: bytes) -> Entry | None:
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {
                "format": 1,
                "exercise": str(exercise),
                "event": str(event),
                "attempt": str(attempt),
                "diagnosis": str(diagnosis),
            }:
                return Entry(exercise, Event(event), attempt, diagnosis)
    return None
