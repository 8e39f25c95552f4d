"""Scenario files, their versions, and the presets that come with the package."""

import re
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import POINT_OR_THOUSANDS, parse_number
from pokermodel.files.reading import parse_toml, read_text
from pokermodel.files.writing import write_file
from pokermodel.learning.registry import BUILT_IN_RULES
from pokermodel.population.scenario.blinds import BlindLevel
from pokermodel.population.scenario.ignored import choosing, chosen_among
from pokermodel.population.scenario.mix import parse_population
from pokermodel.strategies.nicknames import split_nickname

FORMAT = 2
_OLD_SETTINGS = {
    *("population", "learning", "game", "seats", "small_blind", "big_blind", "ante", "blind_schedule"),
    *("stack", "buy_in_bb", "on_broke", "reset_stacks", "seating", "rounds", "seed", "rake", "mutation"),
    *("selection", "recency", "neighbours", "rewiring", "small_bet", "big_bet", "cap", "deck"),
}
_NEW_DEFAULTS = {"evolve_rate": 0.01, "evolve_step": 0.05}  # That of any other new setting is none.
_OLD_RULES = set(BUILT_IN_RULES[: BUILT_IN_RULES.index("q-learning")])
_NEW_GAMES = {"leduc"}
_NEW_IN_STRATEGIES = re.compile(r"^(best-reply|painted)(?![\w-])|\bcheck_when_free=")


def versioned(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Plain settings, after their `format`. Version 1 leaves out those that it does not know."""
    if needs_version_2({name: [value] for name, value in settings.items()}):
        return {"format": 2, **settings}
    return {"format": 1, **without_unused(settings)}


def without_unused(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings that version 1 lacks, where they have their defaults."""
    return {name: value for name, value in settings.items() if name in _OLD_SETTINGS or _is_new(name, value)}


def needs_version_2(values: Mapping[str, Iterable[Any]]) -> bool:
    """From the values that each setting takes. One that is left out has its default."""
    games = set(values.get("game", ["preflop"]))
    strategies = [text for mix in values.get("population", ()) for text in _strategies_in(mix)]
    return (
        any(_is_new(name, value) for name, taken in values.items() for value in taken)
        or not set(values.get("learning", ())) <= _OLD_RULES
        or bool(games & _NEW_GAMES)
        or any(split_nickname(text)[1] or _NEW_IN_STRATEGIES.search(text) for text in strategies)
        or ("equilibrium" in strategies and "preflop" in games)
    )


def _is_new(name: str, value: object) -> bool:
    return name not in _OLD_SETTINGS and value not in (_NEW_DEFAULTS.get(name, "none"), "")


def _strategies_in(population: str | Mapping[str, int]) -> Iterable[str]:
    return parse_population(population) if isinstance(population, str) else population


T = TypeVar("T")
_PRESETS = Path(__file__).parent / "presets"


def parse_settings(text: str, place: str) -> dict[str, Any]:
    """The TOML of a scenario or sweep file. 5.000 stays text, so that a whole number can refuse it."""
    table = parse_toml(text, place, lambda word: word if POINT_OR_THOUSANDS.fullmatch(word) else float(word))
    for listed in re.findall(r"\[[\d\s,.]*\]", re.sub("#.*", "", text)):
        if re.search(r",\s+\d", listed) and re.search(r"\d,\d", listed):
            raise InputError(
                f"{place}: the commas in {quote(listed)} can be read in two ways. Write 1500 or 1.5 without "
                "one, and put a space after each comma between values."
            )
    return table


def misplaced(table: Mapping[str, Any], settings: Iterable[str]) -> str:
    """If a setting was written below a heading such as [population], a message that says so."""
    names = {*map(normalise, settings), "format", "runs", "every", "points"}
    for heading, inner in table.items():
        if normalise(heading) in ("population", "seating", "blind-schedule"):
            last = inner[-1] if isinstance(inner, list) and inner else inner
            own = BlindLevel._fields if normalise(heading) == "blind-schedule" else ()
            for key in last if isinstance(last, dict) else ():
                if normalise(key) in names.difference(map(normalise, own)):
                    return f"{key} is below [{heading}], so it is read as part of that. Move it to the top."
    return ""


def without_format(table: Mapping[str, Any], newest: int = FORMAT) -> dict[str, Any]:
    """A file's settings, once its version is checked. A file that gives none is of version 1."""
    for key, value in table.items():
        if normalise(key) == "format" and parse_number(value, "format", minimum=1) > newest:
            raise InputError(
                f"format {value} is from a newer pokermodel, and this one reads {newest}. Upgrade it."
            )
    return {key: value for key, value in table.items() if normalise(key) != "format"}


def loads(build: Callable[..., T], text: str, place: str, overrides: Mapping[str, Any] | None = None) -> T:
    """The scenario in the text of a file or upload. `build` is the Scenario class."""
    table = parse_settings(text, place)
    try:
        if not table:
            raise InputError("the file holds no settings.")
        if {"sweep", "points", "ranges"} & set(map(normalise, table)):
            raise InputError("this is a sweep file. Run it with `pokermodel sweep`.")
        for key in ("runs", "every"):
            if key in map(normalise, table):
                raise InputError(f"{key} belongs to a sweep file. For one scenario, pass --{key} instead.")
        overridden = set(map(normalise, overrides or ()))
        kept = {
            key: value for key, value in without_format(table).items() if normalise(key) not in overridden
        }
        names = [normalise(key).replace("-", "_") for key in table]
        with choosing(list(dict.fromkeys([*chosen_among(names), *(overrides or ())]))):
            return build(**kept, **overrides or {})
    except InputError as error:
        if cause := misplaced(table, getattr(build, "model_fields", ())):
            raise InputError(f"{place}: {cause}") from None
        raise InputError(f"{place}{', with the flags given' if overrides else ''}: {error}") from None


def load(build: Callable[..., T], path: str | PathLike[str], overrides: Mapping[str, Any] | None = None) -> T:
    return loads(build, read_text(path), str(path), overrides)


def dumps(settings: Mapping[str, Any]) -> str:
    return tomli_w.dumps(versioned(settings))


def save(settings: Mapping[str, Any], path: str | PathLike[str]) -> None:
    write_file(path, dumps(settings))


def presets() -> dict[str, str]:
    """Each preset's name, and the comment on its first line."""
    return {
        path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ")
        for path in sorted(_PRESETS.glob("*.toml"))
    }


def preset_path(name: str) -> Path:
    return _PRESETS / f"{choose(name, presets(), 'preset')}.toml"
