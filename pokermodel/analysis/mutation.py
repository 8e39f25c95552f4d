"""Finding rest points under mutation. There is no formula, so a root finder is run from many starts."""

import numpy as np
from scipy.optimize import root

from pokermodel.analysis.replicator import natural_time, trajectory, velocity
from pokermodel.analysis.stability import Stability, along_simplex

_RANDOM_STARTS = 200
_APART = 1e-5  # Roots that are closer than this are one.
_FLAT = 1e-12


def mutation_rest_points(
    payoffs: np.ndarray, mutation: float, hints: np.ndarray
) -> list[tuple[np.ndarray, Stability]]:
    """The rest points found, each with its stability.

    `hints` are the equilibria without mutation. They make good starts, since a low rate moves them little.
    """
    count = len(payoffs)
    even, time = np.full(count, 1 / count), np.array([natural_time(payoffs, mutation)])
    scattered = np.random.default_rng(0).dirichlet(np.full(count, 0.5), _RANDOM_STARTS)
    found: list[tuple[np.ndarray, Stability]] = []
    for start in (*hints, even, *trajectory(payoffs, even, time, mutation), *scattered):
        point = nearest_rest(payoffs, mutation, start)
        if point and all(abs(point[0] - known).max() > _APART for known, _ in found):
            found.append(point)
    return found


def nearest_rest(
    payoffs: np.ndarray, mutation: float, start: np.ndarray
) -> tuple[np.ndarray, Stability] | None:
    """The rest point that Powell's method reaches from `start`, if any, with its stability."""
    scale = abs(payoffs).max() + mutation
    payoffs, mutation = payoffs / scale, mutation / scale

    def whole(others: np.ndarray) -> np.ndarray:
        return np.append(1 - others.sum(), others)

    def speed(others: np.ndarray) -> np.ndarray:
        return velocity(payoffs, whole(others), mutation)[1:]

    def slope(others: np.ndarray) -> np.ndarray:
        shares = whole(others)
        earned = payoffs @ shares
        spread = shares[:, None] * (payoffs - earned - shares @ payoffs)
        return along_simplex(np.diag(earned - shares @ earned - mutation) + spread)

    others = root(speed, start[1:], jac=slope, tol=1e-13).x
    if whole(others).min() < -_FLAT * mutation or abs(speed(others)).max() > _FLAT:
        return None
    growth = np.linalg.eigvals(slope(others)).real.max()
    verdict: Stability = "undecided" if abs(growth) < _FLAT else "stable" if growth < 0 else "unstable"
    return np.maximum(whole(others), 0), verdict
