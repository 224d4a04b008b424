"""A pipeline of the learner's own, run twice."""

from collections import Counter

from pyspark import pipelines as dp
from pyspark.sql import functions as F

from sparkcourse.checking import Event, Landing, PipelineExercise

SALE = "sale_id long, product_id long, quantity int"


def two_days(rng):
    """Always has: a repeat in a file and across files, look-alikes, and 0, 1 and NULL items."""
    ids = iter(rng.sample(range(1, 99), 8))
    chain, tyre, bell, saddle = rng.sample(range(10, 60), 4)
    pair = rng.randrange(2, 6)

    def sale(product, quantity):
        return {"sale_id": next(ids), "product_id": product, "quantity": quantity}

    monday = [sale(chain, pair), sale(chain, pair), sale(tyre, 1), sale(bell, 0), sale(bell, None)]
    tuesday = [sale(chain, 1), sale(saddle, pair), sale(tyre, -pair)]
    return [
        Event("the first file", files={"monday.json": [*monday, monday[2]]}),
        Event(
            "the second file",
            files={"tuesday.json": [monday[0], *tuesday]},
            archived=["monday.json"],
        ),
    ]


def every_line_and_units(events):
    lines = [tuple(line.values()) for e in events for file in e.files.values() for line in file]
    units = Counter()
    for _sale_id, product_id, quantity in set(lines):
        if quantity is not None and quantity > 0:
            units[product_id] += quantity
    return lines, units.items()


units = PipelineExercise(
    "units_pipeline",
    inputs={"landing": Landing()},
    tables={"bronze_sales": SALE, "units_sold": "product_id long, units long"},
    script=two_days,
    expected=every_line_and_units,
    hints=[
        "Which table must remember rows whose file has gone, and which must change rows that it "
        "has already written? One is a `@dp.table`, the other a `@dp.materialized_view`.",
        "Bronze is `spark.readStream.schema(...).json(landing)`. For the report, start from "
        '`spark.sql("SELECT DISTINCT * FROM bronze_sales")`, then filter, group and `agg`.',
    ],
    why="The streaming table appends each file once and keeps its rows after the file has gone. "
    "The materialized view reads all of bronze on each run, so it sees repeats across files and "
    "can change a total.",
    otherwise="A temporary view between the two for the valid, distinct sales, or the whole "
    "report as one `spark.sql` query.",
)


def declare(spark, landing, sales="SELECT DISTINCT * FROM bronze_sales WHERE quantity > 0"):
    @dp.materialized_view
    def units_sold():
        return spark.sql(sales).groupBy("product_id").agg(F.sum("quantity").alias("units"))

    if landing:

        @dp.table
        def bronze_sales():
            return spark.readStream.schema(SALE).json(landing)


@units.mistake(
    "A sale that was sent twice is added twice. A checkpoint remembers files, not rows, so the "
    "report must remove the repeats."
)
def adds_repeats(spark, landing):
    declare(spark, landing, "SELECT * FROM bronze_sales WHERE quantity > 0")


@units.mistake(
    "`bronze_sales` is a materialized view, so each run recomputes it from the files that are "
    "there now, and an archived file's rows are lost. Make it a streaming table.",
    at="the second file",
)
def recomputes_bronze(spark, landing):
    declare(spark, None)

    @dp.materialized_view
    def bronze_sales():
        return spark.read.schema(SALE).json(landing)


@units.mistake(
    "`@dp.table` declares a streaming table, and was given a batch query. Bronze needs "
    "`spark.readStream`; the report needs `@dp.materialized_view`."
)
def gives_a_table_a_batch_query(spark, landing):
    declare(spark, None)

    @dp.table
    def bronze_sales():
        return spark.read.schema(SALE).json(landing)
