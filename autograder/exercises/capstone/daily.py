"""A daily summary that takes corrections, in any order."""

from collections import namedtuple
from datetime import date, timedelta
from itertools import count

from pyspark.sql import Window
from pyspark.sql import functions as F

from sparkcourse.checking import Batch, Event, LoadExercise, Target

from .._loads import merge
from ._flights import ORIGINS, grouped

Flight = namedtuple("Flight", "flight_date origin revision flight_id dep_delay")


def corrections_out_of_order(rng):
    day = date(2013, 1, 1) + timedelta(days=rng.randrange(360))
    next_day = day + timedelta(days=1)
    here, there, elsewhere = rng.sample(ORIGINS, 3)
    early, late = -rng.randrange(1, 10), rng.randrange(16, 200)
    first_ids = count(rng.randrange(1, 50), 10)
    ids = {(d, origin): next(first_ids) for d in (day, next_day) for origin in ORIGINS}

    def delivery(flight_date, origin, revision, *delays):
        numbered = enumerate(delays, ids[flight_date, origin])
        return [(flight_date, origin, revision, id_, delay) for id_, delay in numbered]

    first = [
        *delivery(day, here, 1, 14, 15, None, late),
        *delivery(day, there, 1, None, None),
        *delivery(day, there, 3, late),
        *delivery(next_day, here, 2, early, early),
    ]
    second = [
        *delivery(day, here, 2, 14, early, late),
        *delivery(day, elsewhere, 1, None),
        *delivery(next_day, there, 4, 0),
    ]
    return [
        Event("the first batch", rows=rng.sample(first, len(first))),
        Event("the corrections", rows=second),
        Event("the late batch", rows=[*delivery(day, there, 2, early, None), *second]),
    ]


def totals_of_highest_revisions(events):
    flights = {Flight(*row) for event in events for row in event.rows}

    def totals(own):
        revision = max(f.revision for f in own)
        delays = [f.dep_delay for f in own if f.revision == revision]
        return revision, len(delays), delays.count(None), sum((d or 0) >= 15 for d in delays)

    days = grouped(flights, lambda f: (f.flight_date, f.origin))
    return [(*key, *totals(own)) for key, own in days.items()]


daily = LoadExercise(
    "load_daily_totals",
    inputs={
        "deliveries": Batch(
            "flight_date date, origin string, revision int, flight_id long, dep_delay int"
        ),
        "target": Target(
            "flight_date date, origin string, revision int, flights long, cancelled long, late long"
        ),
    },
    script=corrections_out_of_order,
    expected=totals_of_highest_revisions,
    hints=[
        "First bring the batch to the target's grain: count each delivery, then keep the highest "
        "revision of each day and airport.",
        "MERGE on both parts of the key. A delivery is complete, so its counts replace the old "
        "ones, but only if its revision is higher.",
    ],
    why="Each row is made from one whole delivery, and the highest revision is the same in any "
    "order and with any repeats. Nothing is added to an old count, so nothing can count twice.",
    otherwise="Keep the flights of each highest revision first, with a window or a semi join, and "
    "count afterwards.",
)

KEY = ["flight_date", "origin"]
SAME_DAY_AND_AIRPORT = "t.flight_date = s.flight_date AND t.origin = s.origin"
IF_HIGHER = "WHEN MATCHED AND s.revision > t.revision THEN UPDATE SET"
ADD = "WHEN NOT MATCHED THEN INSERT *"
COUNTS = [
    "count(*) AS flights",
    "count_if(dep_delay IS NULL) AS cancelled",
    "count_if(dep_delay >= 15) AS late",
]


def totals(deliveries, counts=COUNTS):
    return deliveries.groupBy(*KEY, "revision").agg(*map(F.expr, counts))


def highest(deliveries, counts=COUNTS):
    top = F.max("revision").over(Window.partitionBy(*KEY))
    return totals(deliveries, counts).withColumn("top", top).filter("revision = top")


@daily.mistake(
    "Every revision in the batch is merged, so a new day with two of them gets two rows. Keep "
    "only the highest first."
)
def merges_every_revision(deliveries, target):
    merge(totals(deliveries), target, SAME_DAY_AND_AIRPORT, f"{IF_HIGHER} * {ADD}")


@daily.mistake(
    "The flights of two revisions are counted together. A higher revision replaces a lower one, "
    "inside a batch too."
)
def counts_revisions_together(deliveries, target):
    mixed = deliveries.groupBy(*KEY).agg(F.max("revision").alias("revision"), *map(F.expr, COUNTS))
    merge(mixed, target, SAME_DAY_AND_AIRPORT, f"{IF_HIGHER} * {ADD}")


@daily.mistake("A flight with a `dep_delay` of exactly 15 is late too.")
def excludes_fifteen_minutes(deliveries, target):
    counts = [text.replace(">=", ">") for text in COUNTS]
    merge(highest(deliveries, counts), target, SAME_DAY_AND_AIRPORT, f"{IF_HIGHER} * {ADD}")


@daily.mistake(
    "A correction is added to the old counts, as new rows were in lesson 04. It holds the whole "
    "day again, so it must replace them.",
    at="the corrections",
)
def adds_the_correction(deliveries, target):
    sums = ", ".join(f"{c} = t.{c} + s.{c}" for c in ("flights", "cancelled", "late"))
    clauses = f"{IF_HIGHER} revision = s.revision, {sums} {ADD}"
    merge(highest(deliveries), target, SAME_DAY_AND_AIRPORT, clauses)


@daily.mistake(
    "The delivery that arrives last wins. Update only when its revision is higher.",
    at="the late batch",
)
def goes_by_arrival(deliveries, target):
    clauses = f"WHEN MATCHED THEN UPDATE SET * {ADD}"
    merge(highest(deliveries), target, SAME_DAY_AND_AIRPORT, clauses)
