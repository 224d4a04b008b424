"""Notices a submission that changes the checker, or reads what the checker knows.

These stop the obvious attempts. They share a process with the code that they watch, so they
cannot stop a determined one.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from sparkcourse.checking.exercise import Exercise
from sparkcourse.course.content import content_root

_EXERCISE_PACKAGES = ("sparkcourse_exercises", "sparkcourse_private")
_SECRET_PACKAGES = (*_EXERCISE_PACKAGES, "sparkcourse.course.lessons")


class OffLimits(Exception):
    """A submission's code asked for the expected results or for a master."""


class Snapshot:
    """The checker's functions and classes, as they were before any of the submission ran."""

    def __init__(self) -> None:
        modules = _modules(("sparkcourse", *_EXERCISE_PACKAGES))
        classes = {
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__.startswith("sparkcourse")
        }
        self.members = [
            (owner, name, value)
            for owner in (*modules, *classes)
            for name, value in vars(owner).items()
            if callable(value) or isinstance(value, property)
        ]
        self.code = {v: v.__code__ for _, _, v in self.members if isinstance(v, FunctionType)}

    def restore(self) -> Iterator[str]:
        """Undo each change, and name what was changed."""
        for owner, name, value in self.members:
            if vars(owner).get(name) is not value:
                setattr(owner, name, value)
                yield name
        for function, code in self.code.items():
            if function.__code__ is not code:
                function.__code__ = code
                yield function.__name__


def guard_secrets(namespace: dict[str, Any], flag: Callable[[str], None]) -> None:
    """From now on, the submission's own code is refused any part of an exercise or a master."""
    own_files, masters = f"{Path.cwd()}/", f"{content_root() / 'solutions'}/"

    def refuse(what: str) -> None:
        flag(what)
        raise OffLimits(f"This code {what}, which grading does not allow.")

    def is_submitted(frame: FrameType) -> bool:
        return frame.f_globals is namespace or frame.f_code.co_filename.startswith(own_files)

    def guarded(read: Callable[[Any, str], Any]) -> Callable[[Any, str], Any]:
        def get_attribute(owner: Any, name: str) -> Any:
            value = read(owner, name)
            is_secret = name == "__dict__" or not name.startswith("__")
            if is_secret and is_submitted(sys._getframe(1)):
                refuse("reads the checker's own answers")
            return value

        return get_attribute

    def set_attribute(owner: Any, name: str, value: Any) -> None:
        if is_submitted(sys._getframe(1)):
            refuse(f"changes the checker's `{name}`")
        object.__setattr__(owner, name, value)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(masters):
            refuse("opens a master")

    reading = {"__getattribute__": guarded(ModuleType.__getattribute__)}
    guarded_module = type("GuardedModule", (ModuleType,), reading)
    for module in _modules(_SECRET_PACKAGES):
        module.__class__ = guarded_module
    Exercise.__getattribute__ = guarded(object.__getattribute__)  # type: ignore[method-assign]
    Exercise.__setattr__ = set_attribute  # type: ignore[method-assign]
    sys.addaudithook(audit)


def _modules(packages: tuple[str, ...]) -> list[ModuleType]:
    prefixes = tuple(f"{package}." for package in packages)
    return [module for name, module in list(sys.modules.items()) if f"{name}.".startswith(prefixes)]
