"""Asks the user's running Jupyter servers whether a notebook is open in one of them."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

SECONDS_TO_ANSWER = 10

_State = tuple[list[Any], datetime, list[Any]]
"""A server's sessions, the time that it started, and its saved layouts of tabs."""


class NotebookInUse(RuntimeError):
    """The message says why, and what to do, in words that can follow the file's name."""


def require_closed(notebook: Path) -> None:
    """An open editor may hold work that is not on disk yet, which no backup would have."""
    from jupyter_server.serverapp import list_running_servers  # takes a second to import

    for server in list_running_servers():
        try:
            is_open = _is_open_in(server, notebook)
        except (OSError, ValueError) as error:
            if isinstance(error, URLError) and isinstance(error.reason, ConnectionRefusedError):
                continue  # it was killed, and left its file behind
            raise NotebookInUse(
                f"may be open in the Jupyter server at {server['url']}, which does not say "
                f"({error}). Save your work there, stop that server, and try again"
            ) from None
        if is_open:
            raise NotebookInUse(
                "is open in JupyterLab. Save it and close its tab, or stop JupyterLab, "
                "and try again"
            )


def _is_open_in(server: dict[str, Any], notebook: Path) -> bool:
    root = Path(server["root_dir"])

    def is_the_notebook(path: str) -> bool:
        return (root / path).resolve() == notebook.resolve()

    # Only the folder is resolved, because the notebook itself may be a link to somewhere else.
    if not any(p.is_relative_to(root.resolve()) for p in (notebook.resolve(), _placed(notebook))):
        return False
    sessions, started, layouts = _own_state() if server["pid"] == os.getpid() else _state_of(server)
    kernels = [session["kernel"] for session in sessions if is_the_notebook(session["path"])]
    if any(each["connections"] or each["execution_state"] == "starting" for each in kernels):
        return True
    # A tab that has lost its connection, or its kernel, is known only from the saved layout.
    return any(
        is_the_notebook(tab.partition(":")[2])
        for layout in layouts
        if datetime.fromisoformat(layout["metadata"]["last_modified"]) >= started
        for tab in layout["data"]
    )


def _state_of(server: dict[str, Any]) -> _State:
    return (
        _ask(server, "api/sessions"),
        datetime.fromisoformat(_ask(server, "api/status")["started"]),
        _ask(server, "lab/api/workspaces")["workspaces"]["values"],
    )


def _own_state() -> _State:
    """nbgrader's Fetch button runs inside the server, which cannot answer while it asks."""
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.commands import get_workspaces_dir
    from jupyterlab_server.workspaces_handler import WorkspacesManager

    server: Any = ServerApp.instance()
    kernels = {kernel["id"]: kernel for kernel in server.kernel_manager.list_kernels()}
    rows = server.session_manager.cursor.execute("SELECT path, kernel_id FROM session").fetchall()
    sessions = [{"path": path, "kernel": kernels[id_]} for path, id_ in rows if id_ in kernels]
    layouts = WorkspacesManager(get_workspaces_dir()).list_workspaces()
    return sessions, server.web_app.settings["started"], layouts


def _placed(notebook: Path) -> Path:
    return notebook.parent.resolve() / notebook.name


def _ask(server: dict[str, Any], path: str) -> Any:
    request = Request(server["url"] + path, headers={"Authorization": f"token {server['token']}"})
    # The server is on this machine, and a proxy must not be handed its token.
    with build_opener(ProxyHandler({})).open(request, timeout=SECONDS_TO_ANSWER) as reply:
        return json.load(reply)
