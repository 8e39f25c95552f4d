"""The replicator equation, dx/dt = x (Ax − x·Ax) + mutation (1/n − x), and the mixes that it starts from."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys
from pokermodel.files.exact import exact
from pokermodel.population.scenario.lists import split_count, split_items


def velocity(payoffs: np.ndarray, shares: np.ndarray, mutation: float = 0) -> np.ndarray:
    """How fast each share changes. `shares` is one mix, or has a row for each."""
    earned = shares @ payoffs.T
    mean = (shares * earned).sum(axis=-1, keepdims=True)
    return shares * (earned - mean) + mutation * (1 / len(payoffs) - shares)


def natural_time(payoffs: np.ndarray, mutation: float = 0) -> float:
    """The default length of a trajectory: enough for most games to settle or to complete one cycle."""
    return float(f"{32 / (_pace(payoffs, mutation) or 1):.2g}")


def fastest_start(payoffs: np.ndarray) -> np.ndarray:
    """The default start: of the mixes where one strategy has triple weight, the fastest-changing one."""
    mixes = _as_shares(1 + 2 * np.eye(len(payoffs)))
    speeds = abs(velocity(payoffs, mixes)).sum(axis=1)
    return mixes[np.argmax(speeds >= 0.999 * speeds.max())]


def trajectory(payoffs: np.ndarray, start: np.ndarray, times: np.ndarray, mutation: float = 0) -> np.ndarray:
    """The mix at each of the rising `times`, from `start` at time 0."""
    pace = _pace(payoffs, mutation) or 1
    limits.REPLICATOR_TIME.check(math.ceil(min(times[-1] * pace, 1e31)), advice="Shorten the time.")
    payoffs, times, mutation = payoffs / pace, times * pace, mutation / pace
    options = {"t_span": (0, times[-1]), "t_eval": times, "rtol": 1e-11}
    if mutation:
        path = solve_ivp(
            lambda _, weights: velocity(payoffs, _as_shares(weights), mutation),
            y0=start,
            method="LSODA",
            atol=max(1e-12 * mutation, 1e-100),
            **options,
        )
        return _as_shares(path.y.T)
    # The logarithms of the shares can neither leave the simplex nor round a rare strategy down to none.
    used, shares = start > 0, np.zeros((len(times), len(start)))
    block = payoffs[np.ix_(used, used)]

    def growth(_: float, logs: np.ndarray) -> np.ndarray:
        earned = block @ (mix := _from_logs(logs))
        return earned - mix @ earned

    path = solve_ivp(growth, y0=np.log(start[used]), method="DOP853", atol=1e-11, **options)
    shares[:, used] = _from_logs(path.y.T)
    return shares


def _pace(payoffs: np.ndarray, mutation: float) -> float:
    """The largest gap between two strategies' payoffs against a third, plus the mutation rate."""
    return float(np.ptp(payoffs, axis=0).max()) + mutation


def _from_logs(logs: np.ndarray) -> np.ndarray:
    return _as_shares(np.exp(logs - logs.max(axis=-1, keepdims=True)))


def _as_shares(weights: np.ndarray) -> np.ndarray:
    weights = np.maximum(weights, 0)
    return weights / weights.sum(axis=-1, keepdims=True)


def parse_start(given: Any, names: Sequence[str]) -> np.ndarray:
    """Shares, from weights in order (a list, or text like `5, 3, 2`) or by name (`hawk=9, dove=1`)."""
    weights = given
    if isinstance(given, str) and "=" not in given:
        weights = re.split(r"\s*[,;:]\s*|\s+", given.strip())
    elif isinstance(given, str | Mapping):
        if isinstance(given, str):
            weights = [split_count(item, "start", "share") for item in split_items(given)]
        weights = list((dict.fromkeys(names, 0) | match_keys(weights, names, "strategy")).values())
    if not hasattr(weights, "__len__") or len(weights) != len(names):
        raise InputError(f"start needs {len(names)} shares, one for each strategy, not {quote(given)}.")
    shares = [exact(weight, "start") for weight in weights]
    if min(shares) < 0 or not any(shares):
        raise InputError(f"start needs shares of 0 or more, and one above 0, not {quote(given)}.")
    return np.array([float(share / sum(shares)) for share in shares])
