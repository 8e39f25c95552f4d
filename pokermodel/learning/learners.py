"""The learning rule of one run, made ready to be called from the round, with every agent's copy of it."""

import ctypes
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from typing import Any, get_type_hints

import numpy as np

from pokermodel._compile import HookRunner, Struct, records
from pokermodel._compile.generators import spare_generators
from pokermodel._compile.hooks import compile_hook
from pokermodel._compile.structs import is_class_variable
from pokermodel._compile.versions import UnsupportedNumba
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.learning.calls import call_in_python, compiled_calls, needed_calls
from pokermodel.learning.experience import NO_PEER, Experience
from pokermodel.learning.faults import bad_weights, compiled_failure, python_failure
from pokermodel.learning.rule import LearningRule, defines
from pokermodel.learning.state import BadWeights, Learning, Word
from pokermodel.strategies.failures import FAULTS, failure
from pokermodel.strategies.fields import once_per_class, own_fields, zeroed_fields
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.compiled_records import Code, compile_class, filled_record, read_record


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
