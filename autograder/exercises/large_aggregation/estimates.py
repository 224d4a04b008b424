"""Estimates of percentiles, of the most frequent values, and of totals from a sample."""

import math
from collections import Counter

from pyspark.sql import functions as F

from sparkcourse.checking import Accuracy, EstimateExercise

from .._traffic import EVENTS
from ._workloads import PURCHASES, REGULARS, TO_SAMPLE
from .exact import amounts_by_page

LIMIT_IS_NO_SAMPLE = (
    "`limit` and `TABLESAMPLE (n ROWS)` take the first rows, which in this table are the oldest. "
    "They are not a random sample."
)


def median_and_p90(events):
    def percentile(amounts, share):
        return sorted(amounts)[math.ceil(share * len(amounts)) - 1] if amounts else None

    return [
        (page, percentile(amounts, 0.5), percentile(amounts, 0.9))
        for page, amounts in amounts_by_page(events).items()
    ]


percentiles = EstimateExercise(
    "amount_percentiles",
    inputs={"events": EVENTS},
    returns="page string, median double, p90 double",
    accuracy=Accuracy(["median", "p90"], 0.05),
    workload=PURCHASES,
    expected=median_and_p90,
    hints=[
        "The median is the percentile 0.5. Spark's `median` and `percentile` are both exact.",
        "Use `approx_percentile` twice in one `agg`, with the share written from 0 to 1.",
    ],
    why="Each task keeps a bounded summary of the amounts that it has seen, and the summaries "
    "merge. Like other aggregates it skips NULLs, and gives NULL for a page with nothing else.",
    otherwise="One call with `[0.5, 0.9]` builds a single summary and returns an array. "
    "`percentile_approx` is the same function.",
)


def both(events, median, p90):
    return events.groupBy("page").agg(median.alias("median"), p90.alias("p90"))


def approximately(events):
    return both(events, F.approx_percentile("amount", 0.5), F.approx_percentile("amount", 0.9))


@percentiles.mistake(
    "`percentile` and `median` are exact: they keep every different amount, with its count, and "
    "send a page's all to one task.",
    shows="keeps values",
)
def finds_them_exactly(events):
    return both(events, F.median("amount"), F.percentile("amount", 0.9))


@percentiles.mistake(LIMIT_IS_NO_SAMPLE, shows="limit")
def looks_at_the_first_rows(events):
    return approximately(events.limit(900))


@percentiles.mistake("An event with no amount is not a purchase of 0. Leave the NULLs as they are.")
def counts_views_as_free_purchases(events):
    return approximately(events.fillna({"amount": 0}))


@percentiles.mistake("That is the mean, which a few large purchases pull above the median.")
def takes_the_mean(events):
    return both(events, F.avg("amount"), F.approx_percentile("amount", 0.9))


@percentiles.mistake("Filtering out NULL amounts also removes the page that has no purchase.")
def loses_the_page_without_purchases(events):
    return approximately(events.where("amount IS NOT NULL"))


def three_most_frequent(events):
    return Counter(e.user_id for e in events if e.user_id is not None).most_common(3)


regulars = EstimateExercise(
    "three_busiest_users",
    inputs={"events": EVENTS},
    returns="user_id long, views long",
    accuracy=Accuracy(["views"], 0.05),
    workload=REGULARS,
    expected=three_most_frequent,
    hints=[
        "`approx_top_k` gives one array of structs. `inline(array)` makes a row of each struct, "
        "with the columns `item` and `count`.",
        "Unlike most aggregates, `approx_top_k` counts NULL as a value. Filter first.",
    ],
    why="The sketch tracks a bounded number of candidates and forgets the rare ones, so no row is "
    "built for each user. NULL has to go first, or it would take one of the three places.",
    otherwise="`explode` and then `item.*` in place of `inline`; or ask for four, and keep the "
    "best three that are not NULL.",
)


def top(events, k):
    return events.selectExpr(f"inline(approx_top_k(user_id, {k}))").toDF("user_id", "views")


@regulars.mistake(
    "Grouping by user counts everyone exactly, only to throw all but three away.",
    shows="row per value",
)
def counts_everyone(events):
    counts = events.dropna(subset="user_id").groupBy("user_id").agg(F.count("*").alias("views"))
    return counts.orderBy(F.desc("views")).limit(3)


@regulars.mistake("`approx_top_k` counts NULL as a value, and here it is the commonest.")
def lets_null_compete(events):
    return top(events, 3)


@regulars.mistake("NULL is dropped too late: it has already taken one of the three places.")
def drops_null_afterwards(events):
    return top(events, 3).dropna()


@regulars.mistake(LIMIT_IS_NO_SAMPLE, shows="limit")
def ranks_the_first_rows(events):
    return top(events.dropna(subset="user_id").limit(900), 3)


def views_and_revenue(events):
    views = Counter(e.page for e in events)
    return [(page, views[page], sum(amounts)) for page, amounts in amounts_by_page(events).items()]


sampled = EstimateExercise(
    "totals_from_sample",
    inputs={"events": EVENTS},
    returns="page string, views long, revenue double",
    accuracy=Accuracy(["views", "revenue"], 0.08),
    workload=TO_SAMPLE,
    expected=views_and_revenue,
    hints=[
        "An average from a sample needs no correction. Does a count? Does a sum?",
        "`events.sample(0.1)` keeps each row with a chance of one in ten, so each row that is kept "
        "stands for ten.",
    ],
    why="Every row has the same chance of being kept, so the sample's count and sum are, on "
    "average, a tenth of the table's. Thousands of rows for each page keep the error to a percent "
    "or two.",
    otherwise="`TABLESAMPLE (10 PERCENT)` in SQL, or a filter on `rand()` or on a hash of "
    "`event_id`. A seed is optional: it only makes the run repeatable.",
)


def scaled_up(rows, views=10, revenue=10, counted="*"):
    return rows.groupBy("page").agg(
        (F.count(counted) * views).alias("views"), (F.sum("amount") * revenue).alias("revenue")
    )


@sampled.mistake(LIMIT_IS_NO_SAMPLE, shows="limit")
def takes_the_first_tenth(events):
    return scaled_up(events.limit(events.count() // 10))


@sampled.mistake("Those are the exact totals. Sample before you group.", shows="no sample")
def reads_everything(events):
    return scaled_up(events, 1, 1)


@sampled.mistake(
    "`sample` takes a fraction, 0.1, and `TABLESAMPLE` a percentage, 10. Sample the whole input "
    "once, before any filter.",
    shows="other sample",
)
def samples_one_percent(events):
    return scaled_up(events.sample(fraction=0.01, seed=1), 100, 100)


@sampled.mistake("Those are the sample's own totals. Each sampled row stands for ten.")
def forgets_to_scale_up(events):
    return scaled_up(events.sample(fraction=0.1, seed=1), 1, 1)


@sampled.mistake("`views` is scaled up and `revenue` is not. A sum shrinks with the sample too.")
def scales_only_the_count(events):
    return scaled_up(events.sample(fraction=0.1, seed=1), revenue=1)
