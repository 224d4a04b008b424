"""What the grade sheets of every LMS have in common."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sparkcourse.classroom.intake.roster import Person, letters
from sparkcourse.classroom.intake.sender import Sender


@dataclass(frozen=True)
class Marks:
    """One lesson's final scores. An import clears a grade whose cell is blank, so none is."""

    lesson: str
    most: float
    scores: Sequence[tuple[Person, float]]
    credited: Sequence[tuple[Sender, Person]]
    """Who sent each piece of work, and whom it is credited to."""
    title: str | None = None
    """The assignment's title in the LMS, if the instructor has given it."""

    def scaled_to(self, points: float | None) -> list[tuple[Person, float]]:
        factor = points / self.most if points is not None and self.most else 1
        return [(person, score * factor) for person, score in self.scores]


@dataclass(frozen=True)
class Sheet:
    lines: Sequence[Sequence[str | float]]
    makes_a_new_column: bool = False


def column_for(marks: Marks, titles: Mapping[str, str]) -> str | None:
    """The heading whose title names the lesson, if just one does.

    A guess could write over another assignment's grades, so a title that merely mentions the
    topic, or the number, is not enough.
    """
    number, _, topic = marks.lesson.partition("_")
    names = {marks.lesson}
    if number.isdigit():
        numbers = (number, str(int(number)))
        names |= {f"{word}{n}{topic}" for word in ("", "lesson") for n in numbers}
        names |= {topic, *(f"lesson{n}" for n in numbers)}
    wanted = set(map(letters, [marks.title] if marks.title else names))
    found = [h for h, title in titles.items() if wanted & {letters(title), letters(h)}]
    return found[0] if len(found) == 1 else None


def number_in(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d{1,2})?", text) else None
