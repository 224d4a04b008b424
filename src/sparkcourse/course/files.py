"""Writes a file that someone relies on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """A crash leaves the old file or the new one, never half of either. A link stays a link."""
    with drafted(path, content):
        pass


@contextmanager
def drafted(path: Path, content: str | bytes) -> Iterator[None]:
    """Writes the content beside `path`, and moves it into place unless the block raises."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
