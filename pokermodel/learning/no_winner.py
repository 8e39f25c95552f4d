"""Warning of a rule that uses `winner` as an index when it is -1, which would credit the last strategy."""

from contextlib import suppress
from typing import Any

import numpy as np

from pokermodel.base.errors import warn
from pokermodel.learning.experience import NO_WINNER, Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.failures import FAULTS


class _NoWinner(int):
    """A -1 that can be told from the one in `weights[-1]`."""


class _Tie:
    """An experience in which nobody gained."""

    winner = _NoWinner(NO_WINNER)

    def __init__(self, experience: Experience) -> None:
        self._experience = experience

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_experience"), name)


class _WatchedWeights(np.ndarray):
    misused = False

    def __setitem__(self, index: Any, value: Any) -> None:
        self.misused |= isinstance(index, _NoWinner)
        super().__setitem__(index, value)


def update_after_tie(rule: LearningRule, weights: np.ndarray, experience: Experience) -> Any:
    """Call `update` in Python, and return its answer."""
    watched: Any = weights.view(_WatchedWeights)
    answer = rule.update(watched, _Tie(experience))  # type: ignore[arg-type, func-returns-value]
    _warn_if_misused(rule, watched)
    return answer


def try_a_tie(rule: LearningRule, strategies: int) -> None:
    """Compiled code cannot be watched, so a spare copy of the rule is shown a split pot before play."""
    watched: Any = np.ones(strategies).view(_WatchedWeights)
    experience = Experience(round=1, stack_before=100, most_lost=100, big_blind=2)
    experience._own.weights = watched
    with suppress(*FAULTS), np.errstate(all="ignore"):
        rule.update(watched, _Tie(experience))  # type: ignore[arg-type]
    _warn_if_misused(rule, watched)


def _warn_if_misused(rule: LearningRule, weights: _WatchedWeights) -> None:
    if weights.misused:
        warn(
            f"The learning rule {rule.name} changes weights[experience.winner] even if nobody gained. "
            "The winner is then -1, which means the last strategy. Check that it is at least 0."
        )
