"""A sweep's summary: the last round's means and intervals, updated as runs arrive without storing them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokermodel.experiments.intervals import half_width, interval_ends
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.population.state import OUTCOMES

# Values are summed as whole multiples of 1 / _SCALE. Such sums are exact, so neither the order of the runs
# nor their division among files can change a digit.
_SCALE = 2**96
_whole = np.frompyfunc(int, 1, 1)


class _Sums(NamedTuple):
    """The sums of the values and of their squares, as Python integers, by strategy and outcome."""

    strategies: list[str]
    runs: int
    values: Any
    squares: Any

    def moments(self) -> np.ndarray:
        """A row for each strategy: its means, and then its sums of squared deviations."""
        deviations = self.runs * self.squares - self.values**2
        return np.hstack([self.values / (self.runs * _SCALE), deviations / (self.runs * _SCALE**2)])


class SweepSummary:
    def __init__(self, grid: SweepGrid) -> None:
        self.grid = grid
        self._cells: dict[int, _Sums] = {}

    def add(self, cell: int, last_round: pd.DataFrame) -> None:
        """Take in more runs of a cell."""
        strategies = list(last_round["strategy"].unique())
        floats = np.column_stack([last_round[name] for name in OUTCOMES]).astype(float)
        values = _whole(floats * float(_SCALE)).reshape(-1, len(strategies), len(OUTCOMES))
        _, runs, sums, squares = self._cells.get(cell) or _Sums(strategies, 0, 0, 0)
        self._cells[cell] = _Sums(
            strategies, runs + len(values), sums + values.sum(axis=0), squares + (values**2).sum(axis=0)
        )

    def table(self) -> pd.DataFrame:
        """A row for each cell and strategy, with the swept names, `runs`, and each outcome's 95% interval."""
        rows = [
            (cell, *self.grid.point(cell).values(), strategy, sums.runs, *moments)
            for cell, sums in sorted(self._cells.items())
            for strategy, moments in zip(sums.strategies, sums.moments().tolist(), strict=True)
        ]
        keys = ["cell", *dict(self.grid.axes), "strategy", "runs"]
        sums = pd.DataFrame(rows, columns=[*keys, *OUTCOMES, *(f"{name}_squares" for name in OUTCOMES)])
        runs = sums["runs"].astype(float)
        columns: dict[str, pd.Series] = {}
        for name in OUTCOMES:
            margin = half_width((sums[f"{name}_squares"].astype(float) / (runs - 1) / runs) ** 0.5, runs)
            low, high = interval_ends(sums[name].astype(float), margin, name)
            columns |= {name: sums[name], f"{name}_low": low, f"{name}_high": high}
        return sums[keys].assign(**columns)
