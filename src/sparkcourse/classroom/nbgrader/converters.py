"""Runs nbgrader's converters for one lesson or one submission, and says why if one fails."""

import io
import logging
import warnings
from contextlib import suppress
from typing import Any

from nbformat import v4
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.preprocessors import AssignLatePenalties

from sparkcourse.classroom.errors import Failed
from sparkcourse.classroom.folder import ClassFolder


def generate_edition(folder: ClassFolder, lesson: str) -> None:
    """Also tells the gradebook of the lesson's cells and points."""
    _convert(GenerateAssignment, folder, ".", lesson, "source")


def autograde(folder: ClassFolder, student: str, lesson: str) -> None:
    _convert(Autograde, folder, student, lesson, "submitted")


def generate_feedback(folder: ClassFolder, student: str, lesson: str) -> None:
    _convert(GenerateFeedback, folder, student, lesson, "autograded")


def assign_late_penalty(folder: ClassFolder, student: str, lesson: str) -> None:
    names = {"student": student, "assignment": lesson, "notebook": lesson}
    penalties = AssignLatePenalties(config=folder.coursedir.config)
    penalties.log = _logger(io.StringIO())
    penalties.preprocess(
        v4.new_notebook(), {"nbgrader": {**names, "db_url": folder.coursedir.db_url}}
    )


def _convert(kind: Any, folder: ClassFolder, student: str, lesson: str, step: str) -> None:
    errors = io.StringIO()
    folder.coursedir.assignment_id = lesson
    converter = kind(
        coursedir=folder.coursedir, config=folder.coursedir.config, log=_logger(errors), force=True
    )
    # Named outright, since nbgrader would take a student's id for a pattern.
    notebook = folder.notebook(step, student, lesson)
    place = folder.coursedir.format_path(converter._input_directory, student, lesson)
    converter.assignments = {place: [f"{place}/{notebook.name}"]}
    converter.init_notebooks = lambda: None
    with suppress(NbGraderException), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of SQLAlchemy
        converter.start()
        return
    with (folder.root / "errors.log").open("a", errors="replace") as log:
        log.write(errors.getvalue())
    lines = errors.getvalue().splitlines()
    causes = [line for line in lines if "Error: " in line or "Exception: " in line]
    raise Failed(f"{(causes or lines)[-1][:300]} (see errors.log)")


def _logger(stream: io.StringIO) -> logging.Logger:
    logger = logging.Logger("nbgrader", logging.ERROR)
    logger.addHandler(logging.StreamHandler(stream))
    return logger
