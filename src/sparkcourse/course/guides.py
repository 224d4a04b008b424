"""Copies of the learner's docs in the workspace, where JupyterLab can open them offline."""

import hashlib
from pathlib import Path

from sparkcourse.course.content import content_root
from sparkcourse.course.files import write_whole
from sparkcourse.course.places import given_guides_dir, guides_dir


def give_guides(workspace: Path) -> None:
    """All of the docs, so that their links work. A page that the learner has changed is kept."""
    docs = content_root() / "docs"
    for page in sorted(file for file in docs.rglob("*") if file.is_file()):
        copy, current = guides_dir(workspace) / page.relative_to(docs), page.read_bytes()
        theirs = copy.read_bytes() if copy.exists() else None
        if theirs is None or (theirs != current and _receipt(workspace, theirs).exists()):
            write_whole(_receipt(workspace, current), "")
            write_whole(copy, current)


def _receipt(workspace: Path, page: bytes) -> Path:
    """An empty file, whose name says that the course once gave a page with exactly this text."""
    return given_guides_dir(workspace) / hashlib.sha256(page).hexdigest()[:16]
