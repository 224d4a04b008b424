"""Stream-static and stream-stream joins."""

from pyspark.sql import functions as F

from sparkcourse.checking import StreamExercise, sql

from .._ads import (
    ADS_AND_PURCHASES,
    DELAYS,
    joined,
    pairs,
    random_shoppers,
    rows_on_every_boundary,
)
from .._events import EVENT_STREAM, USERS, a_random_stream, at


def known_and_unknown_visitors():
    return {
        "events": [
            (1, 1, 1, "home", None, at("12:10")),
            (1, 2, 9, "home", None, at("12:20")),
            (2, 3, None, "home", None, at("12:30")),
            (2, 4, 2, "home", None, at("12:25")),
            (2, 5, 1, "checkout", 5.0, at("11:15")),
        ],
        "users": [(1, "Ines", "PT"), (2, "Omar", "EG"), (3, "Wei", "SG")],
        "blocked": [(1, "fraud"), (1, "spam"), (2, None), (None, "spam")],
    }


def country_of_each_event(events, users):
    countries = {user.user_id: user.country for user in users}
    return [(e.step, e.event_id, countries.get(e.user_id, "unknown")) for e in events]


with_country = StreamExercise(
    "events_with_country",
    inputs={"events": EVENT_STREAM, "users": USERS},
    returns="event_id long, country string",
    cases=[known_and_unknown_visitors, a_random_stream],
    expected=country_of_each_event,
    most_state_rows=0,
    hints=[
        "Write it as you would for two tables, with the stream as the side whose rows are kept.",
        'After a left join, `F.coalesce("country", F.lit("unknown"))` fills the gaps.',
    ],
    why="Each micro-batch is left joined to `users` and then forgotten, so there is no state and "
    "no need for a watermark. `coalesce` labels the padded rows.",
    otherwise='`fillna({"country": "unknown"})`, or `users.join(events, "user_id", "right")`: '
    "what matters is that the stream is the side that is kept.",
)


def labelled(rows):
    return rows.select("event_id", "country").fillna("unknown")


@with_country.mistake(
    "An inner join drops an event with no listed user, and a stream never offers it again."
)
def loses_unknown_visitors(events, users):
    return labelled(events.join(users, "user_id"))


@with_country.mistake("This join keeps unmatched rows of `users`. Keep those of `events` only.")
def keeps_the_static_side(events, users):
    return labelled(users.join(events, "user_id", "left"))


@with_country.mistake("The padded `country` is left as NULL. Fill it in after the join.")
def leaves_null(events, users):
    return events.join(users, "user_id", "left").select("event_id", "country")


@with_country.mistake(
    "`distinct` or `dropDuplicates` makes a stream remember every row. Nothing here repeats."
)
def remembers_every_event(events, users):
    return labelled(events.join(users, "user_id", "left")).distinct()


def a_random_block_list(rng):
    blocked = [(user, rng.choice(["fraud", None])) for user in rng.choices([2, 3, 9, 77], k=3)]
    return {**a_random_stream(rng), "blocked": blocked}


def events_of_the_unblocked(events, blocked):
    barred = {row.user_id for row in blocked} - {None}
    return [(e.step, e.event_id, e.user_id) for e in events if e.user_id not in barred]


unblocked = StreamExercise(
    "unblocked_events",
    inputs={"events": EVENT_STREAM, "blocked": "user_id long, reason string"},
    returns="event_id long, user_id long",
    cases=[known_and_unknown_visitors, a_random_block_list],
    expected=events_of_the_unblocked,
    most_state_rows=0,
    hints=[
        "`blocked` has to be part of the query's plan, so that each micro-batch reads it afresh.",
        "One kind of join keeps the left rows that have no match, NULL keys among them.",
    ],
    why="The anti join reads `blocked` in every micro-batch. A NULL `user_id` matches nothing on "
    "either side, so anonymous events stay, and a user listed twice makes no difference.",
    otherwise="A left join, then a filter for rows where `blocked`'s own `user_id` is NULL.",
)


@unblocked.mistake("`NOT IN` is never true once the list holds a NULL, or for a NULL `user_id`.")
def uses_not_in(events, blocked):
    return sql(
        "SELECT event_id, user_id FROM events WHERE user_id NOT IN (SELECT user_id FROM blocked)"
    )


@unblocked.mistake(
    "A NULL `reason` does not prove that there was no match: a blocked user may have none."
)
def tests_a_nullable_column(events, blocked):
    unmatched = events.join(blocked, "user_id", "left").filter(F.col("reason").isNull())
    return unmatched.select("event_id", "user_id")


@unblocked.mistake("A semi join keeps the rows that do match. You want its opposite.")
def keeps_the_blocked(events, blocked):
    return events.join(blocked, "user_id", "semi").select("event_id", "user_id")


@unblocked.mistake("Null-safe equality lets one NULL in `blocked` bar every anonymous visitor.")
def blocks_the_anonymous(events, blocked):
    matches = events["user_id"].eqNullSafe(blocked["user_id"])
    return events.join(blocked, matches, "anti").select("event_id", "user_id")


def shoppers_some_anonymous(rng):
    inputs = random_shoppers(rng, users=(1, 2, None))
    _, _, _, time = inputs["ads"][2]
    return {name: [*rows, (1, 1000, None, time)] for name, rows in inputs.items()}


after_ads = StreamExercise(
    "purchases_after_ads",
    inputs=ADS_AND_PURCHASES,
    returns="ad_id long, purchase_id long",
    cases=[rows_on_every_boundary, shoppers_some_anonymous],
    expected=pairs,
    delays=DELAYS,
    most_state_rows=2,
    hints=[
        "Give each stream its watermark and an alias, since both have `user_id` and `event_time`.",
        "Bound the purchase's time on both sides, by comparing the two timestamp columns "
        "themselves: `BETWEEN` the ad's time `AND` that time plus an `INTERVAL`.",
    ],
    why="The watermarks say how old a new row can be, and the range says how far apart partners "
    "can be. From the two, Spark works out when each stored row can never match again.",
    otherwise="Two comparisons in place of `BETWEEN`, or renamed columns in place of aliases.",
)


@after_ads.mistake(
    "The join is on the user alone, so any purchase pairs with any ad, however far apart, and no "
    "row can ever leave the state. Add the time range to the condition."
)
def has_no_time_bound(ads, purchases):
    return joined(ads, purchases, "true")


@after_ads.mistake("With no watermark, Spark accepts rows of any age and so must keep every row.")
def has_no_watermarks(ads, purchases):
    return joined(ads, purchases, minutes=(None, None))


@after_ads.mistake("Only `ads` has a watermark. Each side's is what frees the other side's rows.")
def has_one_watermark(ads, purchases):
    return joined(ads, purchases, minutes=(10, None))


@after_ads.mistake(
    "Spark cannot see a time range through `unix_timestamp` or other functions, so it keeps every "
    "row. Compare the timestamp columns themselves, with an `INTERVAL`."
)
def hides_the_range_in_a_function(ads, purchases):
    gap = "unix_timestamp(p.event_time) - unix_timestamp(a.event_time)"
    return joined(ads, purchases, f"{gap} BETWEEN 0 AND 1800")


@after_ads.mistake(
    "The range has no lower end, so a purchase made before the ad is credited to it."
)
def has_no_lower_bound(ads, purchases):
    return joined(ads, purchases, "p.event_time <= a.event_time + INTERVAL 30 MINUTES")
