"""The public `RestPoint`: a rest point with its strategies' names, its stability and its uncertainty."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from pokermodel.analysis import uncertainty
from pokermodel.analysis.mutation import mutation_rest_points
from pokermodel.analysis.payoffs import Payoffs
from pokermodel.analysis.rest_points import ExactRestPoint
from pokermodel.analysis.stability import Stability, stability


@dataclass(frozen=True, kw_only=True)
class RestPoint:
    """A mix that the replicator leaves as it is.

    `stability` is `stable` (nearby mixes come back), `neutral` (they stay near), `unstable` or `undecided`.
    `open` says that the payoffs' errors allow the point to be missing, or of another kind.
    """

    shares: dict[str, float]
    stability: Stability
    nash: bool
    open: bool
    exact: dict[str, Fraction] | None = None  # The shares, where the payoffs were given.
    intervals: dict[str, tuple[float, float]] | None = None  # 95%, for an equilibrium of measured payoffs.

    @property
    def stable(self) -> bool:
        return self.stability == "stable"

    def to_dict(self) -> dict[str, Any]:
        fractions = {name: str(share) for name, share in self.exact.items()} if self.exact else None
        return vars(self) | {"stable": self.stable, "exact": fractions}


def describe_rest(payoffs: Payoffs, point: ExactRestPoint) -> RestPoint:
    verdict, support, tables = stability(payoffs.exact, point), sorted(point.support), payoffs.plausible
    exact = dict(zip(payoffs.names, point.shares, strict=True))
    ranges = uncertainty.share_ranges(tables, support) if point.nash and len(tables) > 1 else None
    intervals = None
    if ranges is not None:
        intervals = {
            payoffs.names[at]: tuple(ends) for at, ends in zip(support, ranges.tolist(), strict=True)
        }
    return RestPoint(
        shares={name: float(share) for name, share in exact.items()},
        stability=verdict,
        nash=point.nash,
        open=uncertainty.is_open(tables, support, point.nash, verdict),
        exact=None if payoffs.measured else exact,
        intervals=intervals,
    )


def describe_mutation(payoffs: Payoffs, mutation: float, equilibria: list[RestPoint]) -> list[RestPoint]:
    hints = np.array([list(point.shares.values()) for point in equilibria])
    return [
        RestPoint(
            shares=dict(zip(payoffs.names, shares.tolist(), strict=True)),
            stability=verdict,
            nash=bool(np.isclose(hints, shares, rtol=0, atol=1e-12).all(axis=1).any()),
            open=uncertainty.is_open_with_mutation(payoffs.plausible, mutation, shares, verdict),
        )
        for shares, verdict in mutation_rest_points(payoffs.advantages, mutation, hints)
    ]
