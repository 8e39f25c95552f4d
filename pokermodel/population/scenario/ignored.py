"""Warning of a setting that nothing reads, such as `deck` in hold'em."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pokermodel.base.errors import warn
from pokermodel.game.rules import Stakes, parse_game
from pokermodel.population.scenario.lists import NOTHING
from pokermodel.population.scenario.networks import NETWORKS
from pokermodel.strategies.bots.learner import Learner
from pokermodel.strategies.strategy import is_built_in

_chosen: ContextVar[Collection[str] | None] = ContextVar("chosen", default=None)


def _game_without(stake: str) -> Callable[[Any], str]:
    def reason(scenario: Any) -> str:
        game = parse_game(scenario.game)
        return "" if stake in game.stakes else f"the game {game.name} does not use it"

    return reason


def _only_with(setting: str, *values: str) -> Callable[[Any], str]:
    words = f"it is only for {setting} = {' or '.join(values)}"
    return lambda scenario: "" if getattr(scenario, setting) in values else words


def _only_under(*rules: str) -> Callable[[Any], str]:
    """A user's own learning rule may read any of these settings."""
    return lambda scenario: (
        _only_with("learning", *rules)(scenario) if is_built_in(type(scenario._rule())) else ""
    )


def _nobody_broke(scenario: Any) -> str:
    return "with reset_stacks, nobody goes broke" if scenario.reset_stacks else ""


def _nobody_mutates(scenario: Any) -> str:
    if not _only_under("imitation", "copy-winner")(scenario):
        return ""
    if scenario.on_broke == "replace":
        return _nobody_broke(scenario)
    return "it is only for learning = imitation or copy-winner, or on_broke = replace"


def _nobody_inherits(scenario: Any) -> str:
    if scenario._rule().compares:
        return ""
    if scenario.on_broke == "replace":
        return _nobody_broke(scenario)
    return "only imitators and newborns inherit, so it needs imitation, copy-winner, or on_broke = replace"


def _nobody_is_a_learner(scenario: Any) -> str:
    return "" if any(isinstance(each, Learner) for each in scenario._strategies()) else "nobody plays learner"


def _nothing_evolves(scenario: Any) -> str:
    return "" if scenario.evolve != NOTHING else "evolve names no parameter"


# For each setting that may be ignored: why a scenario ignores it, or "" if it does not.
_REASONS: dict[str, Callable[[Any], str]] = {
    **{stake: _game_without(stake) for stake in Stakes._fields if not stake.startswith("rake")},
    "rake_cap": lambda scenario: "" if scenario.rake else "the rake is 0",
    "blind_schedule": _game_without("big_blind"),
    "level_hands": _only_with("table_hands", "freeze-out"),
    "on_broke": _nobody_broke,
    "mutation": _nobody_mutates,
    "selection": _only_under("imitation"),
    "recency": _only_under("roth-erev-recency"),
    "neighbours": _only_with("seating", *NETWORKS),
    "rewiring": _only_with("seating", "small-world"),
    "evolve": _nobody_inherits,
    "evolve_rate": _nothing_evolves,
    "evolve_step": _nothing_evolves,
    "measure_every": _nobody_is_a_learner,
}
_ADDED_LATER = {"evolve", "evolve_rate", "evolve_step", "rake_cap", "level_hands", "measure_every"}
_IN_EVERY_SAVED_FILE = _REASONS.keys() - _ADDED_LATER


def chosen_among(given: Collection[str]) -> Collection[str]:
    """The settings that a user chose. A saved file or a copy spells out all of them, and so chose none."""
    if (chosen := _chosen.get()) is not None:
        return chosen
    return () if set(given) >= _IN_EVERY_SAVED_FILE else given


@contextmanager
def choosing(names: Collection[str]) -> Iterator[None]:
    """Within this block, a new scenario warns only of these settings, since it inherits the rest."""
    token = _chosen.set(names)
    try:
        yield
    finally:
        _chosen.reset(token)


def warn_if_ignored(name: str, scenarios: Iterable[Any]) -> None:
    """Warn if every one of the scenarios ignores this setting."""
    reason = ""
    for scenario in scenarios if name in _REASONS else ():
        if not (reason := _REASONS[name](scenario)):
            return
    if reason:
        warn(f"{name} has no effect: {reason}.")


def warn_of_ignored(scenario: Any, names: Iterable[str]) -> None:
    """Warn of each of these settings that is ignored, unless it has its default."""
    for name in names:
        if name in _REASONS and getattr(scenario, name) != type(scenario).model_fields[name].default:
            warn_if_ignored(name, [scenario])
