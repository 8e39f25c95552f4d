"""The base class of every strategy, and what a subclass declares: its methods, fields and memory."""

import ctypes
import functools
import inspect
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin, get_type_hints
from weakref import WeakKeyDictionary

from pokermodel._compile import Span, Struct
from pokermodel._compile.structs import Lengths, field_of, is_class_variable
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import parse_number
from pokermodel.game.actions import Action
from pokermodel.game.records import Explanation
from pokermodel.game.rules import HOLDEM, GameSet, Rules
from pokermodel.strategies.component import Component, check_redefinition, definition, family_head
from pokermodel.strategies.plugins import in_plugin_folder
from pokermodel.strategies.view import View

# Every strategy that has been defined, by name. `registry` makes sure that they all have been.
DEFINED: dict[str, type["Strategy"]] = {}
_REPORTS = ("perceived_equity", "represented_rank", "is_bluffing")

_CALLED_BY_THE_TABLE = ("deal", "act", "observe")
T = TypeVar("T")
C = TypeVar("C", bound=Component)
S = TypeVar("S", bound=type[Component])


class Scratch(NamedTuple):
    default: Any


def scratch(default: Any = ...) -> Any:
    """Declare a field that starts each hand afresh: `outs: int = scratch(0)`. A Struct needs no default."""
    return Scratch(default)


def compilable(kind: S) -> S:
    """Have Numba compile a strategy or learning rule, and what it calls. Subclasses are not marked."""
    kind._compilable = True
    return kind


class Strategy(Component):
    """A way to play. Subclass it and write `act`; the class `SlowPlayer` is then known as `slow-player`.

    Each player is an object of its own, so whatever it sets on `self` is still there in its next hand.
    """

    games: ClassVar[Any] = HOLDEM  # A subclass may give games, their names, or "any". It becomes a GameSet.
    most_seats: ClassVar[int] = MOST_SEATS
    _family, _defined, _package = "strategy", DEFINED, __package__
    _nickname: str = ""
    _scratch: ClassVar[tuple[str, ...]] = _REPORTS  # The fields that start each hand afresh.

    # What the strategy may report about a hand. Its agent shows these afterwards.
    perceived_equity: float = math.nan
    represented_rank: int = 0  # 0 stands for its real hand.
    is_bluffing: bool = False

    def prepare(self, rules: Rules) -> None:
        """Make what all its players share, before play and when the blinds change. It may be any Python."""

    def _prepare_for_any_values(self, rules: Rules) -> bool:
        """Follows `prepare` where parameters evolve. True if it now needs no preparing for other values."""
        return False

    def deal(self, view: View) -> None:
        """Look at the cards, before any betting."""

    def act(self, view: View) -> Action:
        """Answer `FOLD`, `CALL` or `raise_to(chips)`."""
        raise NotImplementedError

    def observe(self, view: View) -> None:
        """See how the hand ended, and what was shown."""

    def explain(self, view: View, action: Action) -> Explanation:
        """Say why `act` has just chosen this action. Always plain Python."""
        numbers = {"equity": view.equity, "pot odds": view.pot_odds}
        return Explanation(
            f"Its equity is {view.equity:.0%} and the pot odds are {view.pot_odds:.0%}.", numbers
        )

    def __init_subclass__(cls) -> None:
        declared = {name: value.default for name, value in vars(cls).items() if isinstance(value, Scratch)}
        lasting = inspect.get_annotations(cls).keys() - _REPORTS  # A parent's field, declared anew.
        cls._scratch = tuple(dict.fromkeys([*(n for n in cls._scratch if n not in lasting), *declared]))
        for name, default in declared.items():
            setattr(cls, name, None if default is ... else default)
        super().__init_subclass__()
        cls.games = GameSet.of(cls.games)
        if cls.act is not Strategy.act and not cls.__name__.startswith("_"):
            register(cls)

    def __repr__(self) -> str:
        """The text that names this strategy in a population, a file or a link."""
        return f"{definition(self)} as {self._nickname}" if self._nickname else definition(self)


def result_label(strategy: Strategy) -> str:
    """What results and charts call it."""
    return strategy._nickname or definition(strategy)


def remake(strategy: Strategy, parameters: Mapping[str, Any]) -> Strategy:
    """A new strategy of the same class and nickname, with only these parameters."""
    with in_plugin_folder(type(strategy)):
        made = type(strategy)(**parameters)
    made._nickname = strategy._nickname
    return made


def is_built_in(kind: type[Component]) -> bool:
    return kind.__module__.startswith(f"{kind._package}.")


def is_users(kind: type) -> bool:
    return not kind.__module__.startswith("pokermodel.")


def register(kind: type[Component]) -> None:
    """A user's later class takes the name from an earlier one, as when a notebook cell is run again."""
    if not re.fullmatch(r"\w[\w-]*", kind.name):
        raise InputError(f"The {kind._family} name {kind.name!r} may hold only letters, digits and dashes.")
    if (earlier := kind._defined.get(kind.name, kind)) is not kind:
        if is_built_in(earlier):
            raise InputError(f"{kind.name!r} is a built-in {kind._family}. Give your class another name.")
        check_redefinition(kind.name, earlier, getattr(kind, "agent_class", kind))
    kind._defined[kind.name] = kind


def once_per_class(function: Callable[[type[C]], T]) -> Callable[[type[C]], T]:
    """Its results go when their class does, since a class may hold a visitor's policy."""
    known = WeakKeyDictionary[type[C], T]()

    @functools.wraps(function)
    def once(kind: type[C]) -> T:
        if kind not in known:
            known[kind] = function(kind)
        return known[kind]

    vars(once)["cache_clear"] = known.clear
    return once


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


def memory_record(kind: type[Strategy], name: str = "memory") -> type[Struct] | None:
    """The record that it keeps about each agent, declared as `memory: Span[Record]`."""
    hint = own_fields(kind).get(name)
    if get_origin(hint) is not Span:
        return None
    (record,) = get_args(hint)
    if not (isinstance(record, type) and issubclass(record, Struct)):
        raise StrategyError(f"The strategy {kind.name} must keep its {name} in a Struct, not in {record!r}.")
    return record


def tables_shape(strategy: Strategy, rules: Rules, agents: int) -> tuple[type[Struct], int, int] | None:
    """The record of its `tables: Span[Record]`, how many tables there are, and the records in each."""
    size = getattr(strategy, "table_size", None)
    if not callable(size) or not (record := memory_record(type(strategy), "tables")):
        return None
    if ctypes.sizeof(record) % 8:
        raise StrategyError(f"The records in {strategy.name}'s tables need an int or float field.")
    count = parse_number(size(rules), f"{strategy.name}'s table_size", minimum=1)
    return record, 1 if getattr(strategy, "shared", False) else agents, count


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


def span_fields(kind: type[Component]) -> list[str]:
    return [name for name, hint in own_fields(kind).items() if get_origin(hint) is Span]


def forget_classes() -> None:
    """Empty the caches here, which keep users' classes alive, and with them all that those have stored."""
    for cached in (own_fields, zeroed_fields):
        cached.cache_clear()  # type: ignore[attr-defined]
