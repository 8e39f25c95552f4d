"""Means with their 95% confidence intervals."""

import math
from typing import Any

import numpy as np

from pokermodel.base.limits import MOST_SEATS

_COUNTS = dict.fromkeys(["alive", "deaths", *(f"place_{n + 1}" for n in range(MOST_SEATS))], ",.1f")
_COUNTS |= {"chips": ",.0f", "raked": ",.0f"}
_RANGES = {"share": (0, 1)} | dict.fromkeys([*_COUNTS, "exploitability"], (0, math.inf))
_STYLES = {"share": ".3f", "profit": "+z,.0f"} | _COUNTS


def half_width(stderr: Any, samples: Any, risk: float = 0.05) -> Any:
    """Half the width of a mean's Student's t interval: 95% by default, NaN for one sample. Takes arrays."""
    from scipy.special import stdtrit

    return stderr * stdtrit(samples - 1, 1 - risk / 2)


def interval_ends(mean: Any, stderr: Any, samples: Any, outcome: str) -> tuple[Any, Any]:
    """The ends of an interval, cut to what the outcome can be. The true mean is never in the part cut off."""
    (least, most), margin = _RANGES.get(outcome, (-math.inf, math.inf)), half_width(stderr, samples)
    return np.clip(mean - margin, least, most), np.clip(mean + margin, least, most)


def interval_text(mean: float, low: float, high: float, outcome: str) -> str:
    """A mean ± its margin or, where the interval was cut and so is lopsided, with its ends.

    >>> interval_text(0.5, 0.4, 0.6, "share"), interval_text(0.02, 0, 0.05, "share")
    ('0.500 ± 0.100', '0.020 [0.000, 0.050]')
    """
    style, ends = _STYLES.get(outcome, ",.3f"), _RANGES.get(outcome, ())
    if math.isnan(low):
        return "" if math.isnan(mean) else f"{mean:{style}}"
    if low < high and (low in ends or high in ends):
        return f"{mean:{style}} [{low:{style}}, {high:{style}}]"
    return f"{mean:{style}} ± {high - mean:{style.lstrip('+')}}"
