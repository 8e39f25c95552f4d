"""The learning rule of one run, made ready to be called from the round, with every agent's copy of it.

The round sees a `Learning` record, and `Learners` owns what that points to. A rule is called in one of
two ways, compiled or as plain Python, and a mistake in either is reported with the rule's name and line.
"""

import math
import sys
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from types import FrameType
from typing import Any, get_type_hints

import numpy as np

from pokermodel._compile import Hook, HookRunner, Span, Struct, grown, part, records
from pokermodel._compile.entry import UnsupportedNumba
from pokermodel._compile.hooks import compile_hook
from pokermodel._compile.randomness import spare_generators
from pokermodel._compile.structs import NOT_IN_PLACE, WRITTEN_ARGUMENT, is_class_variable
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.learning.rule import NO_PEER, NO_WINNER, Experience, LearningRule, defines, python_copy
from pokermodel.strategies.failures import FAULTS, blaming, describe_error, failure, place
from pokermodel.strategies.players import classes_of, pickled, unpickled
from pokermodel.strategies.strategy import is_built_in, once_per_class, own_fields, zeroed_fields
from pokermodel.table.compiled_players import (
    Code,
    compile_class,
    filled_record,
    once_if_built_in,
    read_record,
)


class BadWeights(Exception):
    """A rule has left a weight or a chance negative, infinite or not a number."""


class Word(Struct):
    """Eight bytes of a compiled rule's `self`. The rule is called with the address of the first."""

    bits: int


class Learning(Struct):
    """Every agent's weights and memory, and the rule's methods. `Learners` owns the arrays."""

    start: Hook
    update: Hook  # It ends by calling the rule's `choose`, if there is one.
    choose: Hook
    draws: bool
    compares: bool
    peer_is_winner: bool
    starting: bool  # Whether the method called last was `start`.
    strategies: int
    words: int  # In each agent's memory.
    experience: Experience

    weights: Span[float]
    chances: Span[float]  # What agents draw by. They are the weights themselves unless the rule chooses.
    spare_weights: Span[float]  # For `start` to write on, when a newborn has its parent's.
    memories: Span[Word]  # Each agent's, and then a fresh one.

    def weights_of(self, agent: int) -> Span[float]:
        return part(self.weights, agent * self.strategies, self.strategies)

    def chances_of(self, agent: int) -> Span[float]:
        return part(self.chances, agent * self.strategies, self.strategies)

    def turn_to(self, agent: int, key: int) -> Word:
        """Make the experience this agent's, with these random numbers. Returns its copy of the rule."""
        own = self.experience._own
        own.weights, own.chances, own.rng.key = self.weights_of(agent), self.chances_of(agent), key
        self.experience._agent = agent
        return self.memories[agent * self.words]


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
            self._record, addresses = _compile(kind)
            for name, address in addresses.items():
                getattr(state, name).address = address
            with blaming(rule):
                fresh = bytes(filled_record(self._record, self._new_copy()))
            fresh += bytes(-len(fresh) % 8)  # A new agent's copy of the rule, in whole words.
        else:
            for name in ("start", "update", *["choose"] * self.chooses):  # `start` also makes the copy.
                runner.bind_python(getattr(state, name), self._python_hook(name))
        state.draws, state.compares, state.strategies = self.draws, bool(rule.compares), strategies
        state.peer_is_winner = rule._peer_is_winner
        state.words, state.experience._peer = len(fresh) // 8, NO_PEER
        state.spare_weights = self._spare_weights = np.zeros(strategies)
        self.weights = self.chances = np.zeros((0, strategies))
        self._memories, self._fresh = records(Word, 0), np.frombuffer(fresh, np.int64)
        self.grow(agents)

    def grow(self, agents: int) -> None:
        """Make room for so many agents."""
        state = self._state
        limits.RUN_BYTES.check(agents * 8 * (state.strategies * (1 + self.chooses) + state.words))
        state.weights = self.weights = grown(self.weights, agents)
        state.chances = self.chances = grown(self.chances, agents) if self.chooses else self.weights
        state.memories = self._memories = grown(self._memories, (agents + 1) * state.words or 1)
        self._memories["bits"][len(self._memories) - state.words :] = self._fresh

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

    def _python_hook(self, name: str) -> Callable[[int, int], None]:
        experience = self._state.experience

        def hook(_: int, __: int) -> None:
            agent = experience._agent
            try:
                if name == "start":
                    self._copies[agent] = self._new_copy()
                _call_in_python(self._copies[agent], name, experience, self.weights[agent])
            except BadWeights:
                raise
            except FAULTS as error:
                raise _python_failure(self.rule, experience, error) from error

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
            return _bad_weights(rule, method, experience, labels)
        return _compiled_failure(rule, method, experience, error)

    def save_copies(self) -> bytes:
        """Every agent's copy of a rule in plain Python, for `load_copies`."""
        return pickled(self._copies, classes_of(self.rule))

    def load_copies(self, saved: bytes) -> None:
        self._copies = unpickled(saved, classes_of(self.rule))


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


