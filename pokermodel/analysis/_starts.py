"""Reading a starting mix."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pokermodel._errors import InputError, quote
from pokermodel._exact import exact
from pokermodel._names import choose


def parse_start(given: Any, names: Sequence[str]) -> np.ndarray:
    """Shares, from weights in order (a list, or text like `5, 3, 2`) or by name."""
    weights = given
    if isinstance(given, str):
        weights = re.split(r"\s*[,;:]\s*|\s+", given.strip())
    elif isinstance(given, Mapping):
        named = {key if key in names else choose(key, names, "strategy"): given[key] for key in given}
        weights = [named.get(name, 0) for name in names]
    if not hasattr(weights, "__len__") or len(weights) != len(names):
        raise InputError(f"start needs {len(names)} shares, one for each strategy, not {quote(given)}.")
    shares = [exact(weight, "start") for weight in weights]
    if min(shares) < 0 or not any(shares):
        raise InputError(f"start needs shares of 0 or more, and one above 0, not {quote(given)}.")
    return np.array([float(share / sum(shares)) for share in shares])
