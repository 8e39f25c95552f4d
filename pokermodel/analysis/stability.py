"""Classifying the stability of a rest point. docs/reference/evolution.md explains the tests."""

from typing import Literal

import numpy as np

from pokermodel.analysis.rest_points import ExactRestPoint, supports

Stability = Literal["stable", "neutral", "unstable", "undecided"]
TOLERANCE = 1e-9  # As a share of the largest difference between the payoffs concerned.


def stability(payoffs: np.ndarray, point: ExactRestPoint) -> Stability:
    """Classify a rest point from exact payoffs. Strategies that earn less than the mean can be ignored."""
    if not point.nash:
        return "unstable"
    used, spare = sorted(point.support), sorted(point.earning_mean - point.support)
    block = payoffs[np.ix_(used + spare, used + spare)]
    block = block - block[0]
    scaled = (block / (abs(block).max() or 1)).astype(float)
    shares = np.array([float(point.shares[strategy]) for strategy in used])
    rates = inner_rates(scaled[: len(used), : len(used)], shares)
    growth = rates.real.max(initial=-np.inf)
    if growth > TOLERANCE:
        return "unstable"
    if growth < -TOLERANCE and not spare:
        return "stable"
    gain = _best_deviation(scaled, len(used))
    if gain <= TOLERANCE:
        return "stable" if gain < -TOLERANCE else "neutral"
    if len(used) == 3 and not spare and abs(rates.imag).max() > TOLERANCE:
        return "neutral"  # Three strategies have no limit cycles, so this is a true centre.
    if len(used) == 1 and (scaled.diagonal() > TOLERANCE).any():
        return "unstable"  # An outsider ties with the resident, and does better against its own kind.
    return "undecided"


def inner_rates(payoffs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The replicator's eigenvalues at a rest point that uses every strategy. Arrays may be batched."""
    return np.linalg.eigvals(along_simplex(shares[..., None] * (payoffs - shares[..., None, :] @ payoffs)))


def along_simplex(jacobian: np.ndarray) -> np.ndarray:
    """Restrict a Jacobian to the simplex, by writing the first share as 1 minus the others."""
    return jacobian[..., 1:, 1:] - jacobian[..., 1:, :1]


def _best_deviation(payoffs: np.ndarray, used: int) -> float:
    """The largest z·Az over unit steps z that stay in the simplex. Below zero, the point is an ESS.

    The strategies from `used` on have no share to lose. The best step is an eigenvector of the form on
    some face (Kaplan's test of copositivity).
    """
    form = along_simplex(payoffs - payoffs[0])
    form, free, best = (form + form.T) / 2, list(range(used - 1)), -np.inf
    if abs(form).max() <= TOLERANCE:
        return 0.0
    for entering in ((), *supports(len(payoffs) - used)):
        face = free + [used - 1 + at for at in entering]
        values, vectors = np.linalg.eigh(form[np.ix_(face, face)])
        signs = vectors[len(free) :]
        inward = (signs >= -TOLERANCE).all(axis=0) | (signs <= TOLERANCE).all(axis=0)
        best = values[inward].max(initial=best)
        if best > TOLERANCE:
            break
    return float(best)
