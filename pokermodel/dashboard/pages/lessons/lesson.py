"""The `Lesson` record: a question, its choices and answer, an explanation, and what to run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pokermodel.dashboard.pages.lessons.figures import Runs
    from pokermodel.experiments.matches.league import LeagueResult


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """Shown above a page: the main one with `preset` ready to play, or the one at `page`.

    The explanation gives reasons. A figure that the screen can show comes from one of the `of_` functions,
    which put what is there into words. They are called only if it holds all of the lesson's strategies.
    """

    title: str
    question: str
    choices: tuple[str, ...]
    answer: str  # One of the choices.
    explanation: str  # As `Prose` takes it.
    instruction: str = "Press Play, and watch."
    preset: str = ""
    against: Mapping[str, Any] = field(default_factory=dict)  # Changes to the preset for a pinned second run.
    equilibrium: Mapping[str, float] = field(default_factory=dict)  # Marked among the evolving parameters.
    page: str = "/"  # With any query that the page reads.
    of_run: "Callable[[Runs], str] | None" = None
    of_pinned: "Callable[[Runs], str] | None" = None
    of_many: "Callable[[Runs], str] | None" = None  # Explain deals `runs` runs, and draws their mean.
    runs: int = 100
    of_league: "Callable[[LeagueResult], str] | None" = None

    def address(self, name: str) -> str:
        return f"{self.page}{'&' if '?' in self.page else '?'}lesson={name}"
