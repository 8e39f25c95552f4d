"""Finding strategies by name: the built-in ones, installed packages', and those in users' files.

The text that names one may give parameters and a nickname: `threshold(push=0.7, call=0) as stealer` plays
as written, and its results say `stealer`.
"""

import functools
import importlib
import inspect
import pkgutil
import re
import sys
import traceback
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from pokermodel._compile.randomness import Generators, spare_generators
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import match_keys
from pokermodel.files.reading import read_text
from pokermodel.game.rules import GAMES, MEASURABLE, SOLVABLE, Game, parse_game
from pokermodel.solving.policy import SUFFIX, Policy
from pokermodel.strategies.component import Component, family_head, kept_classes, split_list
from pokermodel.strategies.failures import FAULTS, describe_error, failure
from pokermodel.strategies.players import contents
from pokermodel.strategies.plugins import Plugin, in_plugin_folder, run_module
from pokermodel.strategies.policy_player import _GivenPolicy, policy_class
from pokermodel.strategies.strategy import DEFINED, Scratch, Strategy, definition, is_built_in, register

_ENTRY_POINT_GROUPS = ("pokermodel.strategies", "pokermodel.learning")
_POLICIES = WeakValueDictionary[str, type[Strategy]]()  # Those with no name: never listed, or kept.
C = TypeVar("C", bound=Component)
_Found = TypeVar("_Found")
_CALL = re.compile(r"([^()=,]+)(?:\((.*)\))?", re.DOTALL)

_BRACKET_OR_AS = re.compile(r"[()]|(?<=[\s)])as(?!\S)", re.IGNORECASE)
_MARKS = " -_.'+!?"  # The rest of ASCII separates a list, marks a copy, or means something to a page.
_EMOJI = re.compile("[\U0001f000-\U0001faff]")  # With those that are newer than this Python's Unicode.
_JOINERS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # Within Persian words, emoji and flags.


def import_built_ins() -> None:
    """Every module in `bots/` is imported, so a new strategy needs no registration."""
    for module in pkgutil.walk_packages([str(Path(__file__).with_name("bots"))], f"{__package__}.bots."):
        importlib.import_module(module.name)


@functools.cache
def import_installed() -> None:
    """Import the modules that installed packages name in their entry points."""
    installed = entry_points()
    for entry in (entry for group in _ENTRY_POINT_GROUPS for entry in installed.select(group=group)):
        try:
            entry.load()
        except FAULTS as error:  # One broken package must not stop every command.
            print(
                f"Skipped the strategies in {entry.value}: {type(error).__name__}: {error}", file=sys.stderr
            )


class NothingDefined(InputError):
    """A file ran well, and holds nothing that can play."""


def load_plugin(path: str | PathLike[str]) -> None:
    """Run a file of strategies, rules or games, or read a policy. A visitor can never name one."""
    if Path(path).suffix.lower() == SUFFIX:
        register(policy_class(Policy.load(path)))
        return
    source, before = read_text(path), _users_definitions()
    plugin = Plugin.at(file := str(Path(path).resolve()))
    plugin.reset()
    module = sys.modules[plugin.main] = ModuleType(plugin.main)
    try:
        run_module(module, file, source)
    except FAULTS as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise InputError(f"{place}: {describe_error(error)}") from error
    plugin.loaded_with = list(plugin.sources.values())
    if before.keys() == _users_definitions().keys():
        raise NothingDefined(
            f"{path} defines no strategy, learning rule or game. "
            "It needs a subclass of Strategy with an `act` or of LearningRule with an `update`, or a Game."
        )


def _users_definitions() -> dict[int, object]:
    """By identity, so that one that is defined again counts as new."""
    families = Component.__subclasses__()
    classes = [kind for family in families for kind in family._defined.values() if not is_built_in(kind)]
    return {id(each): each for each in (*classes, *GAMES.values())}


def strategy_classes() -> dict[str, type[Strategy]]:
    """Every strategy, by name."""
    import_installed()
    return DEFINED | kept_classes(Strategy)


def strategy_class(name: str) -> type[Strategy]:
    """The class of a strategy, to subclass or to call with parameters.

    >>> strategy_class("Bluffer")(probability=0.3)
    bluffer(probability=0.3)
    """
    if name in _POLICIES and name not in kept_classes(Strategy):
        return _POLICIES[name]
    if str(name).lower().endswith((SUFFIX, ".py")):
        raise InputError(f"{quote(name)} is a file. Load it with --plugin, and give its strategy's name.")
    classes = strategy_classes()
    return classes[choose(name, classes, "strategy", " Load your own with --plugin.")]


