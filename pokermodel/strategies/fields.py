"""What a strategy declares: its methods, its fields, and its memory."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from pokermodel._compile import Span, Struct
from pokermodel._compile.structs import Lengths, field_of, is_class_variable
from pokermodel.base.errors import StrategyError
from pokermodel.strategies.component import Component, family_head
from pokermodel.strategies.strategy import Strategy

T = TypeVar("T")
C = TypeVar("C", bound=Component)
_CALLED_BY_THE_TABLE = ("deal", "act", "observe")


def once_per_class(function: Callable[[type[C]], T]) -> Callable[[type[C]], T]:
    return functools.cache(function)  # type: ignore[return-value]


def overridden_methods(kind: type[Strategy]) -> list[str]:
    """Those of `deal`, `act` and `observe` that it defines. The table calls no others."""
    return [name for name in _CALLED_BY_THE_TABLE if getattr(kind, name) is not getattr(Strategy, name)]


@once_per_class
def own_fields(kind: type[Component]) -> dict[str, Any]:
    """The types of its parameters and declared fields, beyond those that all of its family have."""
    defaults = {name: getattr(kind, name) for name in getattr(kind, "_scratch", ())}
    hints: dict[str, Any] = {
        name: type(each) for name, each in defaults.items() if isinstance(each, int | float)
    }
    hints |= {name: setting.kind for name, setting in kind._settings.items()} | get_type_hints(kind)
    common = get_type_hints(family_head(kind))
    return {
        name: hint
        for name, hint in hints.items()
        if name not in common and not is_class_variable(hint) and hint is not str  # Text is for `prepare`.
    }


def memory_record(kind: type[Strategy]) -> type[Struct] | None:
    """The record that it keeps about each agent, declared as `memory: Span[Record]`."""
    hint = own_fields(kind).get("memory")
    if get_origin(hint) is not Span:
        return None
    (record,) = get_args(hint)
    if not (isinstance(record, type) and issubclass(record, Struct)):
        raise StrategyError(f"The strategy {kind.name} must keep its memory in a Struct, not in {record!r}.")
    return record


@once_per_class
def zeroed_fields(kind: type[Component]) -> dict[str, Any]:
    """The fields that start as zeros, with their ctypes types: arrays, records and bare numbers."""
    found = {}
    for name, hint in own_fields(kind).items():
        default = getattr(kind, name, None)
        is_record = isinstance(hint, type) and issubclass(hint, Struct)
        if isinstance(default, Lengths) or (default is None and (is_record or hint in (int, float, bool))):
            found[name] = hint if hint in (int, float, bool) else field_of(hint, default).element
    return found


def scratch_fields(kind: type[Strategy]) -> tuple[str, ...]:
    """Those that start each hand afresh. What it reports about a hand is among them."""
    return kind._scratch


def span_fields(kind: type[Component]) -> list[str]:
    return [name for name, hint in own_fields(kind).items() if get_origin(hint) is Span]
