"""Who a download says that a file is from."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sender:
    id: str
    name: str | None = None
    lms_number: str | None = None
    is_from_lms: bool = field(default=False, compare=False)
    """An LMS's download is of one assignment, whatever its files are called."""
