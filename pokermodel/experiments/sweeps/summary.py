"""A sweep's summary: the last round's means and intervals, updated as runs arrive without storing them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.population.state import OUTCOMES


class _Moments(NamedTuple):
    """`mean` and `squares`, the sum of squared deviations, are indexed by strategy and outcome."""

    strategies: list[str]
    runs: int
    mean: np.ndarray
    squares: np.ndarray


class SweepSummary:
    def __init__(self, grid: SweepGrid) -> None:
        self.grid = grid
        self._cells: dict[int, _Moments] = {}

    def add(self, cell: int, last_round: pd.DataFrame) -> None:
        """Take in more runs of a cell, by the update of Chan, Golub and LeVeque."""
        strategies = list(last_round["strategy"].unique())
        values = np.column_stack([last_round[name] for name in OUTCOMES]).astype(float)
        values = values.reshape(-1, len(strategies), len(OUTCOMES))
        old = self._cells.get(cell) or _Moments(strategies, 0, np.zeros(1), np.zeros(1))
        runs, shift = old.runs + len(values), values.mean(axis=0) - old.mean
        squares = old.squares + len(values) * (values.var(axis=0) + shift**2 * old.runs / runs)
        self._cells[cell] = _Moments(strategies, runs, old.mean + shift * len(values) / runs, squares)

    def table(self) -> pd.DataFrame:
        """A row for each cell and strategy, with the swept names, `runs`, and each outcome's 95% interval."""
        rows = [
            (cell, *self.grid.point(cell).values(), strategy, runs, *mean, *squares)
            for cell, (strategies, runs, means, all_squares) in sorted(self._cells.items())
            for strategy, mean, squares in zip(strategies, means.tolist(), all_squares.tolist(), strict=True)
        ]
        keys = ["cell", *dict(self.grid.axes), "strategy", "runs"]
        sums = pd.DataFrame(rows, columns=[*keys, *OUTCOMES, *(f"{name}_squares" for name in OUTCOMES)])
        runs = sums["runs"].astype(float)
        columns: dict[str, pd.Series] = {}
        for name in OUTCOMES:
            margin = half_width((sums[f"{name}_squares"].astype(float) / (runs - 1) / runs) ** 0.5, runs)
            columns |= {
                name: sums[name],
                f"{name}_low": sums[name] - margin,
                f"{name}_high": sums[name] + margin,
            }
        return sums[keys].assign(**columns)
