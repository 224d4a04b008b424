"""The loader that keeps whatever does not fit its schema."""

import json

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from sparkcourse.checking import Event, LoadExercise, Target

from .._loads import FOLDERS, append_to, landed

FIELDS = ("sale_id", "quantity")


def a_source_that_drifts(rng):
    ids = iter(sorted(rng.sample(range(1, 99), 9)))

    def sale(**fields):
        return json.dumps({"sale_id": next(ids), **fields})

    tidy = [
        json.dumps({"quantity": rng.randint(1, 5), "sale_id": next(ids)}),
        sale(quantity=None),
        sale(),
    ]
    extra = rng.choice(["coupon", "channel", "gift"])
    wider = [sale(quantity=1, **{extra: "A"}), sale(qty=2), sale(quantity=3, note=None)]
    broken = [sale(quantity=rng.choice(["two", "six"])), sale(quantity=4)[:-7], sale(quantity=5)]
    return [
        Event("the first load", files={"03-02.json": [*tidy, tidy[0]]}),
        Event("the new columns", files={"03-03.json": wider}),
        Event("the broken lines", files={"03-04.json": broken}),
        Event("the restart after a crash", crashed=True),
    ]


def parsed(line):
    try:
        fields = json.loads(line)
    except json.JSONDecodeError:
        return None, None, line
    readable = {
        name: value
        for name, value in fields.items()
        if name in FIELDS and isinstance(value, int | None)
    }
    return *map(readable.get, FIELDS), None if readable == fields else line


rescue = LoadExercise(
    "load_with_rescue",
    inputs={**FOLDERS, "target": Target("sale_id long, quantity int, rescued string")},
    script=a_source_that_drifts,
    expected=lambda events: [parsed(line) for _, line in landed(events)],
    hints=[
        "Read with `spark.readStream.text(landing)`, so that you have each line as `value`. "
        "Then parse it with `F.from_json`.",
        "A line needs rescue if the parser filled `_corrupt_record`, or if `F.json_object_keys` "
        "lists a name that you do not know. Neither test catches the other's lines.",
        "`F.size(F.array_except(keys, F.lit([...]))) > 0` finds an unknown name, and "
        '`F.when(condition, F.col("value"))` is NULL wherever the condition is not true.',
    ],
    why="Text can always be read, so no line stops the load or goes missing. The parser reports "
    "broken lines and wrong types, the list of keys reveals new fields, and the table's columns "
    "never change.",
    otherwise="`try_parse_json` and `try_variant_get`. Or keep every raw line in bronze and parse "
    "on the way to silver, which costs more storage and needs no rule at all.",
)

CORRUPT = "sale._corrupt_record IS NOT NULL"
UNKNOWN = "size(array_except(json_object_keys(value), array('sale_id', 'quantity'))) > 0"


def load(landing, checkpoint, target, rescue_if, keep="true"):
    sale = F.from_json("value", "sale_id long, quantity int, _corrupt_record string")
    lines = SparkSession.active().readStream.text(landing).withColumn("sale", sale).filter(keep)
    rows = lines.selectExpr(
        "sale.sale_id", "sale.quantity", f"if({rescue_if}, value, NULL) AS rescued"
    )
    append_to(target, rows, checkpoint)


@rescue.mistake("A field that is missing or `null` is simply NULL. That line needs no rescue.")
def rescues_every_null(landing, checkpoint, target):
    load(landing, checkpoint, target, f"sale.quantity IS NULL OR {UNKNOWN}")


@rescue.mistake(
    "`_corrupt_record` stays NULL for a well-formed line with an extra field. Look at the line's "
    "keys as well.",
    at="the new columns",
)
def trusts_the_corrupt_record(landing, checkpoint, target):
    load(landing, checkpoint, target, CORRUPT)


@rescue.mistake(
    "Counting the keys misses a renamed field: there are still two. Compare their names.",
    at="the new columns",
)
def counts_the_keys(landing, checkpoint, target):
    load(landing, checkpoint, target, f"{CORRUPT} OR size(json_object_keys(value)) > 2")


@rescue.mistake(
    'A value such as `"two"` is valid JSON under a known name, so only the parser notices it. '
    "Test `_corrupt_record`, and take it from a column that holds the whole parsed struct: "
    "picked straight off the `from_json` call, it misses wrong types.",
    at="the broken lines",
)
def misses_wrong_types(landing, checkpoint, target):
    load(landing, checkpoint, target, f"json_object_keys(value) IS NULL OR {UNKNOWN}")


@rescue.mistake(
    "The line that cannot be parsed is dropped. Keep it, with NULL in the typed columns.",
    at="the broken lines",
)
def drops_broken_lines(landing, checkpoint, target):
    load(landing, checkpoint, target, f"{CORRUPT} OR {UNKNOWN}", keep="sale.sale_id IS NOT NULL")