def parse_strategy(given: object) -> Strategy:
    """From a class, an instance, a policy, or text like `bluffer(probability=0.3) as sly`."""
    nickname = given._nickname if isinstance(given, Strategy) else ""
    # A class such as PlayAsUsual may be typed with spaces.
    names_with_as = (name for name in strategy_classes() if "-as-" in name)
    if isinstance(given, str) and normalise(given.partition("(")[0]) not in names_with_as:
        given, typed = split_nickname(given)
        nickname = "" if typed is None else parse_nickname(typed)
    strategy = _parse_definition(given)
    strategy._nickname = nickname
    return strategy


def _parse_definition(given: object) -> Strategy:
    if isinstance(given, Policy):
        given = policy_class(given)
    if isinstance(given, type):
        given = vars(given).get("_strategy", given)  # A PokerAgent subclass that has an `act`.
    if isinstance(given, type) and (not issubclass(given, Strategy) or given.act is Strategy.act):
        raise InputError(
            f"{given.__name__} cannot play. Subclass Strategy or PokerAgent, and give it an `act`."
        )
    return parse_component(given, Strategy, strategy_class, "bluffer(probability=0.3)")


def parse_component(given: Any, family: type[C], class_named: Callable[[str], type[C]], example: str) -> C:
    """A strategy or learning rule, from its class, an instance, or text like the example."""
    if isinstance(given, type):
        given = _create(given, {})
    if isinstance(given, family):
        if isinstance(given, _GivenPolicy) and given.name.startswith("policy-"):
            _POLICIES[given.name] = type(given)
        else:
            register(type(given))
        return _as_it_stands(given)
    if not isinstance(given, str) or not (call := _CALL.fullmatch(given.strip())):
        raise InputError(f"Cannot read the {family._family} {quote(given)}. Write it like {example}.")
    kind, parameters = class_named(call[1].strip()), {}
    for item in map(str.strip, split_list(call[2] or "", ",")):
        name, equals, value = map(str.strip, item.partition("="))
        if not equals or name in parameters or value.count("(") != value.count(")"):
            raise InputError(
                f"Cannot read {quote(item)} in {quote(given)}. Give each parameter once, as name=value."
            )
        parameters[name] = value.strip("'\"")
    _check_class(kind)  # First, or an argument of __init__ would be called an unknown parameter.
    return _create(kind, match_keys(parameters, kind._settings, f"{kind.name} parameter"))


def _create(kind: type[C], parameters: Mapping[str, Any]) -> C:
    _check_class(kind)
    try:
        with (
            spare_generators() if kind.__init__ is not Component.__init__ else nullcontext(),
            in_plugin_folder(kind),
        ):
            strategy = kind(**parameters)
    except InputError:
        raise
    except FAULTS as error:
        raise failure(kind.name, error, kind._family) from error
    if parameters.keys() - strategy._given.keys():
        raise _init_hides_parameters(kind)
    if name := next((name for name, value in vars(strategy).items() if isinstance(value, Scratch)), ""):
        raise InputError(f"{kind.name}: declare `{name}: int = scratch(0)` in the class body.")
    return strategy


def _as_it_stands(strategy: C) -> C:
    """A copy whose label also has the parameters that were assigned after it was made."""
    kind, given = type(strategy), dict(strategy._given)
    made = _create(kind, given)
    assigned = {name: getattr(strategy, name) for name in kind._settings}
    changed = {name: value for name, value in assigned.items() if value != getattr(made, name)}
    if lost := set() if is_built_in(kind) else _other_fields(strategy, made):
        for key in range(32):  # Leave out those that `__init__` draws at random.
            with Generators(key), in_plugin_folder(kind):
                lost -= _other_fields(made, kind(**given))
            if not lost:
                break
    if lost:
        raise InputError(
            f"This {kind.name} has its own {min(lost)}, but every run starts with new players. Make that a "
            "`parameter`, or load it in `prepare`."
        )
    return _create(kind, given | changed) if changed else made


def _other_fields(first: Component, second: Component) -> set[str]:
    """The fields, other than parameters, in which the first differs from the second."""
    names = vars(first).keys() - first._settings.keys() - {"_given", "_nickname"}
    return {name for name in names if contents(first, name) != contents(second, name)}


