"""Counting the population by strategy."""

from pokermodel._compile import Span, not_inlined, part, short_range
from pokermodel.population.state import CensusRow, RunState


@not_inlined
def take_census(state: RunState, census: Span[CensusRow]) -> None:
    for strategy in short_range(len(census)):
        line = census[strategy]
        line.share, line.alive, line.deaths, line.chips = 0.0, 0, state.deaths[strategy], 0
        line.profit = state.profits[strategy]
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        census[row.strategy].alive += 1
        census[row.strategy].chips += row.stack
        if state.learning.draws and row.total_weight > 0:
            chances, scale = state.learning.chances_of(agent), 1 / row.total_weight
            for strategy in short_range(len(census)):
                census[strategy].share += chances[strategy] * scale
        else:
            census[row.strategy].share += 1
    for line in census:
        line.share /= max(state.now.alive, 1)
