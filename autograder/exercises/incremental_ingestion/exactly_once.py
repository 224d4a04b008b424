"""The loaders that must take each file, each batch and each sale once."""

from uuid import uuid4

from pyspark.sql import functions as F

from sparkcourse.checking import Event, LoadExercise, Target

from .._loads import FOLDERS, append_to, for_each_batch, landed, merge, read_json

SALE = "sale_id long, quantity int"


def sales(ids, quantities):
    return [{"sale_id": i, "quantity": q} for i, q in zip(ids, quantities, strict=True)]


def a_week_of_files(rng):
    a, b, c, d = sorted(rng.sample(range(1, 99), 4))
    late = sales([a], [rng.randint(1, 5)])
    return [
        Event(
            "the first load",
            files={
                "03-03.json": sales([b, c], [rng.randint(1, 5), None]),
                "03-04.json": sales([d], [0]),
            },
        ),
        Event("the rerun"),
        Event("the late file", files={"03-02.json": late}, archived=["03-03.json"]),
        Event("the redelivered file", files={"03-02-again.json": late * 2}),
        Event("the restart after a crash", crashed=True),
    ]


def every_line_with_its_file(events):
    return [(line["sale_id"], line["quantity"], name) for name, line in landed(events)]


bronze = LoadExercise(
    "load_new_orders",
    inputs={**FOLDERS, "target": Target(f"{SALE}, source_file string")},
    script=a_week_of_files,
    expected=every_line_with_its_file,
    hints=[
        "Start from the lesson's `load`, with the parameters in place of its paths and table.",
        "Every file source has a hidden column, `_metadata`. Add `_metadata.file_name` to the "
        "stream as `source_file` before you write it.",
    ],
    why="The checkpoint remembers which files have been read, and the Delta sink remembers which "
    "batches it has written. Between them, neither a rerun nor a crash can load a file twice.",
    otherwise="`foreachBatch` with `txnAppId` and `txnVersion`, as in the next section.",
)


def with_file(landing, file="_metadata.file_name"):
    return read_json(landing, SALE).withColumn("source_file", F.expr(file))


@bronze.mistake("`file_path` is the whole path. The task asks for `_metadata.file_name`.")
def keeps_the_whole_path(landing, checkpoint, target):
    append_to(target, with_file(landing, "_metadata.file_path"), checkpoint)


@bronze.mistake(
    "Each run starts from an empty checkpoint, so every file looks new. Use `checkpoint` as it is, "
    "and never delete it.",
    at="the rerun",
)
def makes_a_new_checkpoint(landing, checkpoint, target):
    append_to(target, with_file(landing), f"{checkpoint}/{uuid4()}")


@bronze.mistake(
    "A batch holds only the new files, so overwriting the table with it loses the earlier ones.",
    at="the late file",
)
def overwrites_with_each_batch(landing, checkpoint, target):
    def write(batch, _):
        batch.write.insertInto(target, overwrite=True)

    for_each_batch(write, with_file(landing), checkpoint)


@bronze.mistake(
    "Repeated sales are dropped. Bronze records what arrived, repeats included.",
    at="the redelivered file",
)
def drops_repeated_sales(landing, checkpoint, target):
    append_to(target, with_file(landing).dropDuplicates(["sale_id"]), checkpoint)


@bronze.mistake(
    "A plain append in `foreachBatch` writes a repeated batch again. `toTable` would not.",
    at="the restart after a crash",
)
def appends_each_batch(landing, checkpoint, target):
    def write(batch, _):
        batch.write.mode("append").saveAsTable(target)

    for_each_batch(write, with_file(landing), checkpoint)


def a_crash_between_two_files(rng):
    a, b, c, d, e = sorted(rng.sample(range(1, 99), 5))
    first = sales([a, b, c], [1, 0, None])
    second = [*first[:2], *sales([d, d, e], [*[rng.randint(2, 9)] * 2, -rng.randint(1, 5)])]
    return [
        Event("the first load", files={"03-02.json": first}),
        Event("the restart after a crash", crashed=True),
        Event("the next file", files={"03-03.json": second}),
    ]


def split_by_quantity(events):
    rows = [(line["sale_id"], line["quantity"]) for _, line in landed(events)]
    good = [row for row in rows if row[1] is not None and row[1] > 0]
    return good, [row for row in rows if row not in good]


routing = LoadExercise(
    "route_orders",
    inputs={**FOLDERS, "accepted": Target(SALE), "rejected": Target(SALE)},
    script=a_crash_between_two_files,
    expected=split_by_quantity,
    hints=[
        "One fault loses a row on the very first run: what are `NULL > 0` and `NULL <= 0`?",
        "The other shows after a crash, when `write` is called again with the same `batch_id`. "
        "Both appends need the options `txnAppId` (a fixed name) and `txnVersion` (the batch id).",
    ],
    why="Each table keeps its own record of the last batch it took, so a repeated batch fills in "
    "whichever write was missed and skips the other. `coalesce` makes the rule true or false for "
    "every row, so none falls between the tables.",
    otherwise="Two streams that each end in `toTable`, with a subfolder of `checkpoint` each. "
    "That reads every file twice.",
)

GOOD = "coalesce(quantity > 0, false)"


