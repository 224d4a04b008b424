"""`run_pipeline` and `spark_pipelines`: declarative pipelines from a cell and from a project."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import sparkcourse.display.pipeline_graph  # noqa: F401  (registers the drawing)
from sparkcourse.display.exhibits import side_by_side
from sparkcourse.notebook.output import BriefError, emit, progress_line
from sparkcourse.runtime.pipelines_command import run_pipelines_command
from sparkcourse.runtime.session import start_session


class CommandFailed(BriefError):
    pass


def run_pipeline(
    define: Callable[..., Any], *arguments: Any, schema: str, full_refresh: bool = False
) -> None:
    """Run the `pyspark.pipelines` definitions in `define(spark, *arguments)`, and draw the graph.

    The tables and their checkpoints are kept in `schema`. `full_refresh=True` empties both first.
    """
    # Here, because every lesson is offered this helper, and few need gRPC.
    from sparkcourse.observe.pipelines.runner import run

    with progress_line() as report:
        result = run(
            start_session(),
            define,
            arguments,
            schema=schema,
            full_refresh=full_refresh,
            report_progress=report,
        )
    emit(side_by_side([result]))


def spark_pipelines(*arguments: str, project: str | Path) -> None:
    """Run Spark's `spark-pipelines` command in the folder `project`, and print its log."""
    with progress_line() as report:
        report("The command starts a Spark of its own, which takes up to a minute ...")
        result = run_pipelines_command(Path(project), *arguments)
    print(result.stdout, end="")
    if result.returncode:
        raise CommandFailed("spark-pipelines failed. The end of its log, above, says why.")
