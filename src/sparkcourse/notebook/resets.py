"""After a reset, a kernel that is still running must not go on holding the old answers."""

from pathlib import Path

from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

from sparkcourse.course.journal import Entry, Event, read_journal


class ResetWatch:
    def __init__(self, shell: InteractiveShell, workspace: Path) -> None:
        self._shell, self._workspace = shell, workspace
        self._seen = self._resets()

    def forget_old_answers(self, _info: ExecutionInfo) -> None:
        resets = self._resets()
        for entry in resets - self._seen:
            self._shell.user_ns.pop(entry.exercise, None)
        self._seen = resets

    def _resets(self) -> set[Entry]:
        entries = read_journal(self._workspace).entries
        return {entry for entry in entries if entry.event is Event.RESET}
