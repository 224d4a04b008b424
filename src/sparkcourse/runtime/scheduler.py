"""What Spark's cores are doing at this moment, and how to call that off."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pyspark.sql import SparkSession


class TaskSet(NamedTuple):
    """The tasks of a stage that has not finished."""

    job_tags: str
    running: int
    is_given_up: bool
    """Its job was cancelled or has failed, so nobody wants what its tasks still compute."""


def task_sets(spark: SparkSession) -> list[TaskSet]:
    context: Any = spark.sparkContext._jsc
    return list(_task_sets_in(context.sc().taskScheduler().rootPool()))


def is_waiting_for_a_core(spark: SparkSession, tag: str) -> bool:
    """Whether the jobs with this tag are ready to run, while other jobs hold every core."""
    everyones = task_sets(spark)
    # A pipeline's jobs start on the threads of Spark Connect, which tags them its own way.
    ours = [each for each in everyones if tag in each.job_tags or "SparkConnect" in each.job_tags]
    others_run = any(each.running for each in everyones)
    return bool(ours) and others_run and not any(each.running for each in ours)


def cancel_jobs(spark: SparkSession, tag: str) -> None:
    """Unlike `cancelJobsWithTag`, this returns only when the scheduler has given the jobs up."""
    context: Any = spark.sparkContext._jsc
    jvm: Any = spark._jvm
    cancelled = context.sc().cancelJobsWithTagWithFuture(tag, "it was stopped")
    jvm.scala.concurrent.Await.ready(cancelled, jvm.scala.concurrent.duration.Duration.Inf())


def _task_sets_in(pool: Any) -> Iterator[TaskSet]:
    for member in pool.schedulableQueue().toArray():
        if member.schedulableQueue() is not None:
            yield from _task_sets_in(member)
        else:
            tags = member.taskSet().properties().getProperty("spark.job.tags", "")
            yield TaskSet(tags, member.runningTasks(), member.isZombie())
