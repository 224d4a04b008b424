"""Where the notebook is. A cell may change the current folder, so we ask where the kernel began."""

from pathlib import Path

from IPython.core.getipython import get_ipython

from sparkcourse.course.places import workspace_around


def notebook_folder() -> Path:
    shell = get_ipython()
    return Path(shell.starting_dir) if shell else Path.cwd()


def way_to_workspace() -> Path | None:
    """Relative to the notebook, as a link needs it."""
    return workspace_around(notebook_folder())


def own_workspace() -> Path | None:
    way = way_to_workspace()
    return way and notebook_folder() / way
