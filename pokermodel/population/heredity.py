"""Evolving parameters in the round: imitators and newborns inherit values, which sometimes mutate.

These functions are called through hooks, so a run in which nothing evolves does not compile them.
"""

import math

from pokermodel._compile import Rng, part
from pokermodel.learning.experience import NO_PEER
from pokermodel.population.state import NO_PARENT, Evolution, PlayRequest, RunState, Trait


def pass_to_imitators(state: RunState, rng: Rng) -> None:
    """Each learner takes the values that its peer played with, or keeps its own. Either may mutate."""
    evolution, teachers = state.evolution, state.learning.experience._own.teachers
    count = len(evolution.traits)
    for place in range(len(evolution.values)):
        evolution.played[place] = evolution.values[place]
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        if row.last_round == state.now.round and not state.is_broke(row):
            source = agent if teachers[agent] == NO_PEER else teachers[agent]
            teachers[agent] = NO_PEER
            for trait in range(count):
                value = evolution.played[source * count + trait]
                evolution.values[agent * count + trait] = _inherited(evolution, trait, value, rng)


def pass_to_newborn(evolution: Evolution, rng: Rng) -> None:
    """A newborn with no parent takes the starting values. Either kind may mutate."""
    count = len(evolution.traits)
    for trait in range(count):
        value = evolution.traits[trait].start
        if evolution.parent != NO_PARENT:
            value = evolution.values[evolution.parent * count + trait]
        evolution.values[evolution.newborn * count + trait] = _inherited(evolution, trait, value, rng)


def _inherited(evolution: Evolution, trait: int, value: float, rng: Rng) -> float:
    return _mutated(evolution.traits[trait], value, rng) if rng.random() < evolution.rate else value


def _mutated(trait: Trait, value: float, rng: Rng) -> float:
    """After a normal step (by Box and Muller's method), held within bounds."""
    radius = math.sqrt(-2 * math.log(1 - rng.random()))
    value += trait.step * radius * math.cos(2 * math.pi * rng.random())
    if trait.whole:  # Rounding at random has no bias, and lets small steps count.
        value = (value + rng.random()) // 1
    return min(max(value, trait.low), trait.high)


def measure_traits(state: RunState, request: PlayRequest) -> None:
    """Each parameter's mean and standard deviation, over the living agents of its strategy."""
    evolution, count = state.evolution, len(state.evolution.traits)
    for number in range(count):
        strategy, agents, origin, total, squares = evolution.traits[number].strategy, 0, 0.0, 0.0, 0.0
        for agent in part(state.living, 0, state.now.alive):
            if state.rows[agent].strategy == strategy:
                value = evolution.values[agent * count + number]
                origin = origin if agents else value  # Measured from here, equal values have no spread.
                agents, total = agents + 1, total + (value - origin)
                squares += (value - origin) * (value - origin)
        moments = request.moments[request.censuses_taken * count + number]
        moments.mean = moments.sd = math.nan
        if agents:
            moments.mean = origin + total / agents
            moments.sd = math.sqrt(max(squares - total * total / agents, 0.0) / agents)
