"""`sparkcourse lab` as a server on a free port of the loopback address."""

import socket
import threading
import time
from contextlib import contextmanager


@contextmanager
def serving(start):
    """`start` takes JupyterLab's options and returns its process. Yields the server's address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = start("--no-browser", f"--port={port}")
    try:
        assert any("is running at" in line for line in server.stdout)
        # The server would stop at its next line of log if nobody emptied the pipe.
        threading.Thread(target=server.stdout.read, daemon=True).start()
        wait_until_listening(server, port)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def wait_until_listening(server, port):
    """Jupyter announces its address before it listens there."""
    while not _listens(port):
        assert server.poll() is None, "the server has stopped"
        time.sleep(0.1)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
