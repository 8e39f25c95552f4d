"""A sweep's summary: the last round's means and intervals, updated as runs arrive without storing them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokermodel.experiments.intervals import half_width, interval_ends
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.population.state import OUTCOMES, PROFIT, added_columns

# Values are summed as whole multiples of 1 / _SCALE. Such sums are exact, so neither the order of the runs
# nor their division among files can change a digit.
_SCALE = 2**96
_whole = np.frompyfunc(int, 1, 1)


class _Sums(NamedTuple):
    """`powers[strategy, outcome]` holds the count of a cell's values, their sum, and their sum of squares."""

    strategies: list[str]
    outcomes: list[str]
    runs: int
    powers: Any

    def row(self, strategy: int) -> dict[str, float]:
        """Each outcome's mean, count and sum of squared deviations. With no values, they are left out."""
        row = {}
        for name, (count, total, squares) in zip(self.outcomes, self.powers[strategy], strict=True):
            if count:
                row[name], row[f"{name} count"] = total / (count * _SCALE), count
                row[f"{name} squares"] = (count * squares - total**2) / (count * _SCALE**2)
        return row


class SweepSummary:
    def __init__(self, grid: SweepGrid) -> None:
        self.grid = grid
        self._cells: dict[int, _Sums] = {}

    def add(self, cell: int, last_round: pd.DataFrame) -> None:
        """Take in more runs of a cell. An evolving parameter is NaN where its strategy has no agents."""
        strategies = list(last_round["strategy"].unique())
        outcomes = [*OUTCOMES, *added_columns(last_round.columns), PROFIT]
        rows = last_round.reindex(columns=outcomes).to_numpy(float)
        floats = rows.reshape(-1, len(strategies), len(outcomes))
        values = _whole(np.nan_to_num(floats) * float(_SCALE))
        powers = np.stack([_whole(np.isfinite(floats)), values, values**2], axis=-1).sum(axis=0)
        before = self._cells.get(cell) or _Sums(strategies, outcomes, 0, 0)
        self._cells[cell] = _Sums(strategies, outcomes, before.runs + len(values), before.powers + powers)

    def table(self) -> pd.DataFrame:
        """A row for each cell and strategy, with the swept names, `runs`, and each outcome's 95% interval."""
        cells = sorted(self._cells.items())
        rows = [
            {"cell": cell, **self.grid.point(cell), "strategy": name, "runs": sums.runs} | sums.row(place)
            for cell, sums in cells
            for place, name in enumerate(sums.strategies)
        ]
        keys = ["cell", *dict(self.grid.axes), "strategy", "runs"]
        outcomes = dict.fromkeys([*OUTCOMES, *(name for _, sums in cells for name in sums.outcomes[:-1])])
        if all(sums.powers[0, -1, 0] == sums.runs for _, sums in cells):  # Runs of 1.0 did not record it.
            outcomes[PROFIT] = None
        parts = [f"{name}{part}" for name in outcomes for part in ("", " count", " squares")]
        sums = pd.DataFrame(rows, columns=[*keys, *parts])
        columns: dict[str, pd.Series] = {}
        for name in outcomes:
            means, count = sums[name].astype(float), sums[f"{name} count"].astype(float)
            margin = half_width((sums[f"{name} squares"].astype(float) / (count - 1) / count) ** 0.5, count)
            low, high = interval_ends(means, margin, name)
            columns |= {name: means, f"{name}_low": low, f"{name}_high": high}
        return sums[keys].assign(**columns)
