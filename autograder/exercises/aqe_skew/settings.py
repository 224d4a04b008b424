"""Exercises whose answer is a dict of settings."""

from pyspark.sql import functions as F

from sparkcourse.checking import (
    SettingsExercise,
    Workload,
    ends_in_tasks,
    halves_largest_task,
    splits_skew,
)

from .._traffic import PAGES, generate_events, one_of, uniform
from ._workloads import SHUFFLE_JOIN, left_join, skewed_traffic

AQE = "spark.sql.adaptive.enabled"
ADVISORY = "spark.sql.adaptive.advisoryPartitionSizeInBytes"
COALESCE = "spark.sql.adaptive.coalescePartitions.enabled"
LEAST_SIZE = "spark.sql.adaptive.coalescePartitions.minPartitionSize"
PARALLELISM_FIRST = "spark.sql.adaptive.coalescePartitions.parallelismFirst"
SKEW_JOIN = "spark.sql.adaptive.skewJoin.enabled"
FACTOR = "spark.sql.adaptive.skewJoin.skewedPartitionFactor"
THRESHOLD = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes"
FORCE = "spark.sql.adaptive.forceOptimizeSkewedJoin"


def even_traffic(spark, rng):
    events = generate_events(
        spark,
        200_000,
        2,
        user_id=uniform(rng) * 1_000_000,
        page=one_of(PAGES, uniform(rng) * len(PAGES)),
        amount=F.round(uniform(rng) * 100, 2),
    )
    return {"events": events}


coalescing = SettingsExercise(
    "coalescing_settings",
    query=lambda events: events.repartition("user_id"),
    workload=Workload(
        "a shuffle into 40 partitions",
        even_traffic,
        [ends_in_tasks(3, 4)],
        {"spark.sql.shuffle.partitions": "40", PARALLELISM_FIRST: "false"},
    ),
    may_set=[ADVISORY, LEAST_SIZE, PARALLELISM_FIRST, COALESCE, AQE],
    hints=[
        "AQE merges neighbouring partitions until one more would pass a target size. Which setting "
        "is that target?",
        "Divide the shuffle's size by the tasks that you want, and write the result with its unit.",
    ],
    why="AQE fills each task up to the advisory size, so the number of tasks follows the data. The "
    "same setting would give thirty tasks for ten times the rows.",
    otherwise='Any size near it, such as `"1800k"`, or a plain number of bytes.',
)


@coalescing.mistake(
    "The target size is still too large, so AQE merges too much. It is 64 MB unless you set it.",
    shows="too few tasks",
)
def only_switches_coalescing_on():
    return {AQE: "true", COALESCE: "true"}


@coalescing.mistake(
    "The target size is too small, so AQE stops at its least size, 1 MB unless you set it. A size "
    "with no unit is in bytes.",
    shows="too many tasks",
)
def leaves_off_the_unit():
    return {ADVISORY: 2}


@coalescing.mistake(
    "Nothing was merged, so each partition is a task. Leave coalescing on, and give it a target.",
    shows="uncoalesced",
)
def switches_coalescing_off():
    return {COALESCE: "false"}


splitting = SettingsExercise(
    "skew_split_settings",
    query=left_join,
    workload=Workload(
        "8,000 events, half from one user",
        skewed_traffic(4_000),
        [splits_skew, halves_largest_task],
        SHUFFLE_JOIN,
    ),
    may_set=[THRESHOLD, FACTOR, ADVISORY, SKEW_JOIN, FORCE, AQE],
    hints=[
        "Two settings decide whether a partition is skewed, and a third how large its pieces are. "
        "Which of the defaults are far too large for kilobytes?",
        "Put the threshold between the median and the largest partition, and make the advisory "
        "size a quarter of the largest or less.",
    ],
    why="The hot partition already passes the factor. Once it is over the threshold as well it "
    "counts as skewed, and the advisory size says how small to cut it.",
    otherwise="Any threshold under the hot partition's size. Pieces are never made smaller than "
    "the average ordinary partition, so a tiny advisory size does no harm here.",
)


@splitting.mistake(
    "Skew handling is on by default, but a partition must pass both tests, and lowering the factor "
    "does nothing for the threshold.",
    shows="threshold",
)
def never_reaches_the_threshold():
    return {SKEW_JOIN: "true", FACTOR: 2, ADVISORY: "16k"}


@splitting.mistake(
    "The advisory size is what AQE cuts a skewed partition down to. Lower it too.",
    shows="piece size",
)
def lowers_only_the_threshold():
    return {THRESHOLD: "32k"}


@splitting.mistake(
    "A higher factor makes the test harder to pass. The default, 5, suits this data.",
    shows="factor",
)
def raises_the_factor():
    return {THRESHOLD: "32k", ADVISORY: "16k", FACTOR: 50}


@splitting.mistake(
    "The partition is split, but into pieces that are too large. Lower the advisory size.",
    shows="still skewed",
)
def cuts_large_pieces():
    return {THRESHOLD: "32k", ADVISORY: "75k"}


@splitting.mistake(
    "Splitting needs both AQE and its skew handling, and both are on unless you switch them off.",
    shows="switched off",
)
def switches_skew_handling_off():
    return {THRESHOLD: "32k", ADVISORY: "16k", SKEW_JOIN: False}
