"""The files in a folder or a zip. Nothing is unpacked, so no name decides where a file goes."""

import lzma
import os
import re
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from sparkcourse.classroom.errors import Unreadable
from sparkcourse.classroom.intake.limits import (
    MB,
    MOST_BYTES_FROM_A_STUDENT,
    MOST_BYTES_IN_A_FILE,
    MOST_FILES_IN_AN_ARCHIVE,
)

# RuntimeError is for a password, or a kind of compression that Python lacks.
_BROKEN = (OSError, BadZipFile, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str | None = None
    leaves_archive: bool = False
    on_disk: Path | None = None
    modified: float = 0
    """As the folder or the zip gives it, in seconds since 1970."""
    order: int = 0
    """From an LMS's name for it: a number that is higher for whatever was handed in later."""
    attempt: str = ""
    """Where a download holds several of one student's attempts, which of them this is in."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def may_be_notebook(self) -> bool:
        """Browsers and mail add `.txt` or `.json` to the name."""
        return bool(re.search(r"\.ipynb(\.txt)?$|\.json$", self.name, re.IGNORECASE))

    def read(self) -> bytes:
        if self.refusal:
            raise Unreadable(f"{self.name} {self.refusal}")
        if self.size > MOST_BYTES_IN_A_FILE:
            raise Unreadable(f"{self.name} is larger than {MOST_BYTES_IN_A_FILE // MB} MB")
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)
        except _BROKEN as error:
            raise Unreadable(f"{self.name} cannot be read ({error})") from None


def files_in_folder(root: Path, without: Path | None = None) -> Iterator[File]:
    """A link is listed but never followed, since it could lead to a master."""
    for place, folders, names in os.walk(root):
        links = [name for name in folders if Path(place, name).is_symlink()]
        folders[:] = sorted(n for n in folders if not _is_clutter(n) and Path(place, n) != without)
        for path in (Path(place, name) for name in sorted(names + links) if not _is_clutter(name)):
            status = path.lstat()
            refusal = None if stat.S_ISREG(status.st_mode) else "is a link, not a file"
            # A name that is not UTF-8 could not go into the gradebook.
            parts = tuple(os.fsencode(path.relative_to(root)).decode(errors="replace").split("/"))
            yield File(
                parts,
                status.st_size,
                partial(_open, path),
                refusal,
                on_disk=path,
                modified=status.st_mtime,
            )


def contents_of(place: Path) -> dict[str, bytes]:
    """A submission's files by their paths, without any that may not be read or that do not fit."""
    contents, room = {}, MOST_BYTES_FROM_A_STUDENT
    for file in sorted(
        files_in_folder(place), key=lambda file: (not file.may_be_notebook, file.size)
    ):
        with suppress(Unreadable):
            if file.size <= room:
                contents["/".join(file.parts)] = file.read()
                room -= file.size
    return contents


def files_in_zip(name: str, stream: IO[bytes], most_bytes: int) -> list[File]:
    try:
        archive = ZipFile(stream)
    except _BROKEN as error:
        raise Unreadable(f"{name} is not a zip that can be read ({error})") from None
    members = [member for member in archive.infolist() if member.filename[-1:] not in "/\\"]
    if len(members) > MOST_FILES_IN_AN_ARCHIVE:
        raise Unreadable(f"{name} holds more than {MOST_FILES_IN_AN_ARCHIVE:,} files")
    # One that is too large by itself is never read, and must not cost the others their marks.
    if sum(m.file_size for m in members if m.file_size <= MOST_BYTES_IN_A_FILE) > most_bytes:
        raise Unreadable(f"{name} unpacks to more than {most_bytes // MB:,} MB")
    files = (_member(archive, member) for member in members)
    return [f for f in files if f.leaves_archive or not any(map(_is_clutter, f.parts))]


def _member(archive: ZipFile, member: ZipInfo) -> File:
    path = member.filename.replace("\\", "/")
    parts = tuple(part for part in path.split("/") if part not in ("", ".")) or (".",)
    leaves = ".." in parts or bool(re.match(r"/|[A-Za-z]:/", path))
    refusal = None
    if leaves:
        refusal = "has a path outside its archive"
    elif stat.S_ISLNK(member.external_attr >> 16):
        refusal = "is a link, not a file"
    return File(
        parts,
        member.file_size,
        partial(archive.open, member),
        refusal,
        leaves,
        modified=time.mktime((*member.date_time, 0, 0, -1)),
    )


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER
