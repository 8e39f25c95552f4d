"""The base class of every strategy."""

import inspect
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

from pydantic.fields import FieldInfo

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import Setting, match_keys, spell
from pokermodel.game.actions import Action
from pokermodel.game.records import Explanation
from pokermodel.game.rules import GAMES, HOLDEM_GAMES, Rules
from pokermodel.strategies.namesakes import check_namesake
from pokermodel.strategies.view import View

# Every strategy that has been defined, by name. `registry` makes sure that they all have been.
DEFINED: dict[str, type["Strategy"]] = {}


class Strategy:
    """A way to play. Subclass it and write `act`; the class `SlowPlayer` is then known as `slow-player`.

    Each hand is played by a fresh copy, so whatever is set on `self` lasts for that hand.
    """

    name: ClassVar[str]
    games: ClassVar[tuple[str, ...]] = HOLDEM_GAMES
    most_seats: ClassVar[int] = MOST_SEATS
    _settings: ClassVar[dict[str, Setting]] = {}
    _compilable: ClassVar[bool] = False
    _given: Mapping[str, Any] = MappingProxyType({})
    _nickname: str = ""

    # What the strategy may report about its own play. Its agent shows these after the hand.
    perceived_equity: float = math.nan
    represented_rank: int = 0  # 0 stands for its real hand.
    is_bluffing: bool = False

    def prepare(self, rules: Rules) -> None:
        """Work out tables before play, and again when the blinds change. Always plain Python."""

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

    def __init__(self, **parameters: Any) -> None:
        try:
            given = match_keys(parameters, self._settings, "parameter")
            self._given = {
                name: rule.parse(given[name]) for name, rule in self._settings.items() if name in given
            }
            vars(self).update(self._given)
            self._check()
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    def _check(self) -> None:
        """Refuse parameters that contradict each other."""

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls, eval_str=True)
        cls._settings, cls._compilable = dict(cls._settings), False
        for name, value in list(vars(cls).items()):
            if isinstance(value, FieldInfo):
                cls._settings[name] = Setting.of(name, annotations.get(name, type(value.default)), value)
                setattr(cls, name, value.default)
            elif rule := cls._settings.get(name):  # A subclass's new default.
                cls._settings[name] = replace(rule, default=rule.parse(value))
                setattr(cls, name, cls._settings[name].default)
        games = (cls.games,) if isinstance(cls.games, str) else cls.games
        cls.games = tuple(choose(game, GAMES, "game") for game in games)
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", cls.__name__.lstrip("_"))
        cls.name = normalise(vars(cls).get("name", words))
        if cls.act is not Strategy.act and not cls.__name__.startswith("_"):
            register(cls)

    def __repr__(self) -> str:
        """The text that names this strategy in a population, a file or a link."""
        return f"{definition(self)} as {self._nickname}" if self._nickname else definition(self)


def definition(strategy: Strategy) -> str:
    """Its name, with the parameters that were given."""
    given = ", ".join(f"{name}={spell(value)}" for name, value in strategy._given.items())
    return f"{type(strategy).name}({given})" if given else type(strategy).name


def result_label(strategy: Strategy) -> str:
    """What results and charts call it."""
    return strategy._nickname or definition(strategy)


def remake(strategy: Strategy, parameters: Mapping[str, Any]) -> Strategy:
    """A new strategy of the same class and nickname, with only these parameters."""
    made = type(strategy)(**parameters)
    made._nickname = strategy._nickname
    return made


def is_built_in(kind: type[Strategy]) -> bool:
    return kind.__module__.startswith(f"{__package__}.")


def register(kind: type[Strategy]) -> None:
    """A user's later class takes the name from an earlier one, as when a notebook cell is run again."""
    if not re.fullmatch(r"\w[\w-]*", kind.name):
        raise InputError(f"The strategy name {kind.name!r} may hold only letters, digits and dashes.")
    if (earlier := DEFINED.get(kind.name, kind)) is not kind:
        if is_built_in(earlier):
            raise InputError(f"{kind.name!r} is a built-in strategy. Give your class another name.")
        check_namesake(kind.name, earlier, getattr(kind, "agent_class", kind))
    DEFINED[kind.name] = kind


S = TypeVar("S", bound=type[Strategy])


def compilable(kind: S) -> S:
    """Have Numba compile a strategy, with the functions that it calls. Subclasses are not marked."""
    kind._compilable = True
    return kind
