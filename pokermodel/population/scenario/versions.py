"""The versions of stored settings. Files and links are written in the oldest that can hold them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pokermodel.learning.registry import BUILT_IN_RULES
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
