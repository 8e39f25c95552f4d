"""Scenarios on a page: comparing them, turning them into links and back, and their size for a live run."""

from collections.abc import Mapping
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.dashboard.widgets import link
from pokermodel.population.scenario.lists import population_text
from pokermodel.population.scenario.networks import Graph
from pokermodel.population.scenario.scenario import FORMAT, SETTINGS, Scenario, without_format


def same(one: Any, other: Any) -> bool:
    """Whether two values of a setting give the same run. The order of a population counts."""
    return one == other and (not isinstance(one, dict) or list(one) == list(other))


def changed_settings(scenario: Scenario) -> dict[str, Any]:
    """The settings that differ from their defaults, as plain data."""
    changed = {name for name, value in scenario if not same(value, SETTINGS[name].default)}
    return {name: value for name, value in scenario.to_dict().items() if name in changed}


def live_link(scenario: Scenario, *, play: bool = False) -> str:
    """The address that opens a scenario on the main page."""
    if isinstance(scenario.seating, Graph):
        raise InputError("A link cannot hold a seating graph of your own. Share the scenario file.")
    settings = changed_settings(scenario)
    if "population" in settings:
        settings["population"] = population_text(scenario.population)
    address = link("/", format=FORMAT, **settings, **({"play": 1} if play else {}))
    limits.LINK_LENGTH.check(len(address), advice="Share the scenario file.")
    return address


def linked_scenario(query: Mapping[str, str], base: Scenario) -> Scenario:
    """`base`, with the settings in a link."""
    return base.replace(**without_format(query))


def check_watchable(scenario: Scenario) -> None:
    advice = "The command line and Python take more."
    limits.LIVE_AGENTS.check(scenario._agents, advice=advice)
    limits.LIVE_STRATEGIES.check(len(scenario.population), advice=advice)
    limits.LIVE_ROUNDS.check(scenario.rounds, advice=advice)
    limits.LIVE_SITTING.check(scenario._longest_sitting, advice=advice)
    limits.LIVE_MEMORY.check(scenario._memory_bytes(), advice=advice)
    limits.LIVE_EVOLVING.check(len(scenario._evolving()), advice=advice)
    if isinstance(scenario.seating, Graph):
        limits.LIVE_EDGES.check(len(scenario.seating.edges), advice=advice)
    elif scenario._on_network:
        limits.LIVE_EDGES.check(scenario._agents * scenario.neighbours // 2, advice=advice)


def differences(one: Scenario, other: Scenario) -> list[str]:
    """The names of the settings in which two scenarios differ."""
    return [name for name in SETTINGS if not same(getattr(one, name), getattr(other, name))]