@once_if_built_in
def _compile(kind: type[LearningRule]) -> Code:
    def compile_calls(record: type[Struct]) -> dict[str, int]:
        return {
            name: compile_hook(function, record, Experience, guarded=not is_built_in(kind))
            for name, function in _compiled_calls(kind).items()
        }

    return compile_class(kind, Struct, own_fields(kind), compile_calls)


def _compiled_calls(kind: type[LearningRule]) -> dict[str, Callable[..., Any]]:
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


def _call_in_python(rule: LearningRule, hook: str, experience: Experience, weights: np.ndarray) -> None:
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
            f"`{method}` must change `{name}` in place, and return nothing{_start_of(rule, method)}"
        )
    if holders:
        frame, name = holders.pop()
        last = frame.f_locals.get(name, array)
        if last is not array and not np.array_equal(last, array):
            raise TypeError(NOT_IN_PLACE.format(name) + _start_of(rule, method))


def _python_failure(rule: LearningRule, experience: Experience, error: BaseException) -> StrategyError:
    if _is_bad_index(error):
        advice = "an index must be a whole number, such as experience.used"
        if experience.winner == NO_WINNER:
            advice += ". Nobody gained here, so experience.winner is none: check that it is at least 0"
        error.args = (advice,)
    return failure(rule, error)


def _compiled_failure(rule: Any, method: str, experience: Experience, error: BaseException) -> StrategyError:
    """Compiled code does not know the line, so the call is made again, in Python and on copies."""
    weights = np.array(experience._own.weights)
    try:
        getattr(rule, method)(weights, python_copy(experience))
        rule.choose(weights, np.zeros_like(weights))
    except FAULTS as again:
        if type(again) is type(error) or (isinstance(error, IndexError) and _is_bad_index(again)):
            return _python_failure(rule, experience, again)
    return StrategyError(
        f"The learning rule {rule!r} failed: {describe_error(error)}{_start_of(rule, method)}"
    )


def _bad_weights(rule: LearningRule, method: str, experience: Experience, labels: list[str]) -> StrategyError:
    numbers, noun = np.array(experience._own.weights), "weight"
    may_be_negative = defines(type(rule), "choose")
    if may_be_negative and np.isfinite(numbers).all():
        numbers, noun, may_be_negative, method = np.array(experience._own.chances), "chance", False, "choose"
    wrong = ~np.isfinite(numbers) | ((numbers < 0) & (not may_be_negative))
    index = int(wrong.argmax() if wrong.any() else numbers.argmax())  # Their sum may be too large.
    return StrategyError(
        f"The learning rule {rule!r} gave {labels[index]} a {noun} of {numbers[index]:g} in `{method}`"
        f"{_start_of(rule, method)}. A {noun} must be finite{'' if may_be_negative else ' and at least 0'}."
    )


def _is_bad_index(error: BaseException) -> bool:
    """In the words of NumPy, of lists and of ctypes."""
    words = ("only integers", "indices must be integer")
    return isinstance(error, IndexError | TypeError) and any(each in str(error) for each in words)


def _start_of(rule: LearningRule, method: str) -> str:
    code = getattr(getattr(rule, method), "__code__", None)
    return place(code.co_filename, code.co_firstlineno) if code else ""
