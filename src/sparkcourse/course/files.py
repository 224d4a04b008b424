"""Writes a file that someone relies on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boltons.fileutils import atomic_save


def write_whole(path: Path, content: str | bytes) -> None:
    """A crash leaves the old file or the new one, never half of either.

    A link stays a link, and a file keeps its permissions.
    """
    with drafted(path, content):
        pass


@contextmanager
def drafted(path: Path, content: str | bytes) -> Iterator[None]:
    """Writes the content beside `path`, and moves it into place unless the block raises."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_save(path, part_file=f".{path.name}.draft", overwrite_part=True) as draft:
        draft.write(content.encode(errors="replace") if isinstance(content, str) else content)
        # Now, so that nothing slow stands between the block and the move.
        draft.flush()
        os.fsync(draft.fileno())
        yield
