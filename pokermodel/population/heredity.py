"""Evolving parameters in the round: imitators and newborns inherit values, which sometimes mutate.

These functions are called through hooks, so a run in which nothing evolves does not compile them.
"""

import math
from collections import defaultdict

import numpy as np

from pokermodel._compile import HookRunner, Rng, grown, part
from pokermodel.learning.rule import NO_PEER
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.state import NO_PARENT, Heredity, Moments, PlayRequest, RunState, Trait
from pokermodel.strategies.players import Evolving


def pass_to_imitators(state: RunState, rng: Rng) -> None:
    """Each learner takes the values that its peer played with, or keeps its own. Either may mutate."""
    heredity, teachers = state.heredity, state.learning.experience._own.teachers
    count = len(heredity.traits)
    for place in range(len(heredity.values)):
        heredity.played[place] = heredity.values[place]
    for agent in part(state.living, 0, state.now.alive):
        if state.is_learning(state.rows[agent]):
            source = agent if teachers[agent] == NO_PEER else teachers[agent]
            teachers[agent] = NO_PEER
            for trait in range(count):
                value = heredity.played[source * count + trait]
                heredity.values[agent * count + trait] = _inherited(heredity, trait, value, rng)


def pass_to_newborn(heredity: Heredity, rng: Rng) -> None:
    """A newborn with no parent takes the starting values. Either kind may mutate."""
    count = len(heredity.traits)
    for trait in range(count):
        value = heredity.traits[trait].start
        if heredity.parent != NO_PARENT:
            value = heredity.values[heredity.parent * count + trait]
        heredity.values[heredity.newborn * count + trait] = _inherited(heredity, trait, value, rng)


def _inherited(heredity: Heredity, trait: int, value: float, rng: Rng) -> float:
    return _mutated(heredity.traits[trait], value, rng) if rng.random() < heredity.rate else value


def _mutated(trait: Trait, value: float, rng: Rng) -> float:
    """After a normal step (by Box and Muller's method), held within bounds."""
    radius = math.sqrt(-2 * math.log(1 - rng.random()))
    value += trait.step * radius * math.cos(2 * math.pi * rng.random())
    if trait.whole:  # Rounding at random has no bias, and lets small steps count.
        value = (value + rng.random()) // 1
    return min(max(value, trait.low), trait.high)


def measure_traits(state: RunState, request: PlayRequest) -> None:
    """Each parameter's mean and standard deviation, over the living agents of its strategy."""
    heredity, count = state.heredity, len(state.heredity.traits)
    for number in range(count):
        strategy, agents, origin, total, squares = heredity.traits[number].strategy, 0, 0.0, 0.0, 0.0
        for agent in part(state.living, 0, state.now.alive):
            if state.rows[agent].strategy == strategy:
                value = heredity.values[agent * count + number]
                origin = origin if agents else value  # Measured from here, equal values have no spread.
                agents, total = agents + 1, total + (value - origin)
                squares += (value - origin) * (value - origin)
        moments = request.moments[request.censuses_taken * count + number]
        moments.mean = moments.sd = math.nan
        if agents:
            moments.mean = origin + total / agents
            moments.sd = math.sqrt(max(squares - total * total / agents, 0.0) / agents)


class Traits:
    """Owns the arrays of an `Heredity`. `values` is indexed by agent and parameter."""

    def __init__(self, scenario: Scenario) -> None:
        self.parameters = scenario._evolving()
        self.values = np.zeros((0, len(self.parameters)))
        self._columns: dict[int, dict[str, int]] = {}
        for column, parameter in enumerate(self.parameters):
            self._columns.setdefault(parameter.strategy, {})[parameter.setting.name] = column
        self.grow(scenario._agents)

    def grow(self, agents: int) -> None:
        """Make room for so many agents. `bind` must follow."""
        self.values = grown(self.values, agents)
        self.evolving = {strategy: Evolving(self.values, named) for strategy, named in self._columns.items()}

    def bind(self, scenario: Scenario, state: RunState, hooks: HookRunner) -> None:
        if not self.parameters:
            return
        heredity = state.heredity
        heredity.traits = self._traits = (Trait * len(self.parameters))()
        for trait, parameter in zip(self._traits, self.parameters, strict=True):
            trait.strategy, trait.start = parameter.strategy, parameter.start
            trait.low, trait.high = parameter.bounds
            trait.step, trait.whole = scenario.evolve_step * parameter.range, parameter.setting.kind is int
        heredity.values, heredity.rate = self.values, scenario.evolve_rate
        hooks.bind(heredity.measure, measure_traits, RunState, PlayRequest)
        if scenario.on_broke == "replace":
            hooks.bind(heredity.pass_to_newborn, pass_to_newborn, Heredity, Rng)
        if state.learning.compares:
            heredity.played = self._played = np.zeros_like(self.values)
            state.learning.experience._own.teachers = self._teachers = np.full(len(self.values), NO_PEER)
            hooks.bind(heredity.pass_to_imitators, pass_to_imitators, RunState, Rng)

    def restart(self, agents: int | slice = slice(None)) -> None:
        if self.parameters:
            self.values[agents] = [parameter.start for parameter in self.parameters]

    def columns_of(self, strategy: int) -> dict[str, int]:
        """Where `values` holds each evolving parameter of a strategy."""
        return self._columns.get(strategy, {})

    def moment_columns(self, moments: np.ndarray, strategies: int) -> dict[str, np.ndarray]:
        """The likes of `mean_push` and `sd_push`, by census and strategy. Other strategies have NaN."""
        columns: dict[str, np.ndarray] = defaultdict(lambda: np.full((len(moments), strategies), np.nan))
        for place, (strategy, setting, _) in enumerate(self.parameters):
            for moment in Moments._layout:
                columns[f"{moment}_{setting.name}"][:, strategy] = moments[moment][:, place]
        return columns
