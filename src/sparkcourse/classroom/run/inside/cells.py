"""Runs one cell at a time, and reports what the real `check` decided in it."""

import re
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from pyspark import cloudpickle
from pyspark.sql import SparkSession

import sparkcourse
from sparkcourse.checking.verdict import Verdict
from sparkcourse.classroom.run.inside.guards import Snapshot, guard_secrets
from sparkcourse.classroom.run.inside.shell import Stream, new_shell, outputs
from sparkcourse.classroom.run.roles import Role
from sparkcourse.notebook import exercises
from sparkcourse.runtime.session import times_replaced

_OUR_CHECK = "_the_course_check"


class CellRunner:
    def __init__(self) -> None:
        self.shell = new_shell()
        self.check = sparkcourse.check = exercises.check
        self.role = Role.SETUP
        self.snapshot: Snapshot | None = None
        self.spark: Any = None
        self.flags: list[str] = []
        self.verdicts: list[Verdict] = []
        exercises.verdict_listeners.append(self.verdicts.append)
        exercises.solution_listeners.append(self._asked_for_solution)
        sys.stdout = sys.stderr = Stream()

    def run(self, source: str, role: Role, seconds: float) -> dict[str, Any]:
        if role is not Role.SETUP and self.snapshot is None:
            self._seal()
        self.role = role
        self.flags.clear()
        self.verdicts.clear()
        if role is Role.TEST:
            _send_own_modules_to_workers()
            # Under a name of its own, since a helper of the student's may be called `check`.
            self.shell.user_ns[_OUR_CHECK] = self.check
            source = re.sub(r"(?m)^(\s*)check\(", rf"\1{_OUR_CHECK}(", source)
        check_before = self.shell.user_ns.get("check")
        succeeded, timed_out = self._execute(source, seconds)
        check_after = self.shell.user_ns.get("check")
        if callable(check_after) and check_after not in (check_before, self.check):
            self.flags.append("rebinds `check`")
        if self.snapshot:
            self.flags += [f"changes the checker's `{name}`" for name in self.snapshot.restore()]
        return {
            "outputs": outputs.take(),
            "succeeded": succeeded,
            "timed_out": timed_out,
            "flags": self.flags,
            "verdicts": [[v.exercise, v.status, v.mistake, v.diagnosis] for v in self.verdicts],
            "spark_lives": self._spark_lives(),
            "answer_timed_out": any(verdict.out_of_time for verdict in self.verdicts),
        }

    def _execute(self, source: str, seconds: float) -> tuple[bool, bool]:
        timed_out = threading.Event()

        def interrupt() -> None:
            timed_out.set()
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

        timer = threading.Timer(seconds, interrupt)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer.start()
        succeeded = self.shell.run_cell(source, store_history=True).success
        timer.cancel()
        signal.signal(signal.SIGINT, lambda *_: None)
        return succeeded, timed_out.is_set()

    def _seal(self) -> None:
        """After the set-up cell, so that whatever it imported is watched too."""
        exercises.known_exercises()
        sys.path.append(str(Path.cwd()))  # last, so that a stray file shadows nothing
        guard_secrets(self.shell.user_ns, self.flags.append)
        self.snapshot = Snapshot()

    def _asked_for_solution(self) -> None:
        """In a cell of the learner's own, that is only what the cards suggest."""
        if self.role in (Role.ANSWER, Role.TEST):
            self.flags.append("calls `solution`")

    def _spark_lives(self) -> bool:
        if times_replaced():  # the views and tables of the student's earlier cells went with it
            return False
        if isinstance(self.shell.user_ns.get("spark"), SparkSession):
            self.spark = self.shell.user_ns["spark"]
        try:
            return self.spark is None or self.spark.sparkContext.defaultParallelism > 0
        except Exception:  # a stopped session and a dead JVM fail in many ways
            return False


def _send_own_modules_to_workers() -> None:
    """A UDF may come from the student's own file, which Spark's workers cannot import."""
    for file in Path.cwd().glob("*.py"):
        module = sys.modules.get(file.stem)
        if module and getattr(module, "__file__", None) == str(file):
            cloudpickle.register_pickle_by_value(module)
