"""How sampling error in measured payoffs affects the results.

Each result is recomputed on many payoff tables drawn from the errors (`Payoffs.plausible`).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pokermodel.analysis.mutation import nearest_rest
from pokermodel.analysis.rest_points import supports
from pokermodel.analysis.stability import TOLERANCE, Stability, inner_rates

SETTLED = 0.95  # A result is settled if it holds in this share of the tables, and otherwise open.


class _Resampled(NamedTuple):
    """The mix at which some strategies earn the same, with an entry for each table."""

    shares: np.ndarray
    exists: np.ndarray
    nash: np.ndarray


def is_open(tables: np.ndarray, support: Sequence[int], nash: bool, verdict: Stability) -> bool:
    """Whether sampling error allows a rest point not to exist, or to be of another kind."""
    if len(tables) == 1:
        return False
    again = _resample(tables, support)
    holds = again.exists & (again.nash == nash)
    if nash and holds.any():
        blocks = tables[np.ix_(holds, support, support)] / abs(tables).max()
        growth = inner_rates(blocks, again.shares[holds]).real.max(axis=1, initial=-np.inf)
        same = (growth > TOLERANCE) == (verdict == "unstable")
        holds[holds] = same & ((growth < -TOLERANCE) | (verdict != "stable"))
    return bool(holds.mean() < SETTLED)


def is_open_with_mutation(
    tables: np.ndarray, mutation: float, shares: np.ndarray, verdict: Stability
) -> bool:
    if len(tables) == 1:
        return False
    found = (nearest_rest(table, mutation, shares) for table in tables)
    return bool(np.mean([point is not None and point[1] == verdict for point in found]) < SETTLED)


def share_ranges(tables: np.ndarray, support: Sequence[int]) -> np.ndarray | None:
    """The 95% interval of each share of a rest point, as `[strategy, end]`, where it exists."""
    again = _resample(tables, support)
    return interval(again.shares[again.exists]).T if again.exists.any() else None


def likely_equilibria(tables: np.ndarray) -> list[tuple[int, ...]]:
    """The supports that have an equilibrium in more than 5% of the tables."""
    every = supports(tables.shape[1])
    return [support for support in every if _resample(tables, support).nash.mean() > 1 - SETTLED]


def interval(draws: np.ndarray) -> np.ndarray:
    return np.quantile(draws, [0.025, 0.975], axis=0)


def _resample(tables: np.ndarray, support: Sequence[int]) -> _Resampled:
    against = tables[:, :, support] / abs(tables).max()
    gaps = against - against[:, support[:1]]
    systems = gaps[:, support]
    systems[:, 0] = 1  # The first equation is 0 = 0, so replace it with: the shares sum to 1.
    solvable = np.linalg.det(systems) != 0
    systems[~solvable] = np.eye(len(support))
    shares = np.linalg.solve(systems, np.eye(len(support))[0])
    exists = solvable & (shares > 0).all(axis=1)
    return _Resampled(shares, exists, exists & ((gaps @ shares[..., None]).max(axis=(1, 2)) <= TOLERANCE))
