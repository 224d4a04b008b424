"""The rows that estimates are tried on. Each is large enough for the error to be predictable."""

from pyspark.sql import functions as F

from sparkcourse.checking import Workload, aggregates_a_sample

from .._traffic import PAGES, generate_events, one_of, uniform

ROWS = 60_000
ROWS_TO_SAMPLE = 120_000
SLICES = 4


def rising_prices(rng, rows):
    """Long-tailed, and higher late in the table, so that its first rows mislead."""
    return F.exp(2 + uniform(rng) + uniform(rng)) * (1 + F.col("id") / rows)


def crowds(spark, rng):
    """A seed only moves the crowds between pages: a sketch's luck depends on a crowd's ids."""
    pages = rng.sample([f"product/{number}" for number in range(10, 99)], 13)
    crowd, visit = F.col("id") % 13, F.floor(F.col("id") / 13)
    size = 1_200 + 250 * crowd
    signed_in = (crowd > 0) & ((visit < size) | (visit % 2 == 0))
    events = generate_events(
        spark,
        ROWS,
        SLICES,
        user_id=F.when(signed_in, crowd * 100_000 + visit % size),
        page=one_of(pages, crowd),
        amount=F.when(uniform(rng) < 0.3, uniform(rng) * 100),
    )
    return {"events": events}


def purchases(spark, rng):
    position = F.floor(uniform(rng) * 4)  # the first page sells nothing
    events = generate_events(
        spark,
        ROWS,
        SLICES,
        user_id=uniform(rng) * 5_000,
        page=one_of(rng.sample(PAGES, 4), position),
        amount=F.when((position > 0) & (uniform(rng) < 0.4), position * rising_prices(rng, ROWS)),
    )
    return {"events": events}


def returning_visitors(spark, rng):
    """Most of a day's visitors came the day before. The crowd grows, so no two periods tie."""
    position, day = F.col("id") % 3, F.floor(F.col("id") / 3) % 8 + 1
    nth = F.floor(F.col("id") / 24)
    visitor = (day * 100 + nth) * 4 + position * 100_000
    slots = spark.range(24 * 550, numPartitions=SLICES)
    visits = slots.where(nth < 150 + 50 * day).select(
        one_of(rng.sample(PAGES, 3), position).alias("page"),
        day.cast("int").alias("day"),
        F.explode(F.sequence(visitor, visitor + 1 + position)).alias("user_id"),
    )
    daily = visits.groupBy("page", "day").agg(
        F.count("*").alias("visitors"), F.hll_sketch_agg("user_id").alias("sketch")
    )
    first_day = rng.choice([2, 3])
    return {"visits": visits, "daily": daily, "first_day": first_day, "last_day": first_day + 2}


def a_few_regulars(spark, rng):
    """In hundredths of the rows: 20 signed out, then regulars with 12, 9, 6 and 4."""
    regulars = rng.sample(range(1, 1_000), 4)
    draw = uniform(rng) * 100
    user_id = F.when(draw < 20, None)
    for regular, up_to in zip(regulars, [32, 41, 47, 51], strict=True):
        user_id = user_id.when(draw < up_to, regular)
    events = generate_events(
        spark,
        ROWS,
        SLICES,
        user_id=user_id.otherwise(1_000 + uniform(rng) * 8_000),
        page=one_of(PAGES, uniform(rng) * len(PAGES)),
        amount=F.when(uniform(rng) < 0.3, uniform(rng) * 100),
    )
    return {"events": events}


def three_busy_pages(spark, rng):
    events = generate_events(
        spark,
        ROWS_TO_SAMPLE,
        SLICES,
        user_id=F.when(uniform(rng) < 0.8, uniform(rng) * 50_000),
        page=one_of(rng.sample(PAGES, 3), uniform(rng) * 3),
        amount=F.when(uniform(rng) < 0.82, rising_prices(rng, ROWS_TO_SAMPLE)),
    )
    return {"events": events}


CROWDS = Workload(f"{ROWS:,} events and 13 pages", crowds)
PURCHASES = Workload(f"{ROWS:,} events", purchases)
RETURNING_VISITORS = Workload("three of eight days", returning_visitors)
REGULARS = Workload(f"{ROWS:,} events", a_few_regulars)
TO_SAMPLE = Workload(
    f"{ROWS_TO_SAMPLE:,} events", three_busy_pages, [aggregates_a_sample(0.1, ROWS_TO_SAMPLE)]
)