def _check_class(kind: type[Component]) -> None:
    """Every run makes its strategies anew from their labels, so a label must say everything."""
    if kind.__init__ is not Component.__init__:
        _, *arguments = inspect.signature(kind.__init__).parameters.values()
        for argument in arguments:
            if argument.kind not in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
                raise InputError(
                    f"{kind.name} takes {argument.name} through __init__ or @dataclass, and runs lose it. "
                    f"Use only a declaration in the class, as in `{argument.name}: float = parameter(0.5)`."
                )
        if kind._settings and not any(argument.kind == argument.VAR_KEYWORD for argument in arguments):
            raise _init_hides_parameters(kind)
    if kind.__repr__ is not family_head(kind).__repr__:
        raise InputError(
            f"{kind.name} has a __repr__ of its own, which hides its label. Remove it, and set `name`."
        )


def _init_hides_parameters(kind: type[Component]) -> InputError:
    return InputError(
        f"{kind.name} has parameters, so its __init__ must take **parameters "
        "and call super().__init__(**parameters)."
    )


def classes_behind(strategies: Iterable[Strategy]) -> Iterator[type[Strategy]]:
    """Their classes, and those of the strategies that their parameters name."""
    for strategy in strategies:
        yield from (type(strategy), *classes_behind(getattr(strategy, "_targets", ())))


def kept_if_built_in(work: Callable[..., _Found], most: int) -> Callable[..., _Found]:
    """Keep so many results of `work(strategy, ...)`. A user's code may change, so it is asked each time."""
    kept = functools.lru_cache(most)(lambda text, *terms: work(parse_strategy(text), *terms))

    def find(strategy: Strategy, *terms: object) -> _Found:
        is_ours = all(map(is_built_in, classes_behind([strategy])))
        return kept(definition(strategy), *terms) if is_ours else work(strategy, *terms)

    return find


def check_plays(strategy: Strategy, game: Game | str, seats: int) -> None:
    if game not in strategy.games:
        if strategy.games in (SOLVABLE, MEASURABLE) and not parse_game(game).holdem:
            parse_game(game).check_solvable()
        raise InputError(f"{strategy.name} cannot play {parse_game(game).name}. It plays {strategy.games}.")
    if seats > strategy.most_seats:
        raise InputError(f"{strategy.name} plays at most {strategy.most_seats} seats, not {seats}.")


def check_needs_no_model(strategy: Strategy) -> None:
    if hasattr(strategy, "agent_class"):
        raise InputError(
            f"{strategy.name} is a PokerAgent, which plays only in a population. "
            "Subclass Strategy instead, to use it anywhere."
        )


def summary(kind: type[Component]) -> str:
    """The first paragraph of its docstring."""
    return " ".join((kind.__doc__ or "").split("\n\n")[0].split())


def split_nickname(text: str) -> tuple[str, str | None]:
    """The strategy, and whatever follows its `as`.

    >>> split_nickname("bluffer(probability=0.3) as sly"), split_nickname("rational")
    (('bluffer(probability=0.3)', 'sly'), ('rational', None))
    """
    depth = 0
    for mark in _BRACKET_OR_AS.finditer(text):
        if mark[0] in "()":
            depth += 1 if mark[0] == "(" else -1
        elif depth == 0:
            return text[: mark.start()].strip(), text[mark.end() :].strip()
    return text, None


def label_in(text: str) -> str:
    """What results call the strategy in this text: its nickname, if it has one."""
    return split_nickname(text)[1] or text


def parse_nickname(given: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(given.split()))
    limits.NICKNAME_LENGTH.check(len(name))
    if not name:
        raise InputError("A nickname must follow `as`. Write it like bluffer as sly.")
    if not (name[0].isalnum() or _is_emoji(name[0])) or not all(map(_is_allowed, name)):
        raise InputError(
            f"Cannot use the nickname {quote(name)}. Start with a letter, digit or emoji, "
            "and use only those, spaces and - _ . ' + ! ?"
        )
    if split_nickname(name)[1] is not None:
        raise InputError(f"The nickname {quote(name)} holds the word 'as'. Give one nickname, without it.")
    return name


def _is_emoji(letter: str) -> bool:
    return unicodedata.category(letter) == "So" or bool(_EMOJI.match(letter))


def _is_allowed(letter: str) -> bool:
    if letter.isascii():
        return letter.isalnum() or letter in _MARKS
    return unicodedata.category(letter)[0] in "LMNP" or _is_emoji(letter) or bool(_JOINERS.match(letter))
