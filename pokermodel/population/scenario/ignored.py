"""Warning of a setting that nothing reads, such as `deck` in hold'em."""

from collections.abc import Collection, Iterable, Iterator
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
_IN_EVERY_SAVED_FILE = {*Stakes._fields, "on_broke", "selection", "recency", "rewiring"} - {"rake_cap"}


def _reasons(scenario: Any) -> dict[str, str]:
    """Each setting that a scenario ignores, and why."""
    game, rule, learning = parse_game(scenario.game), scenario._rule(), scenario.learning
    is_ours = is_built_in(type(rule))  # A user's own learning rule may read any setting.
    has_heirs = rule.compares or (scenario.on_broke == "replace" and not scenario.reset_stacks)
    no_heirs = "only imitators and newborns inherit, so it needs imitation, copy-winner or on_broke = replace"
    no_heirs += ", without reset_stacks" * scenario.reset_stacks
    no_game, only = f"the game {game.name} does not use it", "it is only for learning ="
    cases = {
        **{stake: (stake not in (*game.stakes, "rake"), no_game) for stake in Stakes._fields},
        "rake_cap": (not scenario.rake, "the rake is 0"),
        "blind_schedule": ("big_blind" not in game.stakes, no_game),
        "level_hands": (not scenario._freezes_out, "it is only for table_hands = freeze-out"),
        "on_broke": (scenario.reset_stacks, "with reset_stacks, nobody goes broke"),
        "mutation": (is_ours and not has_heirs, no_heirs),
        "selection": (is_ours and learning != "imitation", f"{only} imitation"),
        "recency": (is_ours and learning != "roth-erev-recency", f"{only} roth-erev-recency"),
        "neighbours": (scenario.seating not in NETWORKS, f"it is only for seating = {' or '.join(NETWORKS)}"),
        "rewiring": (scenario.seating != "small-world", "it is only for seating = small-world"),
        "evolve": (not has_heirs, no_heirs),
        "evolve_rate": (scenario.evolve == NOTHING, "evolve names no parameter"),
        "evolve_step": (scenario.evolve == NOTHING, "evolve names no parameter"),
        "measure_every": (not has_learners(scenario), "nobody plays learner"),
    }
    return {name: reason for name, (is_ignored, reason) in cases.items() if is_ignored}


def has_learners(scenario: Any) -> bool:
    return any(isinstance(strategy, Learner) for strategy in scenario._strategies())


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
    reason = None
    for scenario in scenarios:
        if not (reason := _reasons(scenario).get(name)):
            return
    if reason:
        warn(f"{name} has no effect: {reason}.")


def warn_of_ignored(scenario: Any, names: Collection[str]) -> None:
    """Warn of each of these settings that is ignored, unless it has its default."""
    for name, reason in _reasons(scenario).items() if names else ():
        if name in names and getattr(scenario, name) != type(scenario).model_fields[name].default:
            warn(f"{name} has no effect: {reason}.")
