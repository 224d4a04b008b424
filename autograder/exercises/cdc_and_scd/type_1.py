"""SCD type 1 by MERGE: for batches that come in order, and for batches that do not."""

from pyspark.sql import functions as F

from sparkcourse.checking import Batch, Event, LoadExercise, Target

from .._loads import merge
from ._changes import (
    CHANGES,
    CITIES,
    DELETE,
    INSERT,
    UPDATE,
    Change,
    change_makers,
    newest,
    newest_in_spark,
)

CUSTOMER = "user_id long, name string, city string"
SAME_USER = "t.user_id = s.user_id"


def newest_so_far(events):
    return newest([Change(*row) for event in events for row in event.rows])


def batches_in_order(rng):
    a, b, c, d, e, f = change_makers(rng, 6)
    x, y, z = rng.sample(CITIES, 3)
    first = [
        *(a(2, UPDATE, y), a(1, INSERT, x)),
        *(b(3, INSERT, x), b(4, UPDATE, z)),
        *(c(5, INSERT, y), d(6, UPDATE, None)),
        *(e(7, INSERT, x), e(8, DELETE)),
    ]
    second = [
        (a(9, UPDATE)[0], "Jo", None, UPDATE, 9),
        b(10, DELETE),
        *(c(12, INSERT, z), c(11, DELETE)),
        f(13, INSERT, x),
    ]
    return [
        Event("the first batch", rows=first),
        Event("the second batch", rows=second),
        Event("the same batch again", rows=second),
    ]


def living_customers(events):
    return [c[:3] for c in newest_so_far(events) if c.operation != DELETE]


in_order = LoadExercise(
    "merge_changes",
    inputs={"changes": Batch(CHANGES), "target": Target(CUSTOMER)},
    script=batches_in_order,
    expected=living_customers,
    hints=[
        "First cut the batch down to each user's last change, keeping the deletes. "
        "Then one MERGE on `user_id` does the rest.",
        "Three clauses: matched and a DELETE; matched otherwise; not matched and not a DELETE.",
    ],
    why="After the reduction each user has one source row, so MERGE has one thing to do for each. "
    "Whether to update or insert is decided by what the table holds, not by the word INSERT or "
    "UPDATE, and so the same batch can safely come twice.",
    otherwise="`DeltaTable.forName(spark, target).merge(...)` has a method for each clause.",
)

REMOVE = "WHEN MATCHED AND s.operation = 'DELETE' THEN DELETE"
CHANGE = "WHEN MATCHED THEN UPDATE SET *"
ADD = "WHEN NOT MATCHED AND s.operation != 'DELETE' THEN INSERT *"


@in_order.mistake(
    "The batch is merged as it came, so a new user with two changes is inserted twice. "
    "Reduce it to the last change for each user first."
)
def merges_every_change(changes, target):
    merge(changes, target, SAME_USER, f"{REMOVE} {CHANGE} {ADD}")


@in_order.mistake(
    "A DELETE for a user who is not in the table gets inserted. "
    "`WHEN NOT MATCHED` needs a condition too."
)
def inserts_deletes(changes, target):
    clauses = f"{REMOVE} {CHANGE} WHEN NOT MATCHED THEN INSERT *"
    merge(newest_in_spark(changes), target, SAME_USER, clauses)


@in_order.mistake(
    "Deletes are dropped before the last change is picked, so an older change wins in their place."
)
def ignores_deletes(changes, target):
    upserts = newest_in_spark(changes.filter("operation != 'DELETE'"))
    merge(upserts, target, SAME_USER, f"{CHANGE} {ADD}")


@in_order.mistake(
    "A DELETE is applied as an update, and leaves a row of NULLs. Give it a clause of its own.",
    at="the second batch",
)
def updates_with_deletes(changes, target):
    merge(newest_in_spark(changes), target, SAME_USER, f"{CHANGE} {ADD}")


@in_order.mistake(
    "Users who are not in this batch are removed. A batch holds only what changed, so the "
    "others must stay: no overwrite, and no `NOT MATCHED BY SOURCE`.",
    at="the second batch",
)
def takes_the_batch_for_a_snapshot(changes, target):
    clauses = f"{REMOVE} {CHANGE} {ADD} WHEN NOT MATCHED BY SOURCE THEN DELETE"
    merge(newest_in_spark(changes), target, SAME_USER, clauses)


