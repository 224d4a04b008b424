"""The table kind: DataFrames and plain values in, rows out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparkcourse.checking.attempt import (
    Slip,
    as_frame,
    attempting,
    call,
    ignored_arguments,
    read_result,
)
from sparkcourse.checking.cases import Case, Situation, situation_from, spread_out
from sparkcourse.checking.diagnosis import diagnose
from sparkcourse.checking.difference import Difference, difference, same_table
from sparkcourse.checking.exercise import Answer, Conditions, Exercise, Mistake
from sparkcourse.checking.shrink import shrink
from sparkcourse.checking.verdict import Verdict
from sparkcourse.observe.tables import Table
from sparkcourse.runtime.errors import SparkIsBusy
from sparkcourse.runtime.state import borrowed

# What the tasks assume, whatever a notebook has set since it started.
MEANING = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "false",
}

# On a few rows, planning, compiling and scheduling are the whole cost.
TINY_DATA = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.limit.initialNumPartitions": "16",
    # Or the planner itself evaluates the first steps, as if all rows were in one partition.
    "spark.sql.optimizer.excludedRules": (
        "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation"
    ),
}


@dataclass(frozen=True)
class Run:
    """What an answer did in one situation."""

    outcome: list[Table] | Slip
    arguments: Mapping[str, Any]
    frames: Sequence[DataFrame] = ()

    def agrees_with(self, other: "Run") -> bool:
        mine, theirs = self.outcome, other.outcome
        if isinstance(mine, Slip) or isinstance(theirs, Slip):
            return isinstance(mine, Slip) and isinstance(theirs, Slip) and mine.kind == theirs.kind
        return all(map(same_table, mine, theirs))


@dataclass(eq=False, kw_only=True)
class TableExercise(Exercise):
    inputs: Mapping[str, str | type]
    """Each parameter in order, with its schema, or its type if it is a plain value."""
    returns: str | Mapping[str, str]
    """The result's schema, or for several results the name and schema of each."""
    cases: Sequence[Case]
    expected: Callable[..., Any]
    """Plain Python over named tuples. For each result: its rows, or a Table if columns vary."""
    allows: Callable[..., bool] = lambda *_: True
    """Whether the task admits an input. Needed only if dropping rows can break its rules."""
    ordered_rows: bool = False
    ordered_columns: bool = False
    _mistake_runs: dict[tuple[Mistake, str], Run] = field(default_factory=dict, init=False)

    def situations(self, seed: str) -> list[Situation]:
        """Smallest first, so that the first failure is already easy to read."""
        made = [situation_from(case, self.inputs, seed) for case in self.cases]
        made.sort(key=lambda situation: situation.size)
        return [*made, spread_out(made[-1])]

    def judge(self, answer: Answer, conditions: Conditions) -> Verdict:
        situations = self.situations(conditions.seed)
        with borrowed(conditions.spark, MEANING | TINY_DATA):
            for situation in situations:
                run = self._run(answer, situation, conditions.spark)
                if self._fault(run, situation):
                    return self._explain(answer, run, situation, conditions)
        return self.passed(f"Right on all {len(situations)} sets of test rows.")

    def _run(self, answer: Answer, situation: Situation, spark: SparkSession) -> Run:
        for setting in ("shuffle.partitions", "leafNodeDefaultParallelism"):
            spark.conf.set(f"spark.sql.{setting}", situation.partitions)
        arguments = situation.for_spark(spark)
        try:
            with attempting(spark, answer, self.seconds):
                frames = self._as_frames(call(answer, arguments))
                return Run([read_result(frame) for frame in frames], arguments, frames)
        except Slip as slip:
            return Run(slip, arguments)

    def _as_frames(self, result: Any) -> list[DataFrame]:
        if isinstance(self.returns, str) or result is None:
            return [as_frame(result)]
        if not isinstance(result, tuple | list) or len(result) != len(self.returns):
            wanted = f"{len(self.returns)} DataFrames: `return {', '.join(self.returns)}`"
            raise Slip("not a frame", f"Your function must give back {wanted}.")
        return [as_frame(part) for part in result]

    def _expected_tables(self, situation: Situation) -> dict[str, Table]:
        """Keyed by the words that begin a sentence about each."""
        rows = self.expected(*situation.for_python())
        if isinstance(self.returns, str):
            results = [("Your result", self.returns, rows)]
        else:
            pairs = zip(self.returns.items(), rows, strict=True)
            results = [(f"Your `{name}`", schema, part) for (name, schema), part in pairs]
        return {
            subject: part if isinstance(part, Table) else Table.of(schema, part)
            for subject, schema, part in results
        }

    def _fault(self, run: Run, situation: Situation) -> Slip | Difference | None:
        if isinstance(run.outcome, Slip):
            return run.outcome
        differences = (
            difference(
                expected,
                actual,
                subject=subject,
                ordered_rows=self.ordered_rows,
                ordered_columns=self.ordered_columns,
            )
            for (subject, expected), actual in zip(
                self._expected_tables(situation).items(), run.outcome, strict=True
            )
        )
        return next(filter(None, differences), None)

    def _explain(
        self, answer: Answer, run: Run, situation: Situation, conditions: Conditions
    ) -> Verdict:
        fault = self._fault(run, situation)
        if isinstance(fault, Slip) and (fault.is_runaway or fault.kind == "not attempted"):
            return fault.verdict(self.name)
        if isinstance(fault, Difference) and (
            sentence := ignored_arguments(answer, run.frames, run.arguments)
        ):
            return self.failed(sentence)
        mistake = (
            self._diagnose(answer, run, situation, conditions) if conditions.diagnose else None
        )
        rows_matter = (
            fault.depends_on_rows if isinstance(fault, Slip) else not (fault and fault.in_columns)
        )
        if rows_matter and conditions.shrink:
            situation, fault = self._smallest(answer, situation, fault, conditions.spark)
        assert fault is not None
        title = "The smallest input that shows it"
        if situation.partitions > 1:
            title += f", spread over {situation.partitions} partitions"
        shown = [situation.section(title)] if rows_matter else []
        rest = fault.sections if isinstance(fault, Slip) else [fault.section()]
        verdict = replace(
            self.failed(fault.headline, *shown, *rest), failing_input=situation.inputs
        )
        return mistake.named_in(verdict) if mistake else verdict

    def _smallest(
        self, answer: Answer, situation: Situation, fault: Any, spark: SparkSession
    ) -> tuple[Situation, Slip | Difference]:
        gave_up = False

        def still_fails(smaller: Situation) -> bool:
            nonlocal fault, gave_up
            if gave_up or not self.allows(*smaller.for_python()):
                return False
            try:
                found = self._fault(self._run(answer, smaller, spark), smaller)
            except SparkIsBusy:
                gave_up = True
                return False
            gave_up = isinstance(found, Slip) and found.is_runaway
            if found is None or _sort_of(found) != _sort_of(fault):
                return False
            fault = found
            return True

        return shrink(situation, still_fails), fault

    def _diagnose(
        self, answer: Answer, run: Run, failing: Situation, conditions: Conditions
    ) -> Mistake | None:
        """Many wrong answers agree on a few rows, so the two largest cases must agree as well."""
        runs = {repr(failing): run}

        def agrees(mistake: Mistake, situation: Situation) -> bool:
            key = repr(situation)
            if key not in runs:
                runs[key] = self._run(answer, situation, conditions.spark)
            if (mistake, key) not in self._mistake_runs:
                self._mistake_runs[mistake, key] = self._run(
                    mistake.answer, situation, conditions.spark
                )
            return runs[key].agrees_with(self._mistake_runs[mistake, key])

        *small, large, largest, _spread = [failing, *self.situations(conditions.seed)]
        return diagnose(self.mistakes, agrees, [failing, largest, large], small)


def _sort_of(fault: Slip | Difference) -> str | bool:
    return fault.kind if isinstance(fault, Slip) else fault.in_columns
