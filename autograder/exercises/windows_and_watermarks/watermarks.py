"""Aggregates by window, under a watermark."""

from collections import Counter

from pyspark.sql import functions as F

from sparkcourse.checking import StreamExercise

from .._events import EVENT_STREAM, MINUTE, a_random_stream, at
from .windows import window_starts


def into_open_windows(rows, watermarks, length, slide=None):
    """Each row with each of its windows that the watermark had not closed when it arrived."""
    return [
        (row, start)
        for row in rows
        for start in window_starts(row.event_time, length, slide)
        if start + length > watermarks[row.step - 1]
    ]


def a_window_that_closes_on_the_second():
    views = [
        (1, "home", "12:00"),
        (1, "search", "12:09:59"),
        (1, "home", "12:10"),
        (2, "home", "12:24:59"),  # the first window has one second left
        (3, "home", "12:01"),  # late but counted
        (3, "search", "12:25"),  # closes it
        (4, "home", "12:02"),  # dropped
        (4, "home", "12:56"),
    ]
    return {"events": [(s, n, None, page, None, at(c)) for n, (s, page, c) in enumerate(views, 1)]}


def counts_of_closed_windows(events, watermarks):
    length = 10 * MINUTE
    counts = Counter((start, e.page) for e, start in into_open_windows(events, watermarks, length))
    return [
        (step, start, start + length, page, views)
        for (start, page), views in counts.items()
        for step in range(1, len(watermarks))
        if watermarks[step - 1] < start + length <= watermarks[step]
    ]


page_views = StreamExercise(
    "page_views_per_window",
    inputs={"events": EVENT_STREAM},
    returns="window_start timestamp, window_end timestamp, page string, views long",
    cases=[a_window_that_closes_on_the_second, a_random_stream],
    expected=counts_of_closed_windows,
    delays={"events": 15 * MINUTE},
    most_state_rows=1,
    hints=[
        "Three steps, in this order: set the watermark, group and count, then unpack the window.",
        "The delay goes in `withWatermark` and the length in `F.window`. Both name `event_time`, "
        "and `page` is a second grouping column.",
    ],
    why="The watermark is on the column that the window is built from, and comes before the "
    "aggregation. So Spark knows when each window is final, emits it once, and forgets it.",
    otherwise="In SQL: `FROM events WATERMARK event_time DELAY OF INTERVAL 15 MINUTES`, then "
    "`GROUP BY window(event_time, '10 minutes'), page`.",
)


def count_views(events, delay=15, window=("event_time", "10 minutes"), counted="*"):
    marked = events.withWatermark("event_time", f"{delay} minutes") if delay else events
    counts = marked.groupBy(F.window(*window), "page").agg(F.count(counted).alias("views"))
    return counts.selectExpr(
        "window.start AS window_start", "window.end AS window_end", "page", "views"
    )


@page_views.mistake(
    "The delay is 10 minutes, not 15, so windows close too soon and lose events that were in time."
)
def keeps_the_lessons_delay(events):
    return count_views(events, delay=10)


@page_views.mistake("The delay is a minute short, so each window closes a minute too soon.")
def waits_a_minute_too_little(events):
    return count_views(events, delay=14)


@page_views.mistake("The delay is a minute too long, so each window closes a minute late.")
def waits_a_minute_too_long(events):
    return count_views(events, delay=16)


@page_views.mistake("The two durations are swapped. The window is 10 minutes, and the delay 15.")
def swaps_the_durations(events):
    return count_views(events, delay=10, window=("event_time", "15 minutes"))


@page_views.mistake(
    "The query has no watermark. `withWatermark` returns a new DataFrame: group that one."
)
def has_no_watermark(events):
    return count_views(events, delay=None)


@page_views.mistake("The windows overlap. A tumbling window takes a length and no slide.")
def slides(events):
    return count_views(events, window=("event_time", "10 minutes", "5 minutes"))


@page_views.mistake("Counting `user_id` skips anonymous views. Count the rows.")
def counts_users(events):
    return count_views(events, counted="user_id")


def a_purchase_too_late_for_one_window():
    rows = [
        (1, 10.0, "12:05"),
        (1, None, "11:58"),  # a view, in a window with no purchase
        (2, 1.0, "12:14:59"),
        (3, 0.0, "12:04"),  # its older window has closed, and its newer has a second left
        (3, 4.0, "12:15"),
        (4, 8.0, "12:03"),  # dropped
        (4, 2.0, "12:41"),
    ]
    return {"events": [(s, n, 1, "home", paid, at(c)) for n, (s, paid, c) in enumerate(rows, 1)]}


def sums_that_changed(events, watermarks):
    purchases = [e for e in events if e.amount is not None]
    taken = into_open_windows(purchases, watermarks, 10 * MINUTE, 5 * MINUTE)
    return [
        (step, start, sum(e.amount for e, other in taken if other == start and e.step <= step))
        for step, start in {(e.step, start) for e, start in taken}
    ]


