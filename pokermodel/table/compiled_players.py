"""Seating a compilable strategy: its `self` becomes a record, and its methods are compiled."""

import ctypes

from pokermodel._compile import Struct
from pokermodel._compile.hooks import compile_hook
from pokermodel.strategies.fields import fresh_copy, once_per_class, overridden_methods
from pokermodel.strategies.strategy import Strategy, is_built_in
from pokermodel.strategies.view import View
from pokermodel.table.compiled_records import Code, compile_class, filled_record, read_record
from pokermodel.table.dealer import SelfReport, StrategyHooks, StrategyState


class CompiledPlayer:
    """A strategy that plays as machine code."""

    def __init__(self, prototype: Strategy, hooks: StrategyHooks) -> None:
        kind = type(prototype)
        self._prototype, self._hooks = prototype, hooks
        # A user's code is looked at anew each time, since a notebook may have changed what it refers to.
        self._record, addresses = (_compile_once if is_built_in(kind) else _compile)(kind)
        for name, address in addresses.items():
            getattr(hooks, name).address = address

    def set_initial_state(self) -> None:
        """Have every hand start from the prototype's present fields."""
        record = filled_record(self._record, self._prototype)
        self._hooks.size = ctypes.sizeof(record)
        ctypes.memmove(ctypes.byref(self._hooks.initial_state), bytes(record), self._hooks.size)

    def current(self, state: StrategyState, seat: int) -> Strategy:
        """A Python copy of the strategy as it stands in a hand."""
        return read_record(self._record.from_buffer_copy(state), fresh_copy(self._prototype))


def _compile(kind: type[Strategy]) -> Code:
    def compile_methods(record: type[Struct]) -> dict[str, int]:
        return {
            name: compile_hook(getattr(kind, name), record, View, guarded=True, answers=name == "act")
            for name in overridden_methods(kind)
        }

    return compile_class(kind, SelfReport, compile_methods)


_compile_once = once_per_class(_compile)
