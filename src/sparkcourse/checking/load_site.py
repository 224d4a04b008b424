"""The folders and tables on which a loader is tried. They are new for every trial."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from sparkcourse.checking.attempt import read_result
from sparkcourse.checking.load_script import (
    Batch,
    Checkpoint,
    Event,
    Landing,
    Role,
    Target,
    as_text,
)
from sparkcourse.observe.checkpoints import forget_last_commits
from sparkcourse.observe.tables import Table, to_frame
from sparkcourse.runtime.scratch import temporary_folder
from sparkcourse.runtime.state import borrowed


@dataclass(frozen=True)
class Site:
    spark: SparkSession
    parameters: Mapping[str, Role]
    folder: Path
    schema: str

    @property
    def landing(self) -> Path:
        return self.folder / "landing"

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint"

    def table_name(self, parameter: str) -> str:
        """Not the parameter's own name, which would let `MERGE INTO target` work by accident."""
        return f"{self.schema}.{parameter}_table"

    def stage(self, event: Event) -> None:
        if event.crashed:
            forget_last_commits(self.checkpoint)
        for name in event.archived:
            (self.landing / name).unlink()
        for name, lines in event.files.items():
            text = "".join(f"{as_text(line)}\n" for line in lines)
            (self.landing / name).write_text(text, encoding="utf-8")

    def arguments(self, event: Event) -> dict[str, Any]:
        return {name: self._argument(name, role, event) for name, role in self.parameters.items()}

    def read_targets(self) -> dict[str, Table]:
        return {name: self._read(self.table_name(name)) for name in targets(self.parameters)}

    def _read(self, name: str) -> Table:
        """The site's own path is cut out of values, so that two trials can be compared."""
        table = read_result(self.spark.table(name))
        return table.with_rows(
            [v.replace(str(self.folder), "/…") if type(v) is str else v for v in row]
            for row in table.rows
        )

    def _argument(self, name: str, role: Role, event: Event) -> Any:
        match role:
            case Landing():
                return str(self.landing)
            case Checkpoint():
                return str(self.checkpoint)
            case Batch(schema):
                return to_frame(self.spark, Table.of(schema, event.rows)).coalesce(1)
            case Target():
                return self.table_name(name)


@contextmanager
def fresh_site(
    spark: SparkSession, parameters: Mapping[str, Role], settings: Mapping[str, str]
) -> Iterator[Site]:
    """The site's schema is the current one, so a bare table name cannot reach the lesson's."""
    with temporary_folder() as folder:
        site = Site(spark, parameters, folder, f"check_{uuid.uuid4().hex[:8]}")
        site.landing.mkdir()
        spark.sql(f"CREATE SCHEMA {site.schema}")
        try:
            with borrowed(spark, settings):
                spark.catalog.setCurrentDatabase(site.schema)
                for name, target in targets(parameters).items():
                    spark.sql(f"CREATE TABLE {site.table_name(name)} ({target.schema}) USING delta")
                yield site
        finally:
            spark.sql(f"DROP SCHEMA IF EXISTS {site.schema} CASCADE")


def targets(parameters: Mapping[str, Role]) -> dict[str, Target]:
    return {name: role for name, role in parameters.items() if isinstance(role, Target)}
