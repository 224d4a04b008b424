"""Work that goes on in the JVM after it was cancelled.

Cancelling only asks a task to stop. Generated code in a tight loop, such as a nested loop join,
never looks whether it was asked, and neither does a regular expression in the query planner.
"""

import time
from collections.abc import Callable
from typing import Any

from pyspark.sql import SparkSession

from sparkcourse.runtime.scheduler import cancel_jobs, task_sets
from sparkcourse.runtime.session import replace_session

SECONDS_TO_STOP = 10

_abandoned: list[tuple[Any, str]] = []


def driver_thread(spark: SparkSession) -> Any:
    """The JVM's thread that serves this Python thread. An interrupt leaves it behind."""
    jvm: Any = spark._jvm
    return getattr(jvm, "java.lang.Thread").currentThread()


def abandon(thread: Any, tag: str) -> None:
    """Note a driver thread, and the tag of its jobs, as work that `end_leftovers` must end."""
    _abandoned.append((thread, tag))


def end_leftovers(spark: SparkSession, report: Callable[[str], None]) -> bool:
    """Wait for cancelled work to end, or else replace Spark. Returns whether it was replaced."""
    began = time.monotonic()
    while _has_leftovers(spark):
        waited = time.monotonic() - began
        if waited > SECONDS_TO_STOP:
            report("The work does not stop, so a new Spark is starting ...")
            _abandoned.clear()
            replace_session(spark)
            return True
        if waited > SECONDS_TO_STOP / 2:
            report("Waiting for Spark to stop the work ...")
        time.sleep(0.1)
    _abandoned.clear()
    return False


def _has_leftovers(spark: SparkSession) -> bool:
    current = driver_thread(spark) if _abandoned else None
    is_planning = any(
        thread.getState().name() == "RUNNABLE" and not thread.equals(current)
        for thread, _ in _abandoned
    )
    # Again each time, because a thread that was still planning goes on to start its jobs.
    for _, tag in _abandoned:
        cancel_jobs(spark, tag)
    return is_planning or any(each.is_given_up and each.running for each in task_sets(spark))
