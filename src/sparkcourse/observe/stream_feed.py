"""Streaming DataFrames whose rows arrive when they are told to."""

from collections.abc import Mapping
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession, types
from pyspark.sql import functions as F

from sparkcourse.observe.lineage import reads_from
from sparkcourse.observe.stream_run import step_position
from sparkcourse.observe.tables import Table, read_table, to_frame
from sparkcourse.runtime.state import using_settings

MOST_STEPS = 50
MOST_ARRIVALS = 1000

# Java's older classes for times use another calendar before 1582, and would move such dates.
_EXACT_TIMES = {"spark.sql.datetime.java8API.enabled": "true"}


class Feed:
    """One stream for each script, a table whose `step` column says when each row arrives.

    All of them are cut from a single source, with a struct column for each script, of which each
    row fills one. With a source each, a micro-batch could start between two pushes and see half a
    step. A feed serves one query.
    """

    def __init__(self, spark: SparkSession, scripts: Mapping[str, Table | DataFrame]) -> None:
        self._spark = spark
        jvm: Any = spark._jvm
        self.scripts: dict[str, Table] = {}
        frames = {}
        with using_settings(spark, _EXACT_TIMES):
            for name, script in scripts.items():
                self.scripts[name], frames[name] = _in_both_forms(spark, name, script)
            self._columns = {name: f"stream_{number}" for number, name in enumerate(scripts)}
            schema, self._rows = self._as_source_rows(frames)
            self._schema = spark._jsparkSession.parseDataType(schema.json())
            sql = jvm.org.apache.spark.sql
            self._source = sql.execution.streaming.runtime.MemoryStream.apply(
                spark._jsparkSession, 1, sql.Encoders.row(self._schema)
            )
        self.last_step = max((step for name in scripts for step in self._steps(name)), default=0)
        source = DataFrame(self._source.toDF(), spark)
        # The cast restores what the source forgets of a type, such as an interval's units.
        self.streams = {
            name: source.where(F.col(field.name).isNotNull())
            .select(F.col(field.name).cast(field.dataType).alias("row"))
            .select("row.*")
            for name, field in zip(scripts, schema, strict=True)
        }

    def supplies(self, frame: DataFrame) -> bool:
        return any(reads_from(frame, stream) for stream in self.streams.values())

    def streams_in(self, plan: str) -> list[str]:
        return [name for name, column in self._columns.items() if f"isnotnull({column}#" in plan]

    def push(self, number: int) -> None:
        jvm: Any = self._spark._jvm
        rows = self._rows_at(number, list(self.scripts))
        self._source.addData(jvm.scala.jdk.javaapi.CollectionConverters.asScala(rows))

    def as_batch(self, name: str, number: int) -> DataFrame:
        """What the source gets from one script at one step, as an ordinary DataFrame."""
        rows = self._rows_at(number, [name])
        with using_settings(self._spark, _EXACT_TIMES):
            batch = self._spark._jsparkSession.createDataFrame(rows, self._schema)
        return DataFrame(batch, self._spark)

    def _steps(self, name: str) -> list[int]:
        script = self.scripts[name]
        return [row[step_position(script)] for row in script.rows]

    def _rows_at(self, number: int, names: list[str]) -> Any:
        jvm: Any = self._spark._jvm
        rows = jvm.java.util.ArrayList()
        for name in names:
            for position, step in enumerate(self._steps(name)):
                if step == number:
                    rows.add(self._rows[name].get(position))
        return rows

    def _as_source_rows(
        self, frames: Mapping[str, DataFrame]
    ) -> tuple[types.StructType, dict[str, Any]]:
        """The source's schema, and its rows from each script. No value leaves the JVM."""
        structs = {name: _without_step(frames[name], s) for name, s in self.scripts.items()}
        kinds = {name: frame.schema.toNullable()[0].dataType for name, frame in structs.items()}
        schema = types.StructType([types.StructField(self._columns[n], kinds[n]) for n in kinds])

        def column(name: str, filled: str) -> Column:
            return F.col("row") if name == filled else F.lit(None).cast(kinds[name])

        rows = {
            filled: frame.select(*(column(name, filled) for name in kinds))._jdf.collectAsList()
            for filled, frame in structs.items()
        }
        return schema, rows


def _in_both_forms(
    spark: SparkSession, name: str, script: Table | DataFrame
) -> tuple[Table, DataFrame]:
    """With the same rows in the same order, though a query may give others each time it runs."""
    if isinstance(script, Table):
        _require_playable(name, script)
        return script, to_frame(spark, script)
    rows = script.limit(MOST_ARRIVALS + 1)._jdf.collectAsList()
    fixed = DataFrame(spark._jsparkSession.createDataFrame(rows, script._jdf.schema()), spark)
    _require_playable(name, table := read_table(fixed, MOST_ARRIVALS + 1))
    return table, fixed


def _without_step(frame: DataFrame, script: Table) -> DataFrame:
    """The other columns as one struct, `row`. They are taken by position, whatever their names."""
    numbered = frame.toDF(*(f"_{position}" for position in range(len(script.names))))
    fields = [F.col(f"_{position}").alias(name) for position, name in enumerate(script.names)]
    del fields[step_position(script)]
    return numbered.select(F.struct(*fields).alias("row"))


def _require_playable(name: str, script: Table) -> None:
    if len(script.columns) == 1:
        raise ValueError(f"`{name}` has no column besides `step`.")
    if len(script.rows) > MOST_ARRIVALS:
        raise ValueError(
            f"`{name}` has more than {MOST_ARRIVALS:,} rows, too many to step through."
        )
    for step in (row[step_position(script)] for row in script.rows):
        if type(step) is not int or not 1 <= step <= MOST_STEPS:
            raise ValueError(
                f"Each `step` in `{name}` must be a whole number from 1 to {MOST_STEPS}, "
                f"and one is {'NULL' if step is None else repr(step)}."
            )