@in_order.mistake(
    "An INSERT for a user who is in the table is ignored. That happens when a DELETE and a new "
    "INSERT share a batch, so update on any match that is not a DELETE.",
    at="the second batch",
)
def updates_only_on_update(changes, target):
    clauses = f"{REMOVE} WHEN MATCHED AND s.operation = 'UPDATE' THEN UPDATE SET * {ADD}"
    merge(newest_in_spark(changes), target, SAME_USER, clauses)


def batches_out_of_order(rng):
    a, b, c, d, e, f = change_makers(rng, 6)
    x, y, z = rng.sample(CITIES, 3)
    first = [
        *(a(6, UPDATE, y), a(1, INSERT, x)),
        *(b(2, INSERT, x), c(3, INSERT, x), c(4, UPDATE, z)),
        *(d(9, DELETE), e(5, DELETE)),
    ]
    newer = [b(10, DELETE), c(14, UPDATE, None), e(11, INSERT, z), d(15, DELETE)]
    late = [a(4, UPDATE, z), b(7, UPDATE, y), c(12, DELETE), d(8, INSERT, x), f(2, UPDATE, y)]
    return [
        Event("the first batch", rows=first),
        Event("the newer batch", rows=newer),
        Event("the late batch", rows=[*late, e(13, UPDATE, x)]),
        Event("the first batch again", rows=first),
    ]


def customers_and_tombstones(events):
    return [(*c[:3], c.seq, c.operation == DELETE) for c in newest_so_far(events)]


any_order = LoadExercise(
    "apply_scd1",
    inputs={"changes": Batch(CHANGES), "target": Target(f"{CUSTOMER}, seq long, deleted boolean")},
    script=batches_out_of_order,
    expected=customers_and_tombstones,
    hints=[
        "Turn `operation` into a `deleted` column. A DELETE is then a row like any other, "
        "and nothing is ever removed.",
        "Reduce to the last change for each user, then two clauses: update on a match only if "
        "the source's `seq` is higher than the table's, and insert whatever does not match.",
    ],
    why="Each row holds the highest `seq` seen for its user, and the highest of some numbers is "
    "the same in any order, any batching and with any repeats. So the table is too.",
    otherwise="Union the table with the batch, keep each user's last row, and overwrite. "
    "That is right, but rewrites the whole table for every batch.",
)

NEWER = "s.seq > t.seq"
INSERT_ALL = "WHEN NOT MATCHED THEN INSERT *"


def merge_flagged(changes, target, *clauses):
    flagged = newest_in_spark(changes).withColumn("deleted", F.col("operation") == DELETE)
    merge(flagged, target, SAME_USER, " ".join(clauses))


def update_if(condition):
    return f"WHEN MATCHED AND ({condition}) THEN UPDATE SET *"


@any_order.mistake(
    "A DELETE for an unknown user leaves no trace, so their INSERT, when it comes late, will look "
    "new. Insert the tombstone."
)
def forgets_early_deletes(changes, target):
    merge_flagged(changes, target, update_if(NEWER), ADD)


@any_order.mistake(
    "The row is really deleted, and its `seq` with it, so a late update would bring the user "
    "back. Keep a tombstone.",
    at="the newer batch",
)
def removes_the_row(changes, target):
    remove = f"WHEN MATCHED AND {NEWER} AND s.deleted THEN DELETE"
    merge_flagged(changes, target, remove, update_if(NEWER), INSERT_ALL)


@any_order.mistake(
    "A tombstone is never updated, but a change with a higher `seq` must replace it.",
    at="the newer batch",
)
def makes_deletes_final(changes, target):
    merge_flagged(changes, target, update_if(f"{NEWER} AND NOT t.deleted"), INSERT_ALL)


@any_order.mistake(
    "The change that arrives last wins. Update only when the source's `seq` is higher.",
    at="the late batch",
)
def goes_by_arrival(changes, target):
    merge_flagged(changes, target, CHANGE, INSERT_ALL)


@any_order.mistake(
    "Updates are checked against `seq`, but deletes are not. A DELETE can be stale too.",
    at="the late batch",
)
def lets_stale_deletes_win(changes, target):
    merge_flagged(changes, target, update_if(f"{NEWER} OR s.deleted"), INSERT_ALL)


@any_order.mistake(
    "With the `seq` test in `ON`, a stale change does not match, and so it is inserted. "
    "Put the test after `WHEN MATCHED AND`.",
    at="the late batch",
)
def compares_seq_in_the_join(changes, target):
    flagged = newest_in_spark(changes).withColumn("deleted", F.col("operation") == DELETE)
    merge(flagged, target, f"{SAME_USER} AND {NEWER}", f"{CHANGE} {INSERT_ALL}")
