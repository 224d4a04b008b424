"""Runs a learner's function, and gives each everyday slip its own sentence."""

import dis
import inspect
import linecache
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Any

from IPython.utils.capture import capture_output
from pyspark.sql import DataFrame, GroupedData, SparkSession

from sparkcourse.checking.exercise import Answer
from sparkcourse.checking.verdict import Code, Section, Status, Verdict
from sparkcourse.observe.errors import error_name, plain_message
from sparkcourse.observe.lineage import is_summary, noting_collects, reads_from
from sparkcourse.observe.tables import Table, read_table
from sparkcourse.runtime.errors import SparkUnavailable
from sparkcourse.runtime.limits import OutOfTime, time_limit
from sparkcourse.runtime.state import shadow_view

MOST_ROWS = 10_000


class Slip(Exception):
    """An attempt that gave nothing to compare. Slips with one `kind` count as the same outcome."""

    def __init__(
        self, kind: str, headline: str, *sections: Section, depends_on_rows: bool = False
    ) -> None:
        super().__init__(headline)
        self.kind = kind
        self.headline = headline
        self.sections = sections
        self.depends_on_rows = depends_on_rows

    @property
    def is_runaway(self) -> bool:
        """Running such an answer again would only cost the learner another wait."""
        return self.kind in ("out of time", "too many rows")

    def verdict(self, exercise: str) -> Verdict:
        status = Status.NOT_ATTEMPTED if self.kind == "not attempted" else Status.FAILED
        out_of_time = self.kind == "out of time"
        return Verdict(exercise, status, self.headline, self.sections, out_of_time=out_of_time)


@contextmanager
def attempting(spark: SparkSession, answer: Answer, seconds: float) -> Iterator[None]:
    """Whatever goes wrong inside becomes a Slip. The answer runs many times, so it is muted."""
    try:
        with capture_output(), time_limit(spark, seconds):
            yield
    except (Slip, SparkUnavailable):
        raise
    except OutOfTime:
        raise Slip(
            "out of time",
            f"Your function was stopped after {seconds:g} seconds. "
            "Look for a loop that never ends, or a join or range that explodes.",
        ) from None
    except (Exception, SystemExit) as error:
        if type(error) is NotImplementedError:
            raise Slip(
                "not attempted",
                "Replace the line `raise NotImplementedError()` with your answer, "
                "run that cell, then run this one again.",
            ) from None
        raise _slip_for(error, answer) from None


def call(answer: Answer, arguments: Mapping[str, Any]) -> Any:
    """Call by position, with each frame also a temp view. Use inside `borrowed`."""
    signature = inspect.signature(answer)
    try:
        as_named_by_learner = signature.bind(*arguments.values()).arguments
    except TypeError:
        raise Slip(
            "parameters",
            f"The first line must stay `def {answer.__name__}({', '.join(arguments)}):`, "
            "because the check passes exactly those arguments.",
        ) from None
    frames = _frames({**arguments, **as_named_by_learner})
    for name, frame in frames.items():
        shadow_view(name, frame)
    with noting_collects() as collected:
        result = answer(*arguments.values())
    if collected:
        _require_work_in_spark(result, collected, list(frames.values()))
    return result


def as_frame(result: Any) -> DataFrame:
    if isinstance(result, DataFrame):
        return result
    if result is None:
        headline = (
            "Your function returned nothing. End it with `return` and a DataFrame; "
            "`show` only displays one, and gives back `None`."
        )
    elif isinstance(result, GroupedData):
        headline = "Your function returned groups with no aggregate. Finish them with `.agg(...)`."
    elif isinstance(result, str):
        headline = "Your function returned text. If it is SQL, return `spark.sql(text)`."
    elif type(result).__module__.startswith(("pandas", "pyspark.pandas")):
        headline = (
            "Your function returned a pandas object. Return a Spark DataFrame: "
            "pandas holds every row in one process, which real tables do not fit."
        )
    else:
        headline = f"Your function returned a `{type(result).__name__}`, not a Spark DataFrame."
    raise Slip("not a frame", headline)


def read_result(frame: DataFrame) -> Table:
    table = read_table(frame, MOST_ROWS + 1)
    if len(table.rows) > MOST_ROWS:
        raise Slip(
            "too many rows",
            f"Your result has more than {MOST_ROWS:,} rows, so the check stopped reading. "
            "Look for a join without a condition, or a range or `explode` that multiplies rows.",
        )
    return table


def ignored_arguments(answer: Answer, result: Any, arguments: Mapping[str, Any]) -> str | None:
    """For an answer already found wrong: a sentence, if it reads the lesson's tables instead."""
    parameters = ", ".join(f"`{name}`" for name in inspect.signature(answer).parameters)
    advice = f"The check passes other rows, so use only its parameters: {parameters}."
    for name in globals_read(answer.__code__):
        if isinstance(answer.__globals__.get(name), DataFrame):
            return f"Your function reads the notebook's own DataFrame `{name}`. {advice}"
    sources = list(_frames(arguments).values())
    if sources and _frames_in(result) and not _reads_any(_frames_in(result), sources):
        return f"Your result is not built from the function's arguments. {advice}"
    return None


def _require_work_in_spark(result: Any, collected: list[Any], sources: list[DataFrame]) -> None:
    """Fetching a total or the values to pivot on is fair; fetching the rows themselves is not."""
    results = _frames_in(result)
    from_input = [c for c in collected if not isinstance(c, DataFrame) or _reads_any([c], sources)]
    if not results or not from_input:
        return
    if not all(isinstance(c, DataFrame) and is_summary(c) for c in from_input):
        raise Slip(
            "collected",
            "Your function brings its input into Python (with `collect`, `toPandas` or the like). "
            "That fails once the rows outgrow one process: do the work with DataFrames or SQL.",
        )
    if not _reads_any(results, sources):
        raise Slip(
            "collected",
            "Your function fetches values into Python (with `first`, `collect` or the like) and "
            "builds a new DataFrame from them. Return a query on its input instead.",
        )


def _slip_for(error: BaseException, answer: Answer) -> Slip:
    own_lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is answer.__globals__
    ]
    sections = [Section("Your line", (Code(line),)) for line in own_lines[-1:] if line]
    sections.append(Section("The error", (Code(plain_message(error)),)))
    name = error_name(error)
    if own_lines:
        return Slip(name, f"Your function raised `{name}`.", *sections)
    return Slip(
        name, f"Spark raised `{name}` as it ran your query.", *sections, depends_on_rows=True
    )


def globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


def _frames(arguments: Mapping[str, Any]) -> dict[str, DataFrame]:
    return {name: value for name, value in arguments.items() if isinstance(value, DataFrame)}


def _frames_in(result: Any) -> list[DataFrame]:
    parts = result if isinstance(result, tuple | list) else [result]
    return [part for part in parts if isinstance(part, DataFrame)]


def _reads_any(frames: Sequence[DataFrame], sources: Sequence[DataFrame]) -> bool:
    return any(reads_from(frame, source) for frame in frames for source in sources)
