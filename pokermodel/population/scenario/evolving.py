"""Reading `evolve`: the strategies' parameters of which each agent has its own values."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import Setting
from pokermodel.population.scenario.mix import split_items
from pokermodel.strategies.strategy import Strategy, result_label

NOTHING = "none"
_LARGEST = 2.0**53  # Values are kept as floats, which hold every whole number up to this.


class EvolvingParameter(NamedTuple):
    """One parameter of one entry in the population."""

    strategy: int
    setting: Setting
    start: float

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.setting.minimum, self.setting.maximum
        return -_LARGEST if low is None else low, _LARGEST if high is None else high

    @property
    def range(self) -> float:
        """What `evolve_step` is a share of. With an open end, it is the starting value, or at least 1."""
        low, high = self.setting.minimum, self.setting.maximum
        width = math.inf if low is None or high is None else high - low
        return width if math.isfinite(width) else max(abs(self.start), 1.0)


def parse_evolve(given: object) -> str:
    """The names as one text. Whether they suit the population is checked by `evolving_parameters`."""
    if isinstance(given, list | tuple) and all(isinstance(item, str) for item in given):
        given = ",".join(given)
    if given is None:
        return NOTHING
    if not isinstance(given, str):
        raise InputError(f"evolve must be text like 'threshold.push, threshold.call', not {quote(given)}.")
    names = [item.strip() for item in split_items(given)]
    limits.EVOLVING.check(len(names))
    return NOTHING if list(map(normalise, names)) in ([], [NOTHING]) else ", ".join(names)


def evolving_parameters(evolve: str, strategies: Sequence[Strategy]) -> list[EvolvingParameter]:
    """In the order of the population. A strategy's name stands for all its entries, and a label for one."""
    found: dict[tuple[int, str], EvolvingParameter] = {}
    for item in split_items(evolve) if evolve != NOTHING else ():
        owner, _, name = item.strip().rpartition(".")
        if not owner or ")" in name or re.search(r"\.[^\W\d]\w*[\s;]", owner):
            raise InputError(
                f"Cannot read {quote(item.strip())} in evolve. {_advice(item.strip(), strategies)}"
            )
        for place in _entries(owner, strategies):
            parameter = _parameter(place, strategies[place], name)
            found[place, parameter.setting.name] = parameter
    limits.EVOLVING.check(len(found))
    return sorted(found.values(), key=lambda parameter: parameter.strategy)


def _advice(item: str, strategies: Sequence[Strategy]) -> str:
    """An example from this population: if possible, of the strategy or parameter that was named."""
    known = dict.fromkeys(
        (strategy._nickname or strategy.name, name)
        for strategy in strategies
        for name, setting in strategy._settings.items()
        if setting.kind in (int, float)
    )
    meant = [names for names in known if normalise(item) in map(normalise, names)] or list(known)
    if not meant:
        return "Write it like threshold.push, though no strategy here has a number that can evolve."
    return f"Write it like {', '.join(map('.'.join, meant[:2]))}."


def _entries(owner: str, strategies: Sequence[Strategy]) -> list[int]:
    names = [{strategy.name, result_label(strategy)} for strategy in strategies]
    wanted = choose(owner, sorted(set().union(*names)), "strategy to evolve")
    return [place for place, known in enumerate(names) if wanted in known]


def _parameter(place: int, strategy: Strategy, name: str) -> EvolvingParameter:
    setting = strategy._settings[choose(name, strategy._settings, f"{strategy.name} parameter")]
    start = getattr(strategy, setting.name)
    if setting.kind not in (int, float) or start is None:
        raise InputError(f"{strategy.name}.{setting.name} is not a number, so it cannot evolve.")
    return EvolvingParameter(place, setting, start)
