"""Aggregates with no time in them, where the learner chooses the output mode."""

from collections import Counter

from pyspark.sql import functions as F

from sparkcourse.checking import StreamExercise

from .._events import EVENT_STREAM, a_random_stream, at


def purchases_among_views():
    return {
        "events": [
            (1, 1, 1, "checkout", 20.0, at("12:10")),
            (1, 2, 1, "checkout", 20.0, at("12:11")),
            (1, 3, None, "offers", 5.0, at("12:12")),
            (1, 4, 2, "home", None, at("12:13")),
            (2, 5, 2, "checkout", 7.5, at("11:30")),
            (2, 6, 2, "offers", None, at("12:14")),
            (3, 7, 3, "offers", 0.0, at("12:15")),
        ]
    }


def totals_that_changed(events):
    purchases = [e for e in events if e.amount is not None]
    return [
        (step, page, sum(e.amount for e in purchases if e.page == page and e.step <= step))
        for step, page in {(e.step, e.page) for e in purchases}
    ]


revenue = StreamExercise(
    "revenue_so_far",
    inputs={"events": EVENT_STREAM},
    returns="page string, revenue double",
    cases=[purchases_among_views, a_random_stream],
    expected=totals_that_changed,
    mode=None,
    hints=[
        "One mode emits just the groups that received rows in the step.",
        "Filter out the NULL amounts before you group, or a mere view counts as a change.",
    ],
    why="Update mode emits each group that a batch touched. Filtering first means that only "
    "purchases touch one. There is a row of state for each page, so no watermark is needed.",
    otherwise="The same `GROUP BY` in `spark.sql`, on the view `events`.",
)


def revenue_by_page(events, total=None):
    return events.groupBy("page").agg(
        (F.sum("amount") if total is None else total).alias("revenue")
    )


@revenue.mistake("Complete mode emits every page at every step, changed or not.")
def emits_everything(events):
    return revenue_by_page(events.dropna(subset="amount")), "complete"


@revenue.mistake("A running total is never final, so append mode has nothing that it could emit.")
def appends_a_running_total(events):
    return revenue_by_page(events.dropna(subset="amount")), "append"


@revenue.mistake(
    "Views reach the aggregation too, and update mode emits every group that gets a row, even one "
    "that adds nothing. Keep only purchases before you group."
)
def groups_the_views_too(events):
    return revenue_by_page(events), "update"


@revenue.mistake("`amount > 0` misses a purchase of 0. Test for NULL instead.")
def overlooks_free_purchases(events):
    return revenue_by_page(events.filter("amount > 0")), "update"


def ties_and_an_overtaking():
    steps = [["search", "offers", "home", "checkout", "basket"], ["search"], ["offers", "home"]]
    pages = [(step, page) for step, names in enumerate(steps, start=1) for page in names]
    return {
        "events": [
            (step, n, None if n % 2 else 1, page, None, at(f"12:{n:02}"))
            for n, (step, page) in enumerate(pages, start=1)
        ]
    }


def top_two_at_each_step(events):
    def top_two(step):
        views = Counter(e.page for e in events if e.step <= step)
        return sorted(views.items(), key=lambda item: (-item[1], item[0]))[:2]

    return [(step, *row) for step in {e.step for e in events} for row in top_two(step)]


busiest = StreamExercise(
    "busiest_pages",
    inputs={"events": EVENT_STREAM},
    returns="page string, views long",
    cases=[ties_and_an_overtaking, a_random_stream],
    expected=top_two_at_each_step,
    mode=None,
    hints=[
        "`take` is an action. Which transformation keeps the first rows of a DataFrame?",
        "Count, sort by views and then by page, and `limit`. Only one mode allows the sort.",
    ],
    why="In complete mode each batch has the whole aggregate in hand, so it can be sorted and "
    "cut like any table. `limit` is the transformation that stands in for `take`.",
    otherwise="At work, `foreachBatch` can do the same, or a batch query on the table of counts.",
)


def views_by_page(events):
    return events.groupBy("page").agg(F.count("*").alias("views"))


@busiest.mistake("Ties are left to chance. Sort by `page` as well, after `views`.")
def has_no_tie_break(events):
    return views_by_page(events).orderBy(F.desc("views")).limit(2), "complete"


@busiest.mistake("`orderBy` sorts upwards unless told otherwise, so these are the quietest pages.")
def sorts_upwards(events):
    return views_by_page(events).orderBy("views", "page").limit(2), "complete"


@busiest.mistake("A ranking needs every page in each batch, and update mode has only some.")
def ranks_in_update_mode(events):
    return views_by_page(events).orderBy(F.desc("views"), "page").limit(2), "update"
