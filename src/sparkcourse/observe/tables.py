"""Small tables as plain Python data, and the way to and from DataFrames."""

from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, types
from pyspark.sql.pandas.types import to_arrow_schema

from sparkcourse.observe.collecting import collect_rows
from sparkcourse.observe.type_names import base_name, name_and_type, split_at_commas
from sparkcourse.observe.values import pairs_of

Row = tuple[Any, ...]


_FAMILIES = {
    **dict.fromkeys(
        ["tinyint", "smallint", "int", "bigint", "float", "double", "decimal"], "number"
    ),
    **dict.fromkeys(["char", "varchar"], "string"),
    "timestamp_ntz": "timestamp",
}


class Column(NamedTuple):
    name: str
    type: str

    @property
    def family(self) -> str:
        """Types of one family, such as int and double, can hold the same answer."""
        base = base_name(self.type)
        return _FAMILIES.get(base, base)


@dataclass(frozen=True)
class Table:
    """Timestamps in `rows` are naive and mean UTC, unless they were read in the session's zone."""

    columns: tuple[Column, ...]
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, schema: str, rows: Iterable[Sequence[Any]] = ()) -> Self:
        """`Table.of("id int, name string", [(1, "Ada")])`"""
        table = cls(_parse_schema(schema), tuple(map(tuple, rows)))
        for row in table.rows:
            if len(row) != len(table.columns):
                raise ValueError(f"The row {row} does not fit the schema {schema!r}.")
        return table

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def with_rows(self, rows: Iterable[Sequence[Any]]) -> Self:
        return type(self)(self.columns, tuple(map(tuple, rows)))

    def records(self) -> list[Any]:
        """The rows as named tuples."""
        record = _record_type(self.names)
        return [record(*row) for row in self.rows]


def to_frame(spark: SparkSession, table: Table) -> DataFrame:
    """Through Arrow, so that reading the frame never starts a Python worker."""
    schema = _spark_schema(table.columns)
    rows = [_for_arrow(row, schema) for row in table.rows]
    arrow = pa.Table.from_pylist(rows, to_arrow_schema(schema, timezone="UTC"))
    return spark.createDataFrame(arrow, schema)


def read_table(frame: DataFrame, limit: int, *, in_session_zone: bool = False) -> Table:
    """The first `limit` rows. Timestamps are in UTC, or as a clock in the session's zone shows."""
    return Table(columns_of(frame), tuple(collect_rows(frame, limit, in_session_zone)))


def columns_of(frame: DataFrame) -> tuple[Column, ...]:
    return tuple(Column(field.name, field.dataType.simpleString()) for field in frame.schema)


def _for_arrow(value: Any, kind: types.DataType) -> Any:
    """Arrow takes a struct as a dict, and a variant, which a Table holds as JSON, as its bytes."""
    match kind:
        case _ if value is None:
            return None
        case types.ArrayType():
            return [_for_arrow(item, kind.elementType) for item in value]
        case types.MapType():
            entries = pairs_of(value) if isinstance(value, Mapping) else value
            return [(key, _for_arrow(item, kind.valueType)) for key, item in entries]
        case types.StructType():
            items = [*map(value.get, kind.names)] if isinstance(value, Mapping) else value
            return {f.name: _for_arrow(v, f.dataType) for f, v in zip(kind, items, strict=True)}
        case types.VariantType():
            variant = types.VariantVal.parseJson(value)
            return {"value": variant.value, "metadata": variant.metadata}
    return value


@cache
def _parse_schema(schema: str) -> tuple[Column, ...]:
    pairs = map(name_and_type, split_at_commas(schema))
    return tuple(Column(name, "bigint" if kind == "long" else kind) for name, kind in pairs)


@cache
def _spark_schema(columns: tuple[Column, ...]) -> types.StructType:
    return types.StructType(
        [types.StructField(name, types.DataType.fromDDL(kind)) for name, kind in columns]
    )


@cache
def _record_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)
