"""Counting the population by strategy."""

from pokermodel._compile import Span, part
from pokermodel.population.world import CensusRow, World


def take_census(world: World, tallies: Span[CensusRow]) -> None:
    for strategy in range(len(tallies)):
        tally = tallies[strategy]
        tally.share, tally.alive, tally.deaths, tally.chips = 0.0, 0, world.deaths[strategy], 0
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        tallies[row.lead].alive += 1
        tallies[row.lead].chips += row.stack
        if world.draws and row.total_weight > 0:
            weights, scale = world.weights_of(agent), 1 / row.total_weight
            for strategy in range(len(tallies)):
                tallies[strategy].share += weights[strategy] * scale
        else:
            tallies[row.lead].share += 1
    for tally in tallies:
        tally.share /= max(world.now.alive, 1)
