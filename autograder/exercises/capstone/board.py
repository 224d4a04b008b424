"""A live count of departures, whose latest flights are also its latest events."""

from datetime import datetime

from pyspark.sql import functions as F

from sparkcourse.checking import StreamExercise

from ._flights import AIRPORTS, CENTRAL, EASTERN, HOUR, MINUTE, grouped

LISTED = [("BOS", EASTERN), ("ATL", EASTERN), ("ORD", CENTRAL), ("EEN", None)]
NOON = datetime(2013, 3, 8, 12)


def departures_of(rows, start=NOON):
    """From (step, destination, minutes from `start` at which it was due, minutes late)."""
    return {
        "departures": [
            (step, id_, dest, start + due * MINUTE, start + (due + late) * MINUTE)
            for id_, (step, dest, due, late) in enumerate(rows, 1)
        ],
        "airports": LISTED,
    }


def an_hour_that_closes_on_the_minute():
    return departures_of(
        [
            (1, "BOS", 0, 14),
            (1, "ATL", 59, 15),
            (1, "SJU", 30, -4),
            (1, "ORD", 60, 0),
            (1, "BOS", 179, 0),  # the first hour has a minute left
            (2, "EEN", 10, 170),  # behind the watermark, but counted
            (2, "BOS", 180, 1),  # closes it
            (3, "BOS", 20, 400),  # dropped
            (3, "ORD", 480, 0),
        ]
    )


def a_random_day(rng):
    def during(hour):
        return 60 * hour + rng.randrange(60)

    twin = (1, "ORD", during(0), rng.randrange(16, 60))
    rows = [
        *(twin, twin),
        (1, "ORD", during(0), -rng.randrange(1, 20)),
        (1, "SJU", during(1), rng.randrange(15)),
        (1, "ATL", during(3), 0),
        (2, "ORD", during(0), rng.randrange(280, 340)),  # dropped
        (2, "BQN", during(1), rng.randrange(200, 260)),
        (2, "BOS", during(7), 0),
    ]
    return departures_of(rows, NOON + rng.randrange(9, 12) * HOUR)  # runs past midnight


def counts_of_closed_hours(departures, airports, watermarks):
    zones = dict(airports)

    def key(flight):
        return flight.event_time.replace(minute=0), zones.get(flight.dest) or "Unknown"

    in_time = [f for f in departures if key(f)[0] + HOUR > watermarks[f.step - 1]]
    return [
        (step, start, zone, len(own), sum(f.departed_at - f.event_time >= 15 * MINUTE for f in own))
        for (start, zone), own in grouped(in_time, key).items()
        for step in range(1, len(watermarks))
        if watermarks[step - 1] < start + HOUR <= watermarks[step]
    ]


board = StreamExercise(
    "delay_board",
    inputs={
        "departures": "step int, flight_id long, dest string, event_time timestamp, "
        "departed_at timestamp",
        "airports": AIRPORTS,
    },
    returns="window_start timestamp, tzone string, departed long, late long",
    cases=[an_hour_that_closes_on_the_minute, a_random_day],
    expected=counts_of_closed_hours,
    delays={"departures": 2 * HOUR},
    most_state_rows=1,
    hints=[
        "Watermark the stream, join it to the table so that no flight is lost, mend the zone, and "
        "only then group.",
        "One aggregation gives both counts: `F.count_if` takes a condition. To add to a time, "
        'use `F.expr("INTERVAL 15 MINUTES")`.',
    ],
    why="A stream-static left join keeps every flight and holds no state, and `event_time` carries "
    "its watermark through it. So the only state is a row for each open hour and zone.",
    otherwise="In SQL: `FROM departures WATERMARK event_time DELAY OF INTERVAL 2 HOURS LEFT JOIN "
    "airports ...`, grouped by `window(event_time, '1 hour')` and the zone.",
)

IS_LATE = "departed_at >= event_time + INTERVAL 15 MINUTES"


def counted(
    departures, airports, time="event_time", delay="2 hours", how="left", late=IS_LATE, fill=True
):
    flights = departures.withWatermark(time, delay).join(airports, F.expr("dest = faa"), how)
    zone = F.coalesce("tzone", F.lit("Unknown" if fill else None)).alias("tzone")
    return (
        flights.groupBy(F.window(time, "1 hour"), zone)
        .agg(F.count("*").alias("departed"), F.count_if(F.expr(late)).alias("late"))
        .selectExpr("window.start AS window_start", "tzone", "departed", "late")
    )


@board.mistake("An inner join drops the flights to airports that are not listed.")
def drops_unlisted_airports(departures, airports):
    return counted(departures, airports, how="inner")


@board.mistake(
    "The windows are built from `departed_at`, so a late flight counts against the hour in which "
    "it left, not the one in which it was due. Use `event_time`, for the watermark too."
)
def counts_by_departure(departures, airports):
    return counted(departures, airports, time="departed_at")


@board.mistake("The delay is the lesson's 30 minutes, so hours close too soon. Wait two hours.")
def keeps_the_lessons_delay(departures, airports):
    return counted(departures, airports, delay="30 minutes")


@board.mistake("A flight that leaves exactly 15 minutes behind its schedule is late too.")
def excludes_fifteen_minutes(departures, airports):
    return counted(departures, airports, late=IS_LATE.replace(">=", ">"))


@board.mistake("A flight whose zone is not known is reported under NULL. Label it `Unknown`.")
def leaves_null_zones(departures, airports):
    return counted(departures, airports, fill=False)
