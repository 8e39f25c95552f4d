"""Parsing the mix of strategies from which a trajectory or a simulated run starts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.files.exact import exact
from pokermodel.population.scenario.mix import split_items


def parse_start(given: Any, names: Sequence[str]) -> np.ndarray:
    """Shares, from weights in order (a list, or text like `5, 3, 2`) or by name (`hawk=9, dove=1`)."""
    weights = given
    if isinstance(given, str) and "=" in given:
        weights = _in_order([_pair(item) for item in split_items(given)], names)
    elif isinstance(given, str):
        weights = re.split(r"\s*[,;:]\s*|\s+", given.strip())
    elif isinstance(given, Mapping):
        weights = _in_order(given.items(), names)
    if not hasattr(weights, "__len__") or len(weights) != len(names):
        raise InputError(f"start needs {len(names)} shares, one for each strategy, not {quote(given)}.")
    shares = [exact(weight, "start") for weight in weights]
    if min(shares) < 0 or not any(shares):
        raise InputError(f"start needs shares of 0 or more, and one above 0, not {quote(given)}.")
    return np.array([float(share / sum(shares)) for share in shares])


def _pair(item: str) -> tuple[str, str]:
    name, equals, weight = item.rpartition("=")
    if not equals or ")" in weight:
        raise InputError(f"start: {quote(item.strip())} has no share. Write each as name=share.")
    return name.strip(), weight


def _in_order(pairs: Iterable[tuple[Any, Any]], names: Sequence[str]) -> list[Any]:
    """The weight of each name, and 0 for one that is left out."""
    weights = {}
    for key, weight in pairs:
        name = key if key in names else choose(key, names, "strategy")
        if name in weights:
            raise InputError(f"start names {quote(name)} twice. Give it one share.")
        weights[name] = weight
    return [weights.get(name, 0) for name in names]
