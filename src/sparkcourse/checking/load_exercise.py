"""The load kind: a function that writes tables, called again and again as production would."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from sparkcourse.checking.attempt import Slip
from sparkcourse.checking.contract import as_declared
from sparkcourse.checking.diagnosis import diagnose
from sparkcourse.checking.exercise import Answer, Conditions, Exercise, Mistake
from sparkcourse.checking.load_attempt import refuse_lesson_state, require_checkpoint, run_loader
from sparkcourse.checking.load_failure import Failure, Tables, differences
from sparkcourse.checking.load_script import Event, Role
from sparkcourse.checking.load_site import fresh_site, targets
from sparkcourse.checking.table_exercise import MEANING, TINY_DATA
from sparkcourse.checking.verdict import Verdict
from sparkcourse.observe.tables import Table

TINY_TABLES = {
    "spark.sql.shuffle.partitions": "1",
    # Choosing among a table's two or three files costs a job, and reading them all costs less.
    "spark.databricks.delta.stats.skipping": "false",
}

# The card for these is the sentence alone: the events have nothing to do with them.
_WHATEVER_THE_EVENT = ("not attempted", "parameters", "left running", "no checkpoint", "collected")


@dataclass(eq=False, kw_only=True)
class LoadExercise(Exercise):
    inputs: Mapping[str, Role]
    """Each parameter in order."""
    script: Callable[[Random], Sequence[Event]]
    """Each event costs a second or two, so choose few and make each expose several mistakes."""
    expected: Callable[[Sequence[Event]], Any]
    """From the events so far, the target's rows; for several targets, the rows of each."""
    seconds: float = 45
    """How long one run may take."""
    exposed_by: dict[Mistake, str] = field(default_factory=dict, init=False)
    _mistake_failures: dict[tuple[Mistake, str], Failure | None] = field(
        default_factory=dict, init=False
    )

    def mistake(self, explanation: str, at: str | None = None) -> Callable[[Answer], Answer]:
        """`at` names the first event that it gets wrong, so that a diagnosis replays few."""

        def register(answer: Answer) -> Answer:
            names = [event.name for event in self.events("")]
            if at not in (None, *names):
                raise ValueError(f"{self.name} has no event named {at!r}. It has: {names}.")
            self.mistakes.append(Mistake(answer, explanation))
            self.exposed_by[self.mistakes[-1]] = at or names[0]
            return answer

        return register

    def events(self, seed: str) -> Sequence[Event]:
        return self.script(Random(f"{seed}/{self.name}"))

    def judge(self, answer: Answer, conditions: Conditions) -> Verdict:
        try:
            refuse_lesson_state(answer, self.inputs)
        except Slip as slip:
            return slip.verdict(self.name)
        events = self.events(conditions.seed)
        failure = self._first_failure(answer, events, conditions)
        if failure is None:
            names = "; ".join(event.name for event in events)
            return self.passed(f"Right after each of {len(events)} runs: {names}.")
        outcome = failure.outcome
        if isinstance(outcome, Slip) and (
            outcome.is_runaway or outcome.kind in _WHATEVER_THE_EVENT
        ):
            return outcome.verdict(self.name)
        headline, sections = failure.told(self.inputs)
        verdict = self.failed(headline, *sections)
        mistake = self._diagnose(failure, conditions) if conditions.diagnose else None
        return mistake.named_in(verdict) if mistake else verdict

    def _first_failure(
        self, answer: Answer, events: Sequence[Event], conditions: Conditions
    ) -> Failure | None:
        before = self._expected_tables([])
        with fresh_site(conditions.spark, self.inputs, MEANING | TINY_DATA | TINY_TABLES) as site:
            for count, event in enumerate(events, start=1):
                conditions.report_progress(f"Run {count} of {len(events)}: {event.name} ...")
                expected = self._expected_tables(events[:count])
                try:
                    actual = run_loader(answer, site, event, self.seconds)
                    if differences(expected, actual, event.name):
                        return Failure(events[:count], before, expected, actual)
                    require_checkpoint(site)
                except Slip as slip:
                    return Failure(events[:count], before, expected, slip)
                before = expected
        return None

    def _expected_tables(self, events: Sequence[Event]) -> Tables:
        tables = targets(self.inputs)
        rows = self.expected(events)
        parts = [rows] if len(tables) == 1 else rows
        return {
            name: as_declared(Table.of(target.schema, part))
            for (name, target), part in zip(tables.items(), parts, strict=True)
        }

    def _diagnose(self, failure: Failure, conditions: Conditions) -> Mistake | None:
        conditions.report_progress(f"Wrong after {failure.event.name}. Looking for the cause ...")
        quietly = replace(conditions, report_progress=lambda _: None)

        def agrees(mistake: Mistake, events: Sequence[Event]) -> bool:
            key = mistake, repr(events)
            if key not in self._mistake_failures:
                self._mistake_failures[key] = self._first_failure(mistake.answer, events, quietly)
            theirs = self._mistake_failures[key]
            return theirs is not None and failure.agrees_with(theirs)

        suspects = [m for m in self.mistakes if self.exposed_by[m] == failure.event.name]
        return diagnose(suspects, agrees, [failure.events])
