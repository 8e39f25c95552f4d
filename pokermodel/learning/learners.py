"""The learning rule of one run, made ready to be called from the round, with every agent's copy of it."""

import ctypes
import math
import sys
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext, suppress
from copy import deepcopy
from types import FrameType
from typing import Any, get_type_hints

import numpy as np

from pokermodel._compile import HookRunner, Struct, records
from pokermodel._compile.entry import UnsupportedNumba
from pokermodel._compile.hooks import compile_hook
from pokermodel._compile.randomness import spare_generators
from pokermodel._compile.structs import NOT_IN_PLACE, WRITTEN_ARGUMENT, is_class_variable
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.learning.experience import NO_PEER, NO_WINNER, Experience, python_copy
from pokermodel.learning.rule import LearningRule, defines
from pokermodel.learning.state import BadWeights, Learning, Word
from pokermodel.strategies.failures import FAULTS, describe_error, failure, place
from pokermodel.strategies.fields import once_per_class, own_fields, zeroed_fields
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.compiled_players import Code, compile_class, filled_record, read_record

# Neither compiled code nor a check made afterwards knows the line, so the call is made again, in Python,
# on copies. If that goes differently, the error gives the line at which the method starts.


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


class Learners:
    """Owns the arrays of a `Learning`: a row of `weights` and of `chances` for each agent, and its memory."""

    def __init__(
        self, rule: LearningRule, state: Learning, agents: int, strategies: int, runner: HookRunner
    ) -> None:
        kind = type(rule)
        self.rule, self._state, self.chooses = rule, state, defines(kind, "choose")
        self.draws, self.compiled = bool(rule.draws or self.chooses), kind._compilable and runner.compiled
        self._copies: dict[int, LearningRule] = {}  # Of a rule in plain Python, by agent.
        self.suspect = ""  # What to name if play is stopped while no strategy is at work.
        if not is_built_in(kind):
            self.suspect = f"the learning rule {rule!r}"
        fresh = b""
        if self.compiled:
            self._record, addresses = (_compile_once if is_built_in(kind) else _compile)(kind)
            for name, address in addresses.items():
                getattr(state, name).address = address
            fresh = self._fresh_record()
        else:
            for name in needed_calls(kind):
                runner.bind_python(getattr(state, name), self._python_hook(name))
        state.draws, state.compares, state.strategies = self.draws, bool(rule.compares), strategies
        state.words, state.experience._peer = len(fresh) // 8, NO_PEER
        limits.RUN_BYTES.check(agents * (8 * strategies * (1 + self.chooses) + len(fresh)))
        state.weights = self.weights = np.zeros((agents, strategies))
        state.chances = self.chances = np.zeros_like(self.weights) if self.chooses else self.weights
        state.spare_weights = self._spare_weights = np.zeros(strategies)
        state.memories = self._memories = records(Word, (agents + 1) * state.words or 1)
        self._memories["bits"][len(self._memories) - state.words :] = np.frombuffer(fresh, np.int64)

    @property
    def needs_starting(self) -> bool:
        """Whether a new agent needs more than a weight of 1 on its own strategy."""
        return bool(self._state.start.address or self._state.words or self.chooses)

    @property
    def arrays(self) -> list[np.ndarray]:
        return [self.weights, self._memories, *[self.chances] * self.chooses]

    def _new_copy(self) -> LearningRule:
        with spare_generators() if type(self.rule).__init__ is not LearningRule.__init__ else nullcontext():
            copy = type(self.rule)(**self.rule._given)
        for name, zero in zeroed_fields(type(copy)).items():
            vars(copy).setdefault(name, zero())
        for name in _containers(type(copy)):
            vars(copy)[name] = deepcopy(getattr(copy, name))
        return copy

    def _fresh_record(self) -> bytes:
        """A new agent's copy of the rule, in whole words."""
        try:
            fresh = bytes(filled_record(self._record, self._new_copy()))
        except FAULTS as error:
            raise failure(self.rule, error) from error
        return fresh + bytes(-len(fresh) % 8)

    def _python_hook(self, name: str) -> Callable[[int, int], None]:
        experience = self._state.experience

        def hook(_: int, __: int) -> None:
            agent = experience._agent
            try:
                if name == "start":
                    self._copies[agent] = self._new_copy()
                call_in_python(self._copies[agent], name, experience, self.weights[agent])
            except BadWeights:
                raise
            except FAULTS as error:
                raise python_failure(self.rule, experience, error) from error

        return hook

    def copy_of(self, agent: int) -> LearningRule:
        """An agent's copy of the rule. If that is compiled, this is a likeness in Python."""
        if not self.compiled:
            return self._copies[agent]
        record = self._record.from_buffer_copy(self._memories.data, agent * self._state.words * 8)
        return read_record(record, self._new_copy())

    def may_have_raised(self, error: BaseException) -> bool:
        """Whether an exception that no strategy is blamed for can be the rule's."""
        if isinstance(error, StrategyError | UnsupportedNumba):
            return False
        return isinstance(error, BadWeights) or (self.compiled and not is_built_in(type(self.rule)))

    def blame(self, error: BaseException, labels: list[str]) -> StrategyError:
        """The error to show for an exception that was raised while agents were learning."""
        experience = self._state.experience
        rule, method = self.copy_of(experience._agent), "start" if self._state.starting else "update"
        if isinstance(error, BadWeights):
            return bad_weights(rule, method, experience, labels)
        return compiled_failure(rule, method, experience, error)

    def save_copies(self) -> dict[int, dict[str, Any]]:
        """The memories of a rule in plain Python, in a form that can be pickled."""
        zeroed = zeroed_fields(type(self.rule))
        return {
            agent: {
                name: bytes(value) if name in zeroed and _is_record(value) else value
                for name, value in vars(copy).items()
            }
            for agent, copy in self._copies.items()
        }

    def load_copies(self, saved: dict[int, dict[str, Any]]) -> None:
        zeroed = zeroed_fields(type(self.rule))
        for agent, fields in saved.items():
            for name, value in fields.items():
                is_record = name in zeroed and isinstance(value, bytes)
                vars(self._copies[agent])[name] = zeroed[name].from_buffer_copy(value) if is_record else value


@once_per_class
def _containers(kind: type[LearningRule]) -> list[str]:
    """The lists, arrays and the like in a plain rule's class body. They are memory, unless ClassVars."""
    hints = get_type_hints(kind)
    return [
        name
        for name in ([] if kind._compilable else dir(kind))
        if isinstance(getattr(kind, name), list | dict | set | deque | np.ndarray)
        and not (name.startswith("__") or is_class_variable(hints.get(name)))
    ]


def _is_record(value: object) -> bool:
    return isinstance(value, ctypes.Array | Struct)


def _compile(kind: type[LearningRule]) -> Code:
    def compile_calls(record: type[Struct]) -> dict[str, int]:
        return {
            name: compile_hook(function, record, Experience, guarded=not is_built_in(kind))
            for name, function in compiled_calls(kind).items()
        }

    return compile_class(kind, Struct, own_fields(kind), compile_calls)


_compile_once = once_per_class(_compile)
