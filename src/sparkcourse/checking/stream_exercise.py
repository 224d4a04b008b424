"""The stream kind: streaming DataFrames in, and a streaming DataFrame out, judged step by step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparkcourse.checking.attempt import Slip, attempting, call, ignored_arguments
from sparkcourse.checking.cases import Case, Situation, situation_from
from sparkcourse.checking.diagnosis import diagnose
from sparkcourse.checking.difference import counted, difference, same_table
from sparkcourse.checking.event_time import EventTime, event_time_reader
from sparkcourse.checking.exercise import Answer, Conditions, Exercise, Mistake
from sparkcourse.checking.stream_attempt import explaining_refusals, frame_and_mode
from sparkcourse.checking.table_exercise import MEANING
from sparkcourse.checking.verdict import Section, Verdict
from sparkcourse.observe.event_times import with_event_times
from sparkcourse.observe.instants import Moment
from sparkcourse.observe.lineage import reads_from
from sparkcourse.observe.stepper import run_steps
from sparkcourse.observe.stream_feed import Feed
from sparkcourse.observe.stream_plan import reads_the_clock, watermarked_columns
from sparkcourse.observe.stream_run import Step, StreamRun, is_script
from sparkcourse.observe.tables import Table, columns_of
from sparkcourse.runtime.state import borrowed

Outcome = StreamRun | Slip


@dataclass(frozen=True)
class Fault:
    step: int
    headline: str
    sections: tuple[Section, ...] = ()


@dataclass(eq=False, kw_only=True)
class StreamExercise(Exercise):
    inputs: Mapping[str, str | type]
    """As for a table. One whose first column is `step int` is a stream, without that column."""
    returns: str
    cases: Sequence[Case]
    """Tried in this order. Each is a whole query, so keep them few, and the first one short."""
    expected: Callable[..., Any]
    """Plain Python over named tuples, giving rows that begin with the step that emits them.

    If there are `delays` it also gets `watermarks`: where that stands after each step, from 0.
    """
    mode: str | None = "append"
    """None if the learner returns the output mode too."""
    delays: Mapping[str, timedelta] = field(default_factory=dict)
    """The watermark that the task asks for on each stream's event time."""
    event_times: Mapping[str, EventTime] = field(default_factory=dict)
    """Where a stream's event time is, unless it is `event_time` or the only timestamp."""
    most_state_rows: int | None = None
    """How many rows the query may still hold at the end of a case."""
    seconds: float = 60
    _mistake_runs: dict[tuple[Mistake, str], Outcome] = field(default_factory=dict, init=False)

    def situations(self, seed: str) -> list[Situation]:
        return [situation_from(case, self.inputs, seed) for case in self.cases]

    def replay_call(self, function: str) -> str:
        mode = "" if self.mode in (None, "append") else f', mode="{self.mode}"'
        return f"step_through({function}, **failing_input({function}){mode})"

    def judge(self, answer: Answer, conditions: Conditions) -> Verdict:
        situations = self.situations(conditions.seed)
        with borrowed(conditions.spark, MEANING):
            for situation in situations:
                conditions.report_progress(f"Stepping through {situation.name} ...")
                # Naming a mistake takes all of the answer's steps; failing it takes one.
                until = None if conditions.diagnose else partial(self._wrong_rows, situation)
                outcome = self._run(answer, situation, conditions.spark, until, for_card=True)
                if verdict := self._failure(outcome, situation):
                    return self._explain(verdict, answer, outcome, situation, conditions)
        steps = sum(map(_last_step, situations))
        return self.passed(f"Right at all {steps} steps of {counted(len(situations), 'stream')}.")

    def _run(
        self,
        answer: Answer,
        situation: Situation,
        spark: SparkSession,
        until: Callable[[Table, Step], object] | None = None,
        for_card: bool = False,
    ) -> Outcome:
        feed = Feed(spark, _scripts(situation))
        arguments = {**situation.for_spark(spark), **feed.streams}
        try:
            with attempting(spark, answer, self.seconds):
                with explaining_refusals():
                    frame, mode = frame_and_mode(call(answer, arguments), self.mode)
                columns = self._columns(frame, feed, arguments)
                with explaining_refusals(watermarked_columns(frame)):
                    run = run_steps(feed, frame, mode, until=until and partial(until, columns))
        except Slip as slip:
            return slip
        if not (for_card or reads_the_clock(frame)) or not self._failure(run, situation):
            return run
        if reads_the_clock(frame):
            return Slip(
                "clock",
                "Your query reads the clock, so its result depends on when it runs. "
                "Use the time that each row carries.",
            )
        return with_event_times(run, feed, frame)

    def _columns(self, frame: DataFrame, feed: Feed, arguments: Mapping[str, Any]) -> Table:
        """What can be judged before the query starts."""
        if not feed.supplies(frame):
            streams = " and ".join(f"`{name}`" for name in feed.streams)
            raise Slip("not a stream", f"Your result must be a stream, built from {streams}.")
        for name in arguments.keys() - feed.streams.keys():
            if isinstance(arguments[name], DataFrame) and not reads_from(frame, arguments[name]):
                raise Slip(
                    "static side unread",
                    f"Your query does not read `{name}`. It has to, in every micro-batch: "
                    "values copied out of a table beforehand never change when the table does.",
                )
        columns = Table(columns_of(frame), ())
        if fault := difference(Table.of(self.returns), columns):
            raise Slip(fault.headline, fault.headline)
        return columns

    def _watermarks(self, situation: Situation) -> list[datetime]:
        """The slowest stream sets it, and until each has had a row, nothing is late."""

        def after(number: int, stream: str) -> datetime:
            script = situation.tables[stream]
            time_of = event_time_reader(stream, script, self.event_times.get(stream))
            times = filter(None, (time_of(row) for row in script.records() if row[0] <= number))
            if (newest := max(times, default=None)) is None:
                return datetime.min
            # Spark keeps a watermark in whole milliseconds.
            return newest - timedelta(microseconds=newest.microsecond % 1000) - self.delays[stream]

        numbers = range(_last_step(situation) + 1)
        return [min(after(number, stream) for stream in self.delays) for number in numbers]

    def _wrong_rows(self, situation: Situation, columns: Table, step: Step) -> Fault | None:
        extras = {"watermarks": self._watermarks(situation)} if self.delays else {}
        expected = self.expected(*situation.for_python(), **extras)
        fault = difference(
            Table.of(self.returns, (row[1:] for row in expected if row[0] == step.number)),
            columns.with_rows(step.emitted),
            subject=f"At step {step.number}, your output",
        )
        if not fault:
            return None
        section = fault.section(f"What step {step.number} should emit, and what it did")
        return Fault(step.number, fault.headline, (section,))

    def _too_much_state(self, run: StreamRun) -> Fault | None:
        last = run.steps[-1]
        if self.most_state_rows is None or last.state_rows <= self.most_state_rows:
            return None
        needed = f"at most {self.most_state_rows}" if self.most_state_rows else "none"
        return Fault(
            last.number,
            f"Your rows are right, but after step {last.number} your query still holds "
            f"{counted(last.state_rows, 'row')} of state, where the task needs {needed}. "
            "On a real stream that would grow until memory ran out.",
        )

    def _wrong_watermark(self, run: StreamRun, situation: Situation) -> Fault | None:
        wanted = self._watermarks(situation)[1:] if self.delays else []
        for step, watermark in zip(run.steps, wanted, strict=False):
            if (step.watermark or datetime.min) != watermark:
                return Fault(
                    step.number,
                    f"After step {step.number} your watermark is {_spoken(step.watermark)}, "
                    f"where the task's is {_spoken(watermark)}.",
                )
        return None

    def _failure(self, outcome: Outcome, situation: Situation) -> Verdict | None:
        """Wrong rows or state come first, since they show what a wrong watermark costs."""
        if isinstance(outcome, Slip):
            return outcome.verdict(self.name)
        watermark = self._wrong_watermark(outcome, situation)
        rows = (self._wrong_rows(situation, Table(outcome.columns, ()), s) for s in outcome.steps)
        fault = next(filter(None, rows), None) or self._too_much_state(outcome) or watermark
        if not fault:
            return None
        so_far = _up_to(situation, fault.step)
        sections = [
            so_far.section(f"The input up to step {fault.step}"),
            *fault.sections,
            Section(f"Your query, in {outcome.mode} mode", (outcome.up_to(fault.step),)),
        ]
        if watermark and watermark is not fault and watermark.step <= fault.step:
            sections.append(Section("", (watermark.headline,)))
        return replace(self.failed(fault.headline, *sections), failing_input=so_far.inputs)

    def _explain(
        self,
        verdict: Verdict,
        answer: Answer,
        outcome: Outcome,
        failing: Situation,
        conditions: Conditions,
    ) -> Verdict:
        if isinstance(outcome, Slip) and (outcome.is_runaway or outcome.kind == "not attempted"):
            return verdict
        if sentence := ignored_arguments(answer, None, {}):
            return self.failed(sentence)
        if not conditions.diagnose:
            return verdict
        conditions.report_progress("Looking for the cause ...")
        outcomes = {repr(failing): outcome}

        def agrees(mistake: Mistake, situation: Situation) -> bool:
            key = repr(situation)
            if key not in outcomes:
                outcomes[key] = self._run(answer, situation, conditions.spark)
            return self._behaves_like(mistake, outcomes[key], situation, conditions.spark)

        required = [failing, *self.situations(conditions.seed)]
        mistake = diagnose(self.mistakes, agrees, required)
        return mistake.named_in(verdict) if mistake else verdict

    def _behaves_like(
        self, mistake: Mistake, outcome: Outcome, situation: Situation, spark: SparkSession
    ) -> bool:
        """The mistake runs only until it departs from the answer, most often for one step."""

        def departs(columns: Table, step: Step) -> bool:
            if isinstance(outcome, Slip):
                return True
            other = outcome.steps[step.number - 1]
            return (step.watermark, step.state_rows) != (other.watermark, other.state_rows) or (
                not same_table(
                    columns.with_rows(step.emitted), Table(outcome.columns, other.emitted)
                )
            )

        def has_departed(run: StreamRun) -> bool:
            return any(departs(Table(run.columns, ()), step) for step in run.steps)

        key = mistake, repr(situation)
        known = self._mistake_runs.get(key)
        if known is None or (
            isinstance(known, StreamRun)
            and len(known.steps) < _last_step(situation)
            and not has_departed(known)
        ):
            known = self._mistake_runs[key] = self._run(mistake.answer, situation, spark, departs)
        if isinstance(known, Slip):
            return isinstance(outcome, Slip) and known.kind == outcome.kind
        return not has_departed(known)


def _scripts(situation: Situation) -> dict[str, Table]:
    return {name: table for name, table in situation.tables.items() if is_script(table)}


def _last_step(situation: Situation) -> int:
    return max(int(row[0]) for script in _scripts(situation).values() for row in script.rows)


def _up_to(situation: Situation, number: int) -> Situation:
    return situation.with_tables(
        {
            name: script.with_rows(row for row in script.rows if row[0] <= number)
            for name, script in _scripts(situation).items()
        }
    )


def _spoken(watermark: Moment | None) -> str:
    return "not set" if watermark in (None, datetime.min) else f"at {watermark}"
