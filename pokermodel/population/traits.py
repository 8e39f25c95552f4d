"""The evolving parameters of one run: every agent's values, and their columns in the results."""

import numpy as np

from pokermodel._compile import HookRunner, Rng, records
from pokermodel.learning.experience import NO_PEER
from pokermodel.population.heredity import measure_traits, pass_to_imitators, pass_to_newborn
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.state import CensusRow, Evolution, Moments, PlayRequest, RunState, Trait
from pokermodel.table.players import Evolving


class Traits:
    """Owns the arrays of an `Evolution`. `values` is indexed by agent and parameter."""

    def __init__(self, scenario: Scenario) -> None:
        self.parameters = scenario._evolving()
        self.values = np.zeros((scenario._agents, len(self.parameters)))
        self._columns: dict[int, dict[str, int]] = {}
        for column, parameter in enumerate(self.parameters):
            self._columns.setdefault(parameter.strategy, {})[parameter.setting.name] = column
        self.evolving = {strategy: Evolving(self.values, named) for strategy, named in self._columns.items()}

    def bind(self, scenario: Scenario, state: RunState, hooks: HookRunner) -> None:
        if not self.parameters:
            return
        evolution = state.evolution
        evolution.traits = self._traits = (Trait * len(self.parameters))()
        for trait, parameter in zip(self._traits, self.parameters, strict=True):
            trait.strategy, trait.start = parameter.strategy, parameter.start
            trait.low, trait.high = parameter.bounds
            trait.step, trait.whole = scenario.evolve_step * parameter.range, parameter.setting.kind is int
        evolution.values, evolution.rate = self.values, scenario.evolve_rate
        hooks.bind(evolution.measure, measure_traits, RunState, PlayRequest)
        if scenario.on_broke == "replace":
            hooks.bind(evolution.pass_to_newborn, pass_to_newborn, Evolution, Rng)
        if state.learning.compares:
            evolution.played = self._played = np.zeros_like(self.values)
            state.learning.experience._own.teachers = self._teachers = np.full(len(self.values), NO_PEER)
            hooks.bind(evolution.pass_to_imitators, pass_to_imitators, RunState, Rng)

    def restart(self) -> None:
        if self.parameters:
            self.values[:] = [parameter.start for parameter in self.parameters]

    def columns_of(self, strategy: int) -> dict[str, int]:
        """Where `values` holds each evolving parameter of a strategy."""
        return self._columns.get(strategy, {})

    def new_moments(self, censuses: int) -> np.ndarray:
        return records(Moments, (censuses, len(self.parameters)))

    def with_moments(self, censuses: np.ndarray, moments: np.ndarray) -> np.ndarray:
        """The censuses with fields like `mean_push` and `sd_push`, which are NaN for other strategies."""
        if not self.parameters:
            return censuses
        names = [f"{moment}_{each.setting.name}" for each in self.parameters for moment in Moments._layout]
        added = list(dict.fromkeys(names))
        own = CensusRow._layout
        fields = [*((name, censuses.dtype[name]) for name in own), *((name, float) for name in added)]
        wide = np.empty(censuses.shape, fields)
        for name in (*own, *added):
            wide[name] = censuses[name] if name in own else np.nan
        for column, (strategy, setting, _) in enumerate(self.parameters):
            for moment in Moments._layout:
                wide[f"{moment}_{setting.name}"][..., strategy] = moments[moment][..., column]
        return wide
