"""Stops code that runs too long, in Python and in the JVM alike."""

import math
import signal
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from sparkcourse.runtime.errors import SparkIsBusy
from sparkcourse.runtime.leftovers import abandon, driver_thread
from sparkcourse.runtime.scheduler import is_waiting_for_a_core, task_sets

MOST_SECONDS_OF_WAITING = 30


class OutOfTime(KeyboardInterrupt):
    """A KeyboardInterrupt, so that `except Exception` lets it by and py4j resets its socket."""


@contextmanager
def time_limit(spark: SparkSession, seconds: float) -> Iterator[str]:
    """Raise OutOfTime after `seconds`. On any early exit, cancel the jobs started inside.

    Time spent waiting for a core does not count, and too much of it raises SparkIsBusy.
    Yields the job tag, for other threads to put on their own jobs. Only the main thread can be
    interrupted: from another, Spark's jobs are still cancelled but a Python loop runs on.
    """
    tag = f"sparkcourse-{uuid.uuid4().hex}"
    context, thread = spark.sparkContext, driver_thread(spark)
    in_main_thread = threading.current_thread() is threading.main_thread()
    finished = threading.Event()
    overrun: BaseException | None = None

    def interrupt(*_: object) -> None:
        if not finished.is_set():
            raise OutOfTime

    def watch() -> None:
        nonlocal overrun
        overrun = _await_overrun(spark, tag, seconds, finished)
        # Again every second, in case the code swallows the first or starts another job.
        must_cancel = not in_main_thread  # an interrupted thread cancels its own jobs
        while not finished.wait(1 if must_cancel else 0):
            # Never just after the signal: py4j answers that by closing sockets, perhaps ours.
            if must_cancel:
                context.cancelJobsWithTag(tag)
            if in_main_thread:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)
            must_cancel = True

    watcher = threading.Thread(target=watch, daemon=True)
    previous = signal.signal(signal.SIGUSR2, interrupt) if in_main_thread else None
    tag_jobs(spark, tag)
    watcher.start()
    try:
        yield tag
    except BaseException as error:
        finished.set()
        context.cancelJobsWithTag(tag)
        if overrun or isinstance(error, KeyboardInterrupt):
            abandon(thread, tag)
        if overrun and isinstance(error, Exception | OutOfTime):
            raise overrun from None
        raise
    finally:
        finished.set()
        watcher.join()
        if in_main_thread:
            signal.signal(signal.SIGUSR2, previous)
        context.removeJobTag(tag)


def require_a_free_core(spark: SparkSession) -> None:
    """Raise SparkIsBusy, where a job with no time limit of its own would wait for ever."""
    if task_sets(spark):
        with time_limit(spark, math.inf):
            spark.range(1, numPartitions=1).collect()


def _await_overrun(
    spark: SparkSession, tag: str, seconds: float, finished: threading.Event
) -> BaseException | None:
    """The error that the jobs with `tag` have earned, or None if they finish in time."""
    began = looked = time.monotonic()
    waited = 0.0
    while not finished.wait(1):
        since, looked = looked, time.monotonic()
        with suppress(Py4JError, OSError):  # the JVM has gone, which the code itself will find
            waited += (looked - since) * is_waiting_for_a_core(spark, tag)
        if waited >= MOST_SECONDS_OF_WAITING:
            return SparkIsBusy(
                "Other work in this notebook holds all of Spark's cores. Stop its streams, which "
                "`spark.streams.active` lists, or restart the kernel. Then try again."
            )
        if looked - began - waited >= seconds:
            return OutOfTime()
    return None


def tag_jobs(spark: SparkSession, tag: str) -> None:
    """Mark the jobs that this thread starts as ones to cancel with `tag`."""
    spark.sparkContext.addJobTag(tag)
    spark.sparkContext.setInterruptOnCancel(True)
