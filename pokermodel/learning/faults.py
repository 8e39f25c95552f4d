"""A rule's bad weights and exceptions, as errors with its name and line.

Neither compiled code nor a check made afterwards knows the line, so the call is made again, in Python,
on copies. If that goes differently, the error gives the line at which the method starts.
"""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from pokermodel.base.errors import StrategyError
from pokermodel.learning.experience import NO_WINNER, Experience, python_copy
from pokermodel.learning.rule import LearningRule, defines
from pokermodel.strategies.failures import FAULTS, describe_error, failure, place


def _is_bad_index(error: BaseException) -> bool:
    """In the words of NumPy, of lists and of ctypes."""
    words = ("only integers", "indices must be integer")
    return isinstance(error, IndexError | TypeError) and any(each in str(error) for each in words)


def python_failure(rule: LearningRule, experience: Experience, error: BaseException) -> StrategyError:
    if _is_bad_index(error):
        advice = "an index must be a whole number, such as experience.used"
        if experience.winner == NO_WINNER:
            advice += ". Nobody gained here, so experience.winner is none: check that it is at least 0"
        error.args = (advice,)
    return failure(rule, error)


def compiled_failure(rule: Any, method: str, experience: Experience, error: BaseException) -> StrategyError:
    weights = np.array(experience._own.weights)
    try:
        getattr(rule, method)(weights, python_copy(experience))
        rule.choose(weights, np.zeros_like(weights))
    except FAULTS as again:
        if type(again) is type(error) or (isinstance(error, IndexError) and _is_bad_index(again)):
            return python_failure(rule, experience, again)
    return StrategyError(
        f"The learning rule {rule!r} failed: {describe_error(error)}{start_of(rule, method)}"
    )


def bad_weights(rule: LearningRule, method: str, experience: Experience, labels: list[str]) -> StrategyError:
    weights, chances = np.array(experience._own.weights), np.array(experience._own.chances)
    chooses = defines(type(rule), "choose")
    arguments: tuple[Any, Any] = weights, Experience.from_buffer_copy(experience)
    numbers, noun, demand = weights, "weight", "finite" if chooses else "finite and at least 0"
    if chooses and np.isfinite(weights).all():
        numbers, noun, demand = chances, "chance", "finite and at least 0"
        method, arguments = "choose", (weights, chances)
    wrong = ~np.isfinite(numbers) | ((numbers < 0) & (demand != "finite"))
    index = int(wrong.argmax() if wrong.any() else numbers.argmax())  # Their sum may be too large.
    message = f"The learning rule {rule!r} gave {labels[index]} a {noun} of {numbers[index]:g}"
    numbers[wrong] = math.pi  # Any number will do that a rule is unlikely to write.
    line = _last_change(numbers, index, lambda: getattr(rule, method)(*arguments))
    return StrategyError(f"{message}{line or start_of(rule, method)}. A {noun} must be {demand}.")


def start_of(rule: LearningRule, method: str) -> str:
    code = getattr(getattr(rule, method), "__code__", None)
    return place(code.co_filename, code.co_firstlineno) if code else ""


def _last_change(numbers: np.ndarray, index: int, call: Callable[[], object]) -> str:
    """The last line of the call that changes this number, or nothing."""
    seen, running, found = numbers[index].tobytes(), "", ""

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal seen, running, found
        if frame.f_globals.get("__name__", "").startswith("numpy"):
            return None
        if numbers[index].tobytes() != seen:
            seen, found = numbers[index].tobytes(), running
        # After a return, it is the caller's line that goes on.
        current = frame.f_back if event == "return" and frame.f_back else frame
        running = place(current.f_code.co_filename, current.f_lineno)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(*FAULTS), np.errstate(all="ignore"):
            call()
    finally:
        sys.settrace(before)
    return found
