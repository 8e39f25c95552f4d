"""Means with their 95% confidence intervals."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


def half_width(stderr: Any, samples: Any) -> Any:
    """Half the width of the 95% Student's t interval of a mean. NaN for one sample. Takes arrays too."""
    from scipy.special import stdtrit

    return stderr * stdtrit(samples - 1, 0.975)


def mean_intervals(frame: pd.DataFrame, by: Sequence[str], column: str) -> pd.DataFrame:
    """A row for each group, in order of appearance, with `mean`, `stderr`, `samples`, `low` and `high`."""
    table = frame.groupby(list(by), sort=False, observed=True, dropna=False)[column].agg(
        mean="mean", stderr="sem", samples="count"
    )
    margin = half_width(table["stderr"], table["samples"])
    return table.assign(low=table["mean"] - margin, high=table["mean"] + margin).reset_index()
