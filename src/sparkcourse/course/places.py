"""What a workspace keeps beside its lessons, and where."""

import os
from pathlib import Path


def state_dir(workspace: Path) -> Path:
    return workspace / ".sparkcourse"


def journal_file(workspace: Path) -> Path:
    return state_dir(workspace) / "progress.jsonl"


def given_editions_dir(workspace: Path) -> Path:
    return state_dir(workspace) / "editions"


def assigned_editions_dir(workspace: Path) -> Path:
    """The editions that an instructor released, which take the place of the course's own."""
    return state_dir(workspace) / "assigned"


def given_guides_dir(workspace: Path) -> Path:
    return state_dir(workspace) / "guides"


def backups_dir(workspace: Path) -> Path:
    """Not hidden, so that JupyterLab can open what is in it."""
    return workspace / "backups"


def guides_dir(workspace: Path) -> Path:
    return workspace / "guides"


def layouts_dir(workspace: Path) -> Path:
    """Where JupyterLab remembers which tabs are open."""
    return state_dir(workspace) / "layouts"


def workspace_around(folder: Path) -> Path | None:
    """The way up from `folder` to the nearest workspace that holds it, such as `../..`."""
    ways = (Path(*[".."] * depth) for depth in range(len(folder.resolve().parts)))
    return next((way for way in ways if os.path.isdir(state_dir(folder / way))), None)  # noqa: PTH112
