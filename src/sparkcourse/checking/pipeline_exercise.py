"""The pipeline kind: `pyspark.pipelines` definitions, run by Spark after each event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sparkcourse.checking.attempt import Slip, attempting, read_result
from sparkcourse.checking.contract import as_declared
from sparkcourse.checking.exercise import Answer, Conditions
from sparkcourse.checking.load_exercise import LoadExercise
from sparkcourse.checking.load_failure import Failure, Tables, differences
from sparkcourse.checking.load_script import Event
from sparkcourse.checking.load_site import Site, fresh_site
from sparkcourse.checking.table_exercise import MEANING
from sparkcourse.checking.verdict import Code, Section
from sparkcourse.observe.pipelines.errors import PipelineError
from sparkcourse.observe.tables import Table


@dataclass(eq=False, kw_only=True)
class PipelineExercise(LoadExercise):
    """The answer takes `spark`, then `inputs`. `expected` gives the rows of each of `tables`."""

    tables: Mapping[str, str]
    """The name and schema of each table that the pipeline must store."""
    seconds: float = 90

    def _first_failure(
        self, answer: Answer, events: Sequence[Event], conditions: Conditions
    ) -> Failure | None:
        before = self._expected_tables([])
        with fresh_site(conditions.spark, self.inputs, MEANING) as site:
            for count, event in enumerate(events, start=1):
                conditions.report_progress(f"Run {count} of {len(events)}: {event.name} ...")
                expected = self._expected_tables(events[:count])
                try:
                    actual = self._update(answer, site, event)
                except Slip as slip:
                    return Failure(events[:count], before, expected, slip)
                if differences(expected, actual, event.name):
                    return Failure(events[:count], before, expected, actual)
                before = expected
        return None

    def _expected_tables(self, events: Sequence[Event]) -> Tables:
        parts = zip(self.tables.items(), self.expected(events), strict=True)
        return {name: as_declared(Table.of(schema, rows)) for (name, schema), rows in parts}

    def _update(self, answer: Answer, site: Site, event: Event) -> Tables:
        # Here, because every lesson loads every exercise, and few need gRPC.
        from sparkcourse.observe.pipelines.runner import run

        site.stage(event)
        arguments = list(site.arguments(event).values())
        with attempting(site.spark, answer, self.seconds):
            try:
                result = run(site.spark, answer, arguments, schema=site.schema)
            except PipelineError as error:
                raise _as_slip(error, site) from None
            stored = {dataset.name for dataset in result.datasets if dataset.rows is not None}
            for name in self.tables:
                if name not in stored:
                    raise Slip(
                        f"no {name}",
                        f"Your pipeline stores no table named `{name}`. A table takes its "
                        "function's name, and a temporary view is not stored.",
                    )
            return {
                name: read_result(site.spark.table(f"{site.schema}.{name}")) for name in self.tables
            }


def _as_slip(error: PipelineError, site: Site) -> BaseException:
    if isinstance(error.__cause__, NotImplementedError):
        return error.__cause__
    message = str(error).replace(site.schema, "check")
    place = f" at `{error.dataset}`" if error.dataset else ""
    return Slip(
        error.condition, f"Your pipeline failed{place}.", Section("The error", (Code(message),))
    )
