"""Where the round loop writes the censuses that it is asked for."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from pokermodel._compile import records
from pokermodel.population.state import CensusRow, PlayRequest
from pokermodel.population.traits import Traits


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
