"""What a lesson is made of, and the figures that its explanation may quote from the runs on the screen."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from pokermodel.experiments.matches.result import LeagueResult
from pokermodel.population.scenario.scenario import Scenario


def _percent(share: float) -> str:
    """Rounded as the chart's key rounds it."""
    return f"{math.floor(100 * round(share, 4) + 0.5)}%"


class Runs:
    """One run or many, from the table that `simulate` returns. A figure is their mean, at the last round."""

    def __init__(self, frame: pd.DataFrame, bluffing: float | None = None) -> None:
        self.bluffing = "" if bluffing is None else _percent(bluffing)  # How often a run's learners do.
        self.count, self.round = frame["run"].nunique(), int(frame["round"].max())
        self.shares = frame.pivot_table("share", "round", "strategy", sort=False)
        self._last = frame[frame["round"] == self.round].pivot(index="run", columns="strategy")

    def share(self, strategy: str) -> str:
        return _percent(self.shares[strategy].iloc[-1])

    def share_of_chips(self, strategy: str) -> str:
        chips = self._last["chips"].sum()
        return _percent(chips[strategy] / (chips.sum() or 1))

    def profit(self, strategy: str) -> str:
        """What the hands played with it have won or lost."""
        chips = self._last["profit"][strategy].mean()
        return f"{'lost' if chips < 0 else 'won'} {abs(chips):,.0f}"

    def alive(self) -> str:
        return f"{self._last['alive'].to_numpy().sum() / self.count:,.0f}"

    def peak(self, strategy: str) -> str:
        shares = self.shares[strategy]
        return f"{_percent(shares.max())} in round {shares.idxmax():,}"

    def band(self, strategy: str) -> str:
        """Where the middle 95% of the runs end."""
        return " to ".join(map(_percent, self._last["share"][strategy].quantile([0.025, 0.975])))

    def mean(self, parameter: str, strategy: str) -> str:
        """An evolving parameter that is a share."""
        return _percent(self._last[f"mean_{parameter}"][strategy].mean())

    def has_mean(self, parameter: str, strategy: str) -> bool:
        return bool(
            (column := (f"mean_{parameter}", strategy)) in self._last and self._last[column].notna().any()
        )

    def led_by(self, strategy: str) -> int:
        """The runs that end with over half of the population playing it."""
        return int((self._last["share"][strategy] > 0.5).sum())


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
    of_run: Callable[[Runs], str] | None = None
    of_pinned: Callable[[Runs], str] | None = None
    of_many: Callable[[Runs], str] | None = None  # Explain deals `runs` runs, and draws their mean.
    runs: int = 100
    of_league: Callable[[LeagueResult], str] | None = None

    @cached_property
    def scenario(self) -> Scenario:
        return Scenario.preset(self.preset)

    def address(self, name: str) -> str:
        return f"{self.page}{'&' if '?' in self.page else '?'}lesson={name}"
