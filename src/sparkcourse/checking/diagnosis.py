"""Names a mistake only when the evidence leaves one: a wrong name is worse than none."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sparkcourse.checking.exercise import Mistake
from sparkcourse.runtime.errors import SparkIsBusy

Situation = TypeVar("Situation")


def diagnose(
    mistakes: Sequence[Mistake],
    agrees: Callable[[Mistake, Situation], bool],
    required: Sequence[Situation],
    tie_breakers: Sequence[Situation] = (),
) -> Mistake | None:
    """The one mistake that behaves as the answer does in every `required` situation."""
    suspects = list(mistakes)
    try:
        for situation in required:
            suspects = [mistake for mistake in suspects if agrees(mistake, situation)]
        for situation in tie_breakers:
            if len(suspects) > 1:
                suspects = [mistake for mistake in suspects if agrees(mistake, situation)]
    except SparkIsBusy:  # the answer has failed already, and only its cause goes unnamed
        return None
    return suspects[0] if len(suspects) == 1 else None
