"""The options of an analysis. The command's flags and the dashboard's controls are made from them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.settings import Setting
from pokermodel.population.scenario.scenario import SETTINGS

DEFAULT_HANDS = 100_000


class EvolutionOptions(NamedTuple):
    """The parameters of the replicator equation (`mutation`) and of fixation (the others)."""

    mutation: float = 0.0
    agents: int = 100
    selection: float = SETTINGS["selection"].default
    process: str = "fermi"


def _option(
    name: str, help: str, least: Any = None, most: Any = None, choices: tuple[str, ...] = ()
) -> Setting:
    default = EvolutionOptions._field_defaults[name]
    return Setting(name, type(default), default, help, least, most, choices, optional=False)


OPTIONS = {
    setting.name: setting
    for setting in (
        _option("mutation", "Replicator: the rate of change to a random strategy.", 0, 1000),
        _option("agents", "Fixation: the size of the population.", 2, limits.FIXATION_AGENTS.most),
        _option("selection", "Fixation: how much a unit of payoff counts.", 0, 1000),
        _option(
            "process",
            "Fixation: imitation by the Fermi rule, or Moran's births and deaths.",
            choices=("fermi", "moran"),
        ),
    )
}


def parse_evolution(given: Mapping[str, Any]) -> EvolutionOptions:
    return EvolutionOptions(**{name: OPTIONS[name].parse(value) for name, value in given.items()})
