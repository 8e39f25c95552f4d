"""The figures that an explanation quotes, read from the runs on the screen."""

import math

import pandas as pd


def percent(share: float) -> str:
    """Rounded as the chart's key rounds it."""
    return f"{math.floor(100 * round(share, 4) + 0.5)}%"


class Runs:
    """One run or many, from the table that `simulate` returns. A figure is their mean, at the last round."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.count, self.round = frame["run"].nunique(), int(frame["round"].max())
        self.shares = frame.pivot_table("share", "round", "strategy", sort=False)
        self._last = frame[frame["round"] == self.round].pivot(index="run", columns="strategy")

    def share(self, strategy: str) -> str:
        return percent(self.shares[strategy].iloc[-1])

    def share_of_chips(self, strategy: str) -> str:
        chips = self._last["chips"].sum()
        return percent(chips[strategy] / (chips.sum() or 1))

    def alive(self) -> str:
        return f"{self._last['alive'].to_numpy().sum() / self.count:,.0f}"

    def peak(self, strategy: str) -> str:
        shares = self.shares[strategy]
        return f"{percent(shares.max())} in round {shares.idxmax():,}"

    def band(self, strategy: str) -> str:
        """Where the middle 95% of the runs end."""
        return " to ".join(map(percent, self._last["share"][strategy].quantile([0.025, 0.975])))

    def mean(self, parameter: str, strategy: str) -> str:
        """An evolving parameter that is a share."""
        return percent(self._last[f"mean_{parameter}"][strategy].mean())

    def has_mean(self, parameter: str, strategy: str) -> bool:
        return bool(
            (column := (f"mean_{parameter}", strategy)) in self._last and self._last[column].notna().any()
        )

    def led_by(self, strategy: str) -> int:
        """The runs that end with over half of the population playing it."""
        return int((self._last["share"][strategy] > 0.5).sum())
