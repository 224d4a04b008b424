"""What the load exercises share: their usual parameters, and parts for known mistakes."""

from collections.abc import Callable, Sequence

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.streaming import DataStreamWriter

from sparkcourse.checking import Checkpoint, Event, Landing

FOLDERS = {"landing": Landing(), "checkpoint": Checkpoint()}


def landed(events: Sequence[Event]) -> list[tuple]:
    """Each line that has arrived, with the name of its file."""
    return [
        (name, line) for event in events for name, lines in event.files.items() for line in lines
    ]


def read_json(landing: str, schema: str) -> DataFrame:
    return SparkSession.active().readStream.schema(schema).json(landing)


def until_done(stream: DataFrame, checkpoint: str) -> DataStreamWriter:
    return stream.writeStream.option("checkpointLocation", checkpoint).trigger(availableNow=True)


def append_to(target: str, stream: DataFrame, checkpoint: str) -> None:
    until_done(stream, checkpoint).toTable(target).awaitTermination()


def for_each_batch(write: Callable, stream: DataFrame, checkpoint: str) -> None:
    until_done(stream, checkpoint).foreachBatch(write).start().awaitTermination()


def merge(source: DataFrame, target: str, on: str, clauses: str) -> None:
    """The source is `s` and the target `t`."""
    query = f"MERGE INTO {target} t USING {{source}} s ON {on} {clauses}"
    source.sparkSession.sql(query, source=source)