def route(landing, checkpoint, rules, options):
    """`rules` gives each table's condition, and `options` the writer's for a table and a batch."""

    def write(batch, batch_id):
        for table, rule in rules.items():
            writer = batch.filter(rule).write.options(**options(table, batch_id))
            writer.mode("append").saveAsTable(table)

    for_each_batch(write, read_json(landing, SALE), checkpoint)


def numbered(table, batch_id):
    return {"txnAppId": "route", "txnVersion": batch_id}


@routing.mistake(
    "For a NULL quantity, `quantity > 0` and its opposite are both NULL, so neither filter keeps "
    "the row. It belongs in `rejected`."
)
def loses_unknown_quantities(landing, checkpoint, accepted, rejected):
    route(landing, checkpoint, {accepted: "quantity > 0", rejected: "quantity <= 0"}, numbered)


@routing.mistake(
    "Delta cannot tell that it has seen this batch. Each write needs both `txnVersion`, the batch "
    "id, and a `txnAppId` that is the same on every run.",
    at="the restart after a crash",
)
def appends_blindly(landing, checkpoint, accepted, rejected):
    route(landing, checkpoint, {accepted: GOOD, rejected: f"NOT {GOOD}"}, lambda *_: {})


@routing.mistake(
    "Only the write to `accepted` is protected. Each table keeps its own record of batches, so "
    "each write needs the two options.",
    at="the restart after a crash",
)
def protects_one_table(landing, checkpoint, accepted, rejected):
    def options(table, batch_id):
        return numbered(table, batch_id) if table == accepted else {}

    route(landing, checkpoint, {accepted: GOOD, rejected: f"NOT {GOOD}"}, options)


@routing.mistake(
    "`txnVersion` never rises, so Delta takes every later batch for a repeat. Pass `batch_id`.",
    at="the next file",
)
def never_raises_the_version(landing, checkpoint, accepted, rejected):
    rules = {accepted: GOOD, rejected: f"NOT {GOOD}"}
    route(landing, checkpoint, rules, lambda table, _: numbered(table, 1))


def sales_sent_twice(rng):
    a, b, c, d = sorted(rng.sample(range(1, 99), 4))
    quantity = rng.randint(1, 5)
    first = sales([b, c, b, d], [quantity, quantity, quantity, None])
    return [
        Event("the first load", files={"03-02.json": first}),
        Event("the redelivered file", files={"03-02-again.json": [*first[2:], *sales([a], [0])]}),
        Event("the restart after a crash", crashed=True),
    ]


def one_row_a_sale(events):
    return list({line["sale_id"]: line["quantity"] for _, line in landed(events)}.items())


silver = LoadExercise(
    "load_each_sale_once",
    inputs={**FOLDERS, "target": Target(SALE)},
    script=sales_sent_twice,
    expected=one_row_a_sale,
    hints=[
        "A repeat can be in the table already, or beside its twin in the same batch. "
        "Each needs its own cure.",
        'In `foreachBatch`: `batch.dropDuplicates(["sale_id"])`, then a MERGE on `sale_id` '
        "with only a `WHEN NOT MATCHED` clause.",
    ],
    why="MERGE compares each source row with the table, never with the other source rows, so the "
    "batch is deduplicated first. A keyed insert is idempotent by nature: a repeated batch finds "
    "all its keys there, and needs no `txnVersion`.",
    otherwise='`dropDuplicates(["sale_id"])` on the stream itself, then `toTable`. That keeps '
    "every id in the checkpoint's state for ever, where MERGE keeps no state at all.",
)


def merge_new(landing, checkpoint, target, on, prepare):
    def write(batch, _):
        merge(prepare(batch), target, on, "WHEN NOT MATCHED THEN INSERT *")

    for_each_batch(write, read_json(landing, SALE), checkpoint)


@silver.mistake(
    "Two copies in one batch both get in: neither is in the table when the batch starts. "
    "Deduplicate the batch itself."
)
def trusts_merge_within_a_batch(landing, checkpoint, target):
    merge_new(landing, checkpoint, target, "t.sale_id = s.sale_id", lambda batch: batch)


@silver.mistake(
    "Repeats are dropped within a batch, but nothing compares the batch with the table.",
    at="the redelivered file",
)
def deduplicates_only_the_batch(landing, checkpoint, target):
    def write(batch, _):
        batch.distinct().write.mode("append").saveAsTable(target)

    for_each_batch(write, read_json(landing, SALE), checkpoint)


@silver.mistake(
    "Matching on `quantity` too fails when it is NULL, since NULL equals nothing. "
    "Match on the key alone.",
    at="the redelivered file",
)
def matches_on_every_column(landing, checkpoint, target):
    on = "t.sale_id = s.sale_id AND t.quantity = s.quantity"
    merge_new(landing, checkpoint, target, on, lambda batch: batch.distinct())


@silver.mistake(
    "A crash rolls the stream's state back, so the repeated batch passes `dropDuplicates` again, "
    "and a plain append writes it again. Use MERGE or `toTable`.",
    at="the restart after a crash",
)
def appends_a_deduplicated_stream(landing, checkpoint, target):
    def write(batch, _):
        batch.write.mode("append").saveAsTable(target)

    for_each_batch(write, read_json(landing, SALE).dropDuplicates(["sale_id"]), checkpoint)
