"""The other operators that a watermark frees: deduplication and outer joins."""

from pyspark.sql import functions as F

from sparkcourse.checking import StreamExercise

from .._ads import (
    ADS_AND_PURCHASES,
    DELAYS,
    IN_REACH,
    REACH,
    SAME_USER,
    in_time,
    joined,
    pairs,
    random_shoppers,
    rows_on_every_boundary,
)
from .._events import EVENT_STREAM, MINUTE, SECOND, a_random_stream, at


def events_sent_again():
    rows = [
        (1, 1, "12:00"),
        (1, 1, "12:00"),
        (1, 2, "12:09"),
        (2, 1, "12:09:59"),  # a retry, stamped anew
        (2, 3, "12:20"),
        (3, 4, "12:10:01"),  # just in time
        (3, 5, "12:10"),  # dropped
        (3, 3, "12:20"),
        (4, 6, "12:50"),
    ]
    return {"events": [(step, n, 1, "home", None, at(clock)) for step, n, clock in rows]}


def random_retries(rng):
    events = a_random_stream(rng)["events"]
    retries = [
        (step + 1, *rest, time + SECOND * rng.choice([0, 2, 599]))
        for step, *rest, time in rng.sample([e for e in events if e[0] < 4], 6)
    ]
    return {"events": [*events, *retries]}


def first_of_each_id(events, watermarks):
    firsts = {}
    for e in sorted(in_time(events, watermarks), key=lambda e: e.step):
        firsts.setdefault(e.event_id, (e.step, e.event_id, e.event_time))
    return list(firsts.values())


first_deliveries = StreamExercise(
    "first_deliveries",
    inputs={"events": EVENT_STREAM},
    returns="event_id long, event_time timestamp",
    cases=[events_sent_again, random_retries],
    expected=first_of_each_id,
    delays={"events": 10 * MINUTE},
    most_state_rows=1,
    hints=[
        "A retry has a new time, so the time cannot be in the key. Yet ids must be forgotten.",
        "After `withWatermark`, use the deduplication that has 'watermark' in its name.",
    ],
    why="`dropDuplicatesWithinWatermark` matches on the id alone, and keeps each id until the "
    "watermark has passed its time plus the delay. Any copy after that is late, and dropped.",
    otherwise="If copies were exact, `dropDuplicates` on the id and the time would do as well. At "
    "work, a MERGE into the target also catches copies that come days later.",
)


def marked(events):
    return events.select("event_id", "event_time").withWatermark("event_time", "10 minutes")


@first_deliveries.mistake(
    "`dropDuplicates` can forget a key only if the event time is part of it. On the id alone it "
    "keeps every id for ever, watermark or not."
)
def remembers_every_id(events):
    return marked(events).dropDuplicates(["event_id"])


@first_deliveries.mistake("With the time in the key, a retry that was stamped anew looks new.")
def puts_the_time_in_the_key(events):
    return marked(events).dropDuplicates(["event_id", "event_time"])


@first_deliveries.mistake("`withWatermark` removes no duplicates. It only sets the watermark.")
def only_sets_the_watermark(events):
    return marked(events)


def pairs_and_unanswered_ads(ads, purchases, watermarks):
    matched = pairs(ads, purchases, watermarks)
    unanswered = [
        (step, ad.ad_id, None)
        for ad in in_time(ads, watermarks)
        if all(ad.ad_id != ad_id for _, ad_id, _ in matched)
        for step in range(1, len(watermarks))
        if watermarks[step - 1] <= ad.event_time + REACH < watermarks[step]
    ]
    return matched + unanswered


ad_outcomes = StreamExercise(
    "ad_outcomes",
    inputs=ADS_AND_PURCHASES,
    returns="ad_id long, purchase_id long",
    cases=[rows_on_every_boundary, random_shoppers],
    expected=pairs_and_unanswered_ads,
    delays=DELAYS,
    most_state_rows=2,
    hints=[
        "It is a left join with `ads` on the left, and each stream needs a watermark.",
        "The time range belongs in the join condition, not in a filter afterwards. You write "
        "nothing for the waiting: Spark works it out from the range.",
    ],
    why="The range tells Spark the last moment at which an ad can be answered. When the slower "
    "stream's watermark passes it, Spark evicts the ad, emitting it with NULL if it never matched.",
    otherwise="`purchases` on the left with a right join. Add a filter for a NULL `purchase_id` "
    "and you have the anti join that streams lack.",
)


@ad_outcomes.mistake("An inner join evicts an unanswered ad in silence. A left join emits it.")
def joins_inner(ads, purchases):
    return joined(ads, purchases)


@ad_outcomes.mistake(
    "Both watermarks are there, but Spark finds no time range in the join condition. A filter "
    "after the join, or a range inside a function, does not count."
)
def filters_afterwards(ads, purchases):
    a = ads.withWatermark("event_time", "10 minutes").alias("a")
    p = purchases.withWatermark("event_time", "10 minutes").alias("p")
    return a.join(p, F.expr(SAME_USER), "left").filter(IN_REACH).select("ad_id", "purchase_id")


@ad_outcomes.mistake("Neither stream has a watermark, so the wait for a purchase would never end.")
def has_no_watermarks(ads, purchases):
    return joined(ads, purchases, how="left", minutes=(None, None))


@ad_outcomes.mistake("A full join also emits purchases that followed no ad.")
def joins_full(ads, purchases):
    return joined(ads, purchases, how="full")
