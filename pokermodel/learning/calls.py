"""How a rule's methods are called: once for compiled rules, and once for those in plain Python."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pokermodel.learning.experience import NO_WINNER, Experience
from pokermodel.learning.faults import start_of
from pokermodel.learning.no_winner import update_after_tie
from pokermodel.learning.rule import LearningRule, defines
from pokermodel.learning.state import BadWeights
from pokermodel.strategies.strategy import is_built_in


def needed_calls(kind: type[LearningRule]) -> list[str]:
    """The hooks of a rule in plain Python. Its `start` hook also makes an agent's copy."""
    return ["start", "update", *["choose"] * defines(kind, "choose")]


def compiled_calls(kind: type[LearningRule]) -> dict[str, Callable[..., Any]]:
    """A function of the rule and an experience for each hook. One that returns a value will not compile."""
    own_start, own_update, own_choose = kind.start, kind.update, kind.choose

    def start(rule: Any, experience: Experience) -> None:
        return own_start(rule, experience._own.weights, experience)

    def update(rule: Any, experience: Experience) -> None:
        return own_update(rule, experience._own.weights, experience)

    def choose(rule: Any, experience: Experience) -> None:
        weights, chances = experience._own.weights, experience._own.chances
        for strategy in range(len(weights)):
            chances[strategy] = 0.0
            if not math.isfinite(weights[strategy]):
                raise BadWeights
        return own_choose(rule, weights, chances)

    def update_and_choose(rule: Any, experience: Experience) -> None:
        answer: Any = update(rule, experience)  # type: ignore[func-returns-value]
        choose(rule, experience)
        return answer

    calls = {"update": update_and_choose, "choose": choose} if defines(kind, "choose") else {"update": update}
    if defines(kind, "start"):
        calls["start"] = start
    if not is_built_in(kind):
        for function in (start, update, choose, update_and_choose):
            function.__module__ = kind.__module__  # So that a fault in it counts as the user's.
    return dict(calls)


def call_in_python(rule: LearningRule, hook: str, experience: Experience) -> None:
    """The rule gets NumPy arrays, and a copy of the experience, which it may keep."""
    weights = np.frombuffer(experience._own.weights)  # type: ignore[call-overload]
    if hook != "choose":
        seen = Experience.from_buffer_copy(experience)
        is_tie = hook == "update" and seen.winner == NO_WINNER
        answer = update_after_tie(rule, weights, seen) if is_tie else getattr(rule, hook)(weights, seen)
        _check_answer(rule, hook, answer, "weights")
        experience._own.rng.key = seen._own.rng.key
    if hook != "start" and defines(type(rule), "choose"):
        if not np.isfinite(weights).all():
            raise BadWeights
        chances = np.frombuffer(experience._own.chances)  # type: ignore[call-overload]
        chances.fill(0)
        _check_answer(rule, "choose", rule.choose(weights, chances), "chances")  # type: ignore[func-returns-value]


def _check_answer(rule: LearningRule, method: str, answer: object, array: str) -> None:
    if answer is not None:
        raise TypeError(
            f"`{method}` must change `{array}` in place, and return nothing{start_of(rule, method)}"
        )
