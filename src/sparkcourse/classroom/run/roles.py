"""What a cell is to grading."""

from enum import StrEnum


class Role(StrEnum):
    SETUP = "set-up"
    TEACHING = "teaching"
    READ_ONLY = "read-only"
    OWN = "own"
    ANSWER = "answer"
    TEST = "test"

    @property
    def is_students(self) -> bool:
        return self in (Role.OWN, Role.ANSWER)
