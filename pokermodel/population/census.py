"""Counting the population by strategy."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from pokermodel._compile import Span, not_inlined, part, records, short_range
from pokermodel.population.heredity import Traits
from pokermodel.population.state import CensusRow, PlayRequest, RunState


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


class CensusSheet:
    """Owns the arrays of a `request` for a census at each of these rounds."""

    def __init__(self, rounds: Sequence[int] | np.ndarray, strategies: int, traits: Traits) -> None:
        self._rounds, self._traits = np.ascontiguousarray(rounds, np.int64), traits
        self._censuses = records(CensusRow, (len(rounds), strategies))
        self._moments = traits.new_moments(len(rounds))
        self.request = PlayRequest(census_rounds=self._rounds, censuses=self._censuses, moments=self._moments)

    def fill_rest(self, present: Self) -> None:
        """Repeat one census for all the rounds that were not reached."""
        taken = self.request.censuses_taken
        self._censuses[taken:], self._moments[taken:] = present._censuses, present._moments

    def table(self) -> np.ndarray:
        """A `CensusRow` by round and strategy, with the moments of any evolving parameters."""
        return self._traits.with_moments(self._censuses, self._moments)
