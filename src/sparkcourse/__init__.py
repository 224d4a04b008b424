"""An executable course on PySpark and Delta Lake. These are the names that lessons use."""

import sys
from importlib import import_module
from typing import Any

# nbformat imports jsonschema, which imports this optional package if it can. It spends three
# seconds on building parsers for a format that no notebook uses, in every kernel and command.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

# Imported on first use: the `sparkcourse` command needs none of them, and `doctor` has to work
# when pyspark does not.
_MODULES = {
    "CheckFailed": "notebook.exercises",
    "catch_up": "notebook.catching_up",
    "check": "notebook.exercises",
    "data_path": "course.content",
    "failing_input": "notebook.exercises",
    "hint": "notebook.exercises",
    "measure": "observe.run",
    "progress": "notebook.progress",
    "replay": "notebook.exercises",
    "run_pipeline": "notebook.pipelines",
    "scaled": "runtime.scale",
    "scratch_path": "runtime.scratch",
    "show": "notebook.tables",
    "show_join": "notebook.joins",
    "show_plan": "notebook.runs",
    "show_tasks": "notebook.runs",
    "show_validity": "notebook.validity",
    "solution": "notebook.exercises",
    "spark_pipelines": "notebook.pipelines",
    "start": "notebook.session",
    "step_through": "notebook.streams",
    "timeline": "notebook.streams",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sparkcourse' has no attribute {name!r}")
    return getattr(import_module(f"sparkcourse.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
