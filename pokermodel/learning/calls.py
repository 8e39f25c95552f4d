"""How a rule's methods are called: once for compiled rules, and once for those in plain Python."""

import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from pokermodel._compile.structs import NOT_IN_PLACE, WRITTEN_ARGUMENT
from pokermodel.learning.experience import Experience, python_copy
from pokermodel.learning.faults import start_of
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


def call_in_python(rule: LearningRule, hook: str, experience: Experience, weights: np.ndarray) -> None:
    """The rule gets NumPy arrays, and a copy of the experience, which it may keep."""
    if hook == "start":  # A newborn that has its parent's weights is given spare ones.
        weights = np.frombuffer(experience._own.weights)  # type: ignore[call-overload]
    if hook != "choose":
        seen = python_copy(experience)
        _call_method(rule, hook, weights, seen)
        experience._own.rng.key = seen._own.rng.key
    if hook != "start" and defines(type(rule), "choose"):
        if not np.isfinite(weights).all():
            raise BadWeights
        chances = np.frombuffer(experience._own.chances)  # type: ignore[call-overload]
        chances.fill(0)
        _call_method(rule, "choose", weights, chances)


def _call_method(rule: LearningRule, method: str, *arguments: Any) -> None:
    """Refuse a call that returns new numbers, or ends with them under the name of the agent's array."""
    array, before = arguments[WRITTEN_ARGUMENT[method] - 1], sys.gettrace()
    holders: list[tuple[FrameType, str]] = []

    def keep_frame(frame: FrameType, event: Any, argument: object) -> Any:
        for name, value in frame.f_locals.items():
            if value is array:  # Not so in a decorator's wrapper.
                holders.append((frame, name))
                sys.settrace(before)
                break
        return before and before(frame, event, argument)

    sys.settrace(keep_frame)  # Only for as long as it takes to meet the method's frame.
    try:
        answer = getattr(rule, method)(*arguments)
    finally:
        if not holders:
            sys.settrace(before)
    if answer is not None:
        name = "chances" if method == "choose" else "weights"
        raise TypeError(
            f"`{method}` must change `{name}` in place, and return nothing{start_of(rule, method)}"
        )
    if holders:
        frame, name = holders.pop()
        last = frame.f_locals.get(name, array)
        if last is not array and not np.array_equal(last, array):
            raise TypeError(NOT_IN_PLACE.format(name) + start_of(rule, method))
