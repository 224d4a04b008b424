"""Estimates of how many different users there are."""

from pyspark.sql import Window
from pyspark.sql import functions as F

from sparkcourse.checking import Accuracy, EstimateExercise

from .._traffic import EVENTS
from ._workloads import CROWDS, RETURNING_VISITORS


def distinct_users(events):
    users = {e.page: set() for e in events}
    for e in events:
        users[e.page].add(e.user_id)
    return [(page, len(seen - {None})) for page, seen in users.items()]


visitors = EstimateExercise(
    "visitors_per_page",
    inputs={"events": EVENTS},
    returns="page string, visitors long",
    accuracy=Accuracy(["visitors"], 0.05),
    workload=CROWDS,
    expected=distinct_users,
    hints=[
        "`rsd` is the typical error, not the largest. For all 13 pages to land within 5%, how much "
        "smaller than 5% should the typical error be?",
        "Give `approx_count_distinct` a second argument, about a third of the bound.",
    ],
    why="With `rsd=0.02` a 5% miss is two and a half standard deviations or more, which is rare. "
    "Each task sends one sketch for each page, of a size that does not depend on the users.",
    otherwise="`hll_sketch_estimate(hll_sketch_agg(user_id))`, whose default size is about as "
    "accurate; or a theta sketch, which can also be intersected.",
)


def per_page(events, count):
    return events.groupBy("page").agg(count.alias("visitors"))


@visitors.mistake(
    "An exact distinct count has to shuffle every different value, to find the repeats.",
    shows="distinct",
)
def counts_exactly(events):
    return per_page(events, F.count_distinct("user_id"))


@visitors.mistake(
    "That is an exact count in disguise: `distinct`, `dropDuplicates` and grouping by the user all "
    "shuffle every different value. Give the raw rows to a sketch.",
    shows="row per value",
)
def deduplicates_first(events):
    return per_page(events.select("page", "user_id").distinct(), F.count("user_id"))


@visitors.mistake(
    "The size of a set is an exact count in disguise, and one task must hold a page's whole set.",
    shows="keeps values",
)
def measures_a_set(events):
    return per_page(events, F.size(F.collect_set("user_id")))


@visitors.mistake(
    "Sorting the rows, as a window does, costs more than the exact count. A sketch needs no order.",
    shows="sort",
)
def numbers_the_visits(events):
    nth_visit = F.row_number().over(Window.partitionBy("page", "user_id").orderBy("event_id"))
    return per_page(events.withColumn("nth", nth_visit).where("nth = 1"), F.count("user_id"))


@visitors.mistake(
    "The default `rsd` of 5% is a standard deviation, so about a third of the estimates can be "
    "further off than that. Ask for a smaller one."
)
def trusts_the_default(events):
    return per_page(events, F.approx_count_distinct("user_id"))


@visitors.mistake("A page whose visitors are all signed out is missing. It should score 0.")
def drops_the_signed_out_page(events):
    return per_page(events.where("user_id IS NOT NULL"), F.approx_count_distinct("user_id", 0.02))


def distinct_users_between(visits, first_day, last_day):
    return distinct_users([visit for visit in visits if first_day <= visit.day <= last_day])


between = EstimateExercise(
    "visitors_between",
    inputs={
        "daily": "page string, day int, visitors long, sketch binary",
        "first_day": int,
        "last_day": int,
    },
    returns="page string, visitors long",
    accuracy=Accuracy(["visitors"], 0.05),
    workload=RETURNING_VISITORS,
    expected=distinct_users_between,
    truth_from=["visits", "first_day", "last_day"],
    hints=[
        "Someone who came on two of the days is in both days' `visitors`. Which column still knows "
        "that it was the same person?",
        "Keep the days, group by page, and merge each group's sketches with `hll_union_agg`. "
        "Estimate last.",
    ],
    why="A user sets the same part of a sketch on whichever day they come, so the union counts "
    "them once. No event is read, only a few kilobytes for each page and day.",
    otherwise="Nothing that starts from the `visitors` column. `hll_union` merges two sketch "
    "columns, so folding a list of the sketches with it also works.",
)


def merged(daily):
    return per_page(daily, F.hll_sketch_estimate(F.hll_union_agg("sketch")))


@between.mistake(
    "Adding daily distinct counts, exact or estimated, counts a user once for each day on which "
    "they came. Merge the sketches first, and estimate once."
)
def sums_the_days(daily, first_day, last_day):
    return per_page(daily.where(F.col("day").between(first_day, last_day)), F.sum("visitors"))


@between.mistake("That is a single day's count. It misses everyone who came only on the others.")
def takes_the_busiest_day(daily, first_day, last_day):
    return per_page(daily.where(F.col("day").between(first_day, last_day)), F.max("visitors"))


@between.mistake("`last_day` is left out. Both ends belong to the period.")
def stops_a_day_short(daily, first_day, last_day):
    return merged(daily.where((F.col("day") >= first_day) & (F.col("day") < last_day)))


@between.mistake("Every day is merged. Keep only those from `first_day` to `last_day`.")
def merges_every_day(daily, first_day, last_day):
    return merged(daily)
