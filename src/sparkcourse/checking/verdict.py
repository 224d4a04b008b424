"""What a check found, as plain data. In every sentence here, `backticks` mark code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from sparkcourse.observe.tables import Table


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not attempted"
    NOT_CHECKED = "not checked"
    """Spark could not run the answer, for a cause that is not in the answer."""


@dataclass(frozen=True)
class TableView:
    """A table to show, with a word beside each row that deserves a look."""

    name: str
    table: Table
    notes: Mapping[int, str] = field(default_factory=dict)
    tone: Literal["note", "good", "bad"] = "note"
    marked_cells: frozenset[tuple[int, int]] = frozenset()
    has_more_rows: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Section:
    """Exhibits stand side by side. Each is a sentence, or a type that `display` can draw."""

    title: str
    exhibits: tuple[object, ...]


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Status
    headline: str
    sections: tuple[Section, ...] = ()
    diagnosis: str | None = None
    """The explanation of the known mistake that the answer matches, if any."""
    mistake: str | None = None
    """That mistake's name."""
    failing_input: Mapping[str, Any] | None = None
    source: str | None = None
    """The address of the official page that settles the matter."""
    out_of_time: bool = False
    """The answer was stopped at its time limit, which a busy machine can cause too."""

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED
