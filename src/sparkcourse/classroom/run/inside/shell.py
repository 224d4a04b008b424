"""IPython without a kernel around it: quicker to start, and it keeps only so much output."""

import io
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from sparkcourse.classroom.run.limits import MOST_CARD_CHARACTERS, MOST_OUTPUTS, MOST_TEXT_PER_CELL


class Outputs:
    """What the running cell has shown. Errors and cards are kept even when text no longer is."""

    def __init__(self) -> None:
        self.kept: list[dict[str, str]] = []
        self.room = MOST_TEXT_PER_CELL

    def add(self, kind: str, text: str, html: str = "") -> None:
        if kind == "error" or 0 < len(html) <= MOST_CARD_CHARACTERS:
            text = text[:MOST_TEXT_PER_CELL]
        elif self.room > 0 and text:
            if len(text) >= self.room:
                text = text[: self.room] + "\n... the rest is left out ...\n"
            self.room -= len(text)
            html = ""
        else:
            return
        if kind == "stream" and self.kept and self.kept[-1]["kind"] == "stream":
            self.kept[-1]["text"] += text
        elif len(self.kept) < MOST_OUTPUTS:
            self.kept.append({"kind": kind, "text": text, "html": html})

    def add_bundle(self, kind: str, data: dict[str, Any]) -> None:
        self.add(kind, str(data.get("text/plain", "")), str(data.get("text/html", "")))

    def take(self) -> list[dict[str, str]]:
        kept, self.kept, self.room = self.kept, [], MOST_TEXT_PER_CELL
        return kept


outputs = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        outputs.add("stream", text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, update: bool = False, **__: Any) -> None:
        if not update:
            outputs.add_bundle("display", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        outputs.add_bundle("result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Shell(InteractiveShell):
    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        outputs.add("error", "\n".join(stb))

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this."""

    def ask_exit(self) -> None:
        """`exit()` would end a kernel, and every later answer with it."""


def new_shell() -> InteractiveShell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"  # a traceback would show hidden tests
    config.InteractiveShell.colors = "nocolor"
    return _Shell.instance(
        config=config, display_pub_class=_Publisher, displayhook_class=_ResultHook
    )