sliding = StreamExercise(
    "sliding_revenue",
    inputs={"events": EVENT_STREAM},
    returns="window_start timestamp, revenue double",
    cases=[a_purchase_too_late_for_one_window, a_random_stream],
    expected=sums_that_changed,
    mode=None,
    delays={"events": 5 * MINUTE},
    most_state_rows=2,
    hints=[
        "`F.window` takes the column, the length and then the slide.",
        "Keep only purchases, and set the watermark before you group. Which mode emits a window "
        "while it is still open, and lets the watermark evict it?",
    ],
    why="Update mode emits a window whenever it changes, and the watermark still closes old ones. "
    "A late purchase is judged window by window, so it can count in one and miss the other.",
    otherwise="The filter may come before or after `withWatermark`, as long as both come before "
    "`groupBy`.",
)


def sum_amounts(events, mode="update", slide="5 minutes", delay="5 minutes"):
    marked = events.withWatermark("event_time", delay) if delay else events
    windows = marked.dropna(subset="amount").groupBy(F.window("event_time", "10 minutes", slide))
    sums = windows.agg(F.sum("amount").alias("revenue"))
    return sums.selectExpr("window.start AS window_start", "revenue"), mode


@sliding.mistake("These windows tumble, so each purchase is in one. Give `F.window` the slide too.")
def tumbles(events):
    return sum_amounts(events, slide=None)


@sliding.mistake("Append mode holds each window back until it closes. The task wants it at once.")
def waits_for_the_close(events):
    return sum_amounts(events, "append")


@sliding.mistake("Complete mode emits every window at every step, and never evicts one.")
def never_evicts(events):
    return sum_amounts(events, "complete")


@sliding.mistake("Update mode runs with no watermark, but then no window ever closes.")
def forgets_the_watermark(events):
    return sum_amounts(events, delay=None)


@sliding.mistake(
    "Views reach the aggregation too, so windows that took in no purchase are emitted. Keep only "
    "purchases before you group."
)
def groups_the_views_too(events):
    marked = events.withWatermark("event_time", "5 minutes")
    sums = marked.groupBy(F.window("event_time", "10 minutes", "5 minutes")).sum("amount")
    return sums.selectExpr("window.start AS window_start", "`sum(amount)` AS revenue"), "update"


def orders_held_up_on_the_way():
    rows = [
        (1, "12:08", "12:11"),
        (1, "12:10", "12:11"),
        (2, "12:14:59", "12:16"),
        (3, "12:01", "12:17"),
        (3, "12:15", "12:17"),
        (4, "12:02", "12:38"),
        (4, "12:37", "12:38"),
    ]
    return {"orders": [(s, n, at(sent), at(got)) for n, (s, sent, got) in enumerate(rows, 1)]}


def random_orders(rng):
    events = a_random_stream(rng)["events"]
    received = {step: max(e[-1] for e in events if e[0] == step) + MINUTE for step, *_ in events}
    return {"orders": [(step, n, time, received[step]) for step, n, *_, time in events]}


def counts_that_changed(orders, watermarks):
    taken = into_open_windows(orders, watermarks, 10 * MINUTE)
    return [
        (step, start, sum(other == start and order.step <= step for order, other in taken))
        for step, start in {(order.step, start) for order, start in taken}
    ]


orders_per_window = StreamExercise(
    "orders_per_window",
    inputs={"orders": "step int, order_id long, event_time timestamp, received_at timestamp"},
    returns="window_start timestamp, orders long",
    cases=[orders_held_up_on_the_way, random_orders],
    expected=counts_that_changed,
    mode="update",
    delays={"orders": 5 * MINUTE},
    most_state_rows=1,
    hints=[
        "There are two faults. Which column is the window built from, and where is the watermark?",
        "Watermark `event_time` first, then build the window from that same column.",
    ],
    why="Windows on `event_time` count an order when it was placed, however late it came. A "
    "watermark on that column, before the aggregation, is the only one that can close them.",
    otherwise="Drop `received_at` first, and it cannot be used by accident.",
)


def count_orders(orders, column):
    counts = orders.groupBy(F.window(column, "10 minutes")).agg(F.count("*").alias("orders"))
    return counts.selectExpr("window.start AS window_start", "orders")


@orders_per_window.mistake(
    "The watermark is on `received_at`, but the window is built from `event_time`. A watermark "
    "closes only windows on its own column."
)
def watermarks_another_column(orders):
    return count_orders(orders.withWatermark("received_at", "5 minutes"), "event_time")


@orders_per_window.mistake(
    "The watermark comes after the aggregation, which therefore never sees it. Move it before "
    "`groupBy`, onto `event_time`."
)
def watermarks_afterwards(orders):
    return count_orders(orders, "event_time").withWatermark("window_start", "5 minutes")


@orders_per_window.mistake(
    "The windows are built from `received_at`, so an order that was held up counts in the wrong "
    "one. Use `event_time`, for the watermark too."
)
def counts_by_arrival(orders):
    return count_orders(orders.withWatermark("received_at", "5 minutes"), "received_at")


@orders_per_window.mistake(
    "`current_timestamp()` is when Spark handles the row, so nothing is ever late, and a replay "
    "puts every order in today's window."
)
def counts_by_the_clock(orders):
    stamped = orders.withColumn("now", F.current_timestamp())
    return count_orders(stamped.withWatermark("now", "5 minutes"), "now")
