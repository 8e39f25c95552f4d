"""A sweep's summary: the last round's means and intervals, updated as runs arrive without storing them."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.experiments.intervals import interval_ends
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.population.state import OUTCOMES, PROFIT, added_columns

# Values are summed as whole multiples of 1 / _SCALE. Such sums are exact, so neither the order of the runs
# nor their division among files can change a digit.
_SCALE = 2**96


class SweepSummary:
    def __init__(self, grid: SweepGrid) -> None:
        self.grid, self._runs = grid, Counter[tuple[int, str]]()  # By cell and strategy.
        # By outcome, and then likewise: the count of the values, their sum, and their sum of squares.
        self._sums: dict[str, dict[tuple[int, str], Any]] = {name: {} for name in OUTCOMES}

    def add(self, cell: int, last_round: pd.DataFrame) -> None:
        """Take in more runs of a cell. An evolving parameter is NaN where its strategy has no agents."""
        keys = [(cell, strategy) for strategy in last_round["strategy"].unique()]
        self._runs.update(dict.fromkeys(keys, len(last_round) // len(keys)))
        for name in [*OUTCOMES, *added_columns(last_round.columns), *{PROFIT}.intersection(last_round)]:
            sums, by_run = self._sums.setdefault(name, {}), last_round[name].to_numpy(float)
            for key, values in zip(keys, by_run.reshape(-1, len(keys)).T.tolist(), strict=True):
                whole = [int(value * _SCALE) for value in values if math.isfinite(value)]
                powers = np.array([len(whole), sum(whole), sum(value**2 for value in whole)], object)
                sums[key] = sums.get(key, 0) + powers

    def table(self) -> pd.DataFrame:
        """A row for each cell and strategy, with the swept names, `runs`, and each outcome's 95% interval."""
        keys = sorted(self._runs, key=lambda key: key[0])
        rows = [(cell, *self.grid.point(cell).values(), name, self._runs[cell, name]) for cell, name in keys]
        table = pd.DataFrame(rows, columns=["cell", *dict(self.grid.axes), "strategy", "runs"])
        for name in sorted(self._sums, key=PROFIT.__eq__):
            moments = [_moments(*self._sums[name].get(key, (0, 0, 0))) for key in keys]
            count, mean, stderr = np.reshape(moments, (-1, 3)).T
            if name != PROFIT or (count == table["runs"]).all():  # Runs of 1.0 did not record it.
                low, high = interval_ends(mean, stderr, count, name)
                table = table.assign(**{name: mean, f"{name}_low": low, f"{name}_high": high})
        return table


def _moments(count: int, total: int, squares: int) -> tuple[int, float, float]:
    """The count, the mean and its standard error."""
    variance = (count * squares - total**2) / (count**2 * (count - 1) * _SCALE**2) if count > 1 else math.nan
    return count, total / (count * _SCALE) if count else math.nan, math.sqrt(variance)
