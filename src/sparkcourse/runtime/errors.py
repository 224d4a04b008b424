"""Errors that are about the machine or about Spark, and never about a learner's answer."""


class SetupError(RuntimeError):
    """The course cannot run on this machine as it stands."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(cause, cure)
        self.cause = cause
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.cause}\nTo fix it: {self.cure}"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


class SparkUnavailable(Exception):
    """Spark cannot run this now, whatever the code is. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class SparkIsBusy(SparkUnavailable):
    """Other work holds every core."""


class StaleObject(SparkUnavailable):
    """Something is used that belongs to a Spark that has been replaced."""
