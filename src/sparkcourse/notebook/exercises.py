"""`check`, `hint`, `solution`, and the two ways to look into a failure."""

import difflib
import inspect
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from sparkcourse.checking.attempt import call
from sparkcourse.checking.cases import Inputs, Situation
from sparkcourse.checking.catalog import load_exercises
from sparkcourse.checking.exercise import DEFAULT_SEED, Answer, Conditions, Exercise
from sparkcourse.checking.question import Question
from sparkcourse.checking.verdict import Status, Verdict
from sparkcourse.course.content import exercises_dir
from sparkcourse.course.lessons import master_answer
from sparkcourse.display.cards import hint_card, solution_card, verdict_card
from sparkcourse.display.exhibits import side_by_side
from sparkcourse.display.markup import Output
from sparkcourse.notebook.interrupts import end_cancelled_work
from sparkcourse.notebook.output import BriefError, emit, progress_line
from sparkcourse.notebook.progress import record
from sparkcourse.runtime.errors import SparkUnavailable
from sparkcourse.runtime.limits import require_a_free_core
from sparkcourse.runtime.session import start_session
from sparkcourse.runtime.state import borrowed

_hints_taken: Counter[str] = Counter()
_failing_inputs: dict[str, Inputs | None] = {}

# For grading: told of each verdict, and of each call of `solution`.
verdict_listeners: list[Callable[[Verdict], None]] = []
solution_listeners: list[Callable[[], None]] = []


class CheckFailed(BriefError, AssertionError):
    """Raised by `check` on anything but a pass, so that nbgrader awards no marks."""


class UnknownExercise(BriefError, LookupError):
    """No exercise has that name."""


class NamedInputs(dict[str, Any]):
    """A dict of a function's arguments, which shows its rows when a cell ends with it."""

    def __init__(self, situation: Situation, spark: SparkSession) -> None:
        super().__init__(situation.for_spark(spark))
        self._shown = side_by_side(situation.section("").exhibits)

    def _repr_html_(self) -> str:
        return self._shown._repr_html_()

    def __repr__(self) -> str:
        return self._shown.text


def check(answer: Answer, against: str | None = None) -> None:
    """Try a function on data built to break it, and show a card. Raises unless it passes.

    `against` names an exercise on which to try a function of any name. That is only a trial, so
    it leaves no mark on the course map.
    """
    try:
        if not inspect.isfunction(answer):
            raise UnknownExercise("Give check the function itself, with no quotes or () after it.")
        exercise = _find(against or answer)
    except UnknownExercise as error:
        emit(verdict_card(Verdict("check", Status.FAILED, str(error))))
        raise CheckFailed(str(error)) from None
    verdict = _judge(exercise, answer)
    _failing_inputs[answer.__name__] = verdict.failing_input
    note = ""
    if not against:
        note = record(answer, verdict)
        for listener in verdict_listeners:
            listener(verdict)
    emit(_card(exercise, verdict, answer.__name__, note))
    if verdict.status is Status.NOT_ATTEMPTED:
        raise CheckFailed(f"{exercise.name} is not attempted yet.")
    if not verdict.passed:
        raise CheckFailed(f"{exercise.name}: {verdict.headline}")


def hint(exercise: Answer | str) -> None:
    """Show one more hint for an exercise, given its function or its name."""
    found = _find(exercise)
    taken = _hints_taken[found.name] = min(_hints_taken[found.name] + 1, len(found.hints))
    if taken < len(found.hints):
        footer = "Run this cell again for the next one."
    elif _solutions_are_on():
        argument = f'"{found.name}"' if isinstance(exercise, str) else found.name
        footer = f"Still stuck? `solution({argument})` shows an answer, and why it works."
    else:
        footer = "Still stuck? Ask your instructor."
    emit(hint_card(found.name, found.hints[:taken], len(found.hints), footer))


def solution(exercise: Answer | str) -> None:
    """Show the course's own answer, why it works, and what else would."""
    for listener in solution_listeners:
        listener()
    found = _find(exercise)
    if not _solutions_are_on():
        print(f'Solutions are switched off for this class. hint("{found.name}") still works.')
        return
    source = found.source if isinstance(found, Question) else None
    emit(solution_card(found.name, master_answer(found.name), found.why, found.otherwise, source))


def failing_input(exercise: Answer | str) -> NamedInputs:
    """The input on the last failure card, as DataFrames by parameter name."""
    name = _name_of(exercise)
    inputs = _failing_inputs.get(name)
    if inputs is None:
        name = name if name in _failing_inputs else _find(exercise).name
        raise UnknownExercise(f"There is no failing input to show: run check({name}) first.")
    return NamedInputs(Situation(name, inputs), start_session())


def replay(answer: Answer) -> Any:
    """Call the function on that input, with the temp views in place as they are in a check."""
    arguments = failing_input(answer)
    with borrowed(start_session(), {}):
        return call(answer, arguments)


def known_exercises() -> dict[str, Exercise]:
    """The course's, and an instructor's private ones, which replace any of the same name."""
    exercises = load_exercises(exercises_dir())
    if private := os.environ.get("SPARKCOURSE_PRIVATE_EXERCISES"):
        return exercises | load_exercises(Path(private), "sparkcourse_private")
    return exercises


def _solutions_are_on() -> bool:
    setting = os.environ.get("SPARKCOURSE_SOLUTIONS", "on")
    return setting.strip().lower() not in ("off", "0", "false", "no")


def _judge(exercise: Exercise, answer: Answer) -> Verdict:
    """Whatever an earlier cell or this answer left running has ended when this returns."""
    spark, seed = start_session(), os.environ.get("SPARKCOURSE_SEED", DEFAULT_SEED)
    with progress_line() as report:
        end_cancelled_work(spark, report)
        try:
            require_a_free_core(spark)
            verdict = exercise.judge(answer, Conditions(spark, seed, report_progress=report))
        except SparkUnavailable as error:
            verdict = Verdict(exercise.name, Status.NOT_CHECKED, str(error))
        end_cancelled_work(spark, report)
    return verdict


def _name_of(exercise: Answer | str) -> str:
    if not isinstance(exercise, str) and not inspect.isfunction(exercise):
        raise UnknownExercise("Give the exercise's function, with no () after it, or its name.")
    return exercise if isinstance(exercise, str) else exercise.__name__


def _find(exercise: Answer | str) -> Exercise:
    name, exercises = _name_of(exercise), known_exercises()
    if name not in exercises:
        close = difflib.get_close_matches(name, exercises, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else "Keep the name that the task gives."
        raise UnknownExercise(f"No exercise is named `{name}`. {advice}")
    return exercises[name]


def _card(exercise: Exercise, verdict: Verdict, function: str, note: str) -> Output:
    if verdict.status is not Status.FAILED:
        return verdict_card(verdict, footer=note)
    name = exercise.name
    argument = name if function == name else f'"{name}"'  # its own function may not exist yet
    next_hint = next(iter(exercise.hints[_hints_taken[name] :]), None)
    offers = []
    if next_hint:
        offers.append(f"`hint({argument})` gives one step at a time.")
    elif _solutions_are_on():
        offers.append(f"`solution({argument})` shows an answer.")
    if verdict.failing_input:
        replay_call = exercise.replay_call(function)
        offers.insert(0, f"`{replay_call}` runs your function on the failing input.")
    return verdict_card(verdict, next_hint, " ".join([*offers, note]).strip())
