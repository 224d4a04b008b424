"""What every kind of exercise has: a name, hints, known mistakes and a way to judge."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from pyspark.sql import SparkSession

from sparkcourse.checking.verdict import Section, Status, Verdict

Answer = Callable[..., Any]

DEFAULT_SEED = "0"


@dataclass(frozen=True)
class Mistake:
    """A real wrong answer, and what to tell a learner whose output equals its output."""

    answer: Answer
    explanation: str

    @property
    def name(self) -> str:
        return self.answer.__name__

    def named_in(self, verdict: Verdict) -> Verdict:
        return replace(verdict, diagnosis=self.explanation, mistake=self.name)


@dataclass(frozen=True)
class Conditions:
    spark: SparkSession
    seed: str = DEFAULT_SEED
    shrink: bool = True
    """Search for the smallest failing input. Only a person reading the card needs that."""
    diagnose: bool = True
    report_progress: Callable[[str], None] = lambda _: None


@dataclass(eq=False)
class Exercise(ABC):
    name: str
    _: KW_ONLY
    hints: Sequence[str]
    why: str
    """Why the master's answer works."""
    otherwise: str = ""
    """What else would."""
    seconds: float = 30
    """How long the answer may run on one case."""
    mistakes: list[Mistake] = field(default_factory=list)

    @abstractmethod
    def judge(self, answer: Answer, conditions: Conditions) -> Verdict: ...

    def replay_call(self, function: str) -> str:
        """The code with which a learner runs their function on the failing input."""
        return f"show(replay({function}))"

    def mistake(self, explanation: str) -> Callable[[Answer], Answer]:
        """Decorates a wrong answer."""

        def register(answer: Answer) -> Answer:
            self.mistakes.append(Mistake(answer, explanation))
            return answer

        return register

    def passed(self, headline: str, *sections: Section) -> Verdict:
        return Verdict(self.name, Status.PASSED, headline, sections)

    def failed(self, headline: str, *sections: Section) -> Verdict:
        return Verdict(self.name, Status.FAILED, headline, sections)
