"""The situations that an answer is tried on."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparkcourse.checking.contract import as_declared
from sparkcourse.checking.verdict import Code, Section, TableView
from sparkcourse.observe.tables import Table, to_frame

Inputs = Mapping[str, Any]
"""For each parameter: a list of rows, a Table if its columns vary, or a plain value."""

Case = Callable[[Random], Inputs] | Callable[[], Inputs]
"""A function named after the situation that it makes. It may give more inputs than are used."""


@dataclass(frozen=True)
class Situation:
    name: str
    inputs: Inputs
    partitions: int = 1

    @property
    def tables(self) -> dict[str, Table]:
        return {name: value for name, value in self.inputs.items() if isinstance(value, Table)}

    @property
    def size(self) -> int:
        return sum(len(table.rows) for table in self.tables.values())

    def with_tables(self, tables: Mapping[str, Table]) -> "Situation":
        return replace(self, inputs={**self.inputs, **tables})

    def for_python(self) -> list[Any]:
        return [v.records() if isinstance(v, Table) else v for v in self.inputs.values()]

    def for_spark(self, spark: SparkSession) -> dict[str, Any]:
        frames = {name: to_frame(spark, table) for name, table in self.tables.items()}
        if self.partitions == 1:
            # Spark skips every shuffle when it knows that there is one partition.
            frames = {name: frame.coalesce(1) for name, frame in frames.items()}
        return {**self.inputs, **frames}

    def section(self, title: str) -> Section:
        exhibits = (
            TableView(name, as_declared(value))
            if isinstance(value, Table)
            else Code(f"{name} = {value!r}")
            for name, value in self.inputs.items()
        )
        return Section(title, tuple(exhibits))


def situation_from(case: Case, parameters: Mapping[str, str | type], seed: str) -> Situation:
    """`parameters` gives each table's schema, and the type of each plain value."""
    made = make(case, Random(f"{seed}/{case.__name__}"))
    inputs = {
        name: Table.of(kind, made[name])
        if isinstance(kind, str) and not isinstance(made[name], Table)
        else made[name]
        for name, kind in parameters.items()
    }
    return Situation(case.__name__.replace("_", " "), inputs)


def spread_out(situation: Situation) -> Situation:
    """Backwards and over several partitions, for answers that lean on row order."""
    tables = {name: table.with_rows(table.rows[::-1]) for name, table in situation.tables.items()}
    return Situation(f"{situation.name}, spread out", {**situation.inputs, **tables}, partitions=3)


def with_twins(case: Case, **id_positions: int | None) -> Case:
    """The case with every row of the named tables twice over, which exposes a stray `distinct`.

    Give the position of a table's unique number, so that twins get new ones, or None for copies.
    """

    def twin(row: Any, position: int | None, offset: int) -> tuple[Any, ...]:
        return tuple(value + offset if p == position else value for p, value in enumerate(row))

    def rows_that_have_twins(rng: Random) -> Inputs:
        inputs = dict(make(case, rng))
        for name, position in id_positions.items():
            rows = inputs[name]
            ids = [0] if position is None else [row[position] for row in rows]
            offset = max(ids, default=0) - min(ids, default=0) + 1
            inputs[name] = [*rows, *(twin(row, position, offset) for row in rows)]
        return inputs

    return rows_that_have_twins


def make(case: Callable[..., Inputs], rng: Random) -> Inputs:
    return case(rng) if inspect.signature(case).parameters else case()


def sql(query: str) -> DataFrame:
    """For known mistakes written in SQL, which have no notebook `spark` to use."""
    return SparkSession.active().sql(query)
