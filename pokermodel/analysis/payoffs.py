"""The payoff matrix that every analysis starts from: what each row earns against each column."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from pokermodel.experiments.matches.plan import MatchPlan

_DRAWS = 200


@dataclass(frozen=True, eq=False)
class Measurement:
    """How payoffs were measured from played hands, and their standard errors."""

    plan: MatchPlan  # The terms on which every pair played.
    strategies: tuple[str, ...]  # As a population lists them.
    settings: dict[str, Any]  # The scenario's settings that decide the game.
    stderrs: np.ndarray
    hands_won: np.ndarray


@dataclass(frozen=True, eq=False)
class Payoffs:
    names: tuple[str, ...]
    exact: np.ndarray  # Holds Fractions, so that rounding cannot hide a tie.
    measured: Measurement | None = None
    notes: tuple[str, ...] = ()  # On how a given matrix was read.

    @cached_property
    def values(self) -> np.ndarray:
        return self.exact.astype(float)

    @cached_property
    def advantages(self) -> np.ndarray:
        """The payoffs minus each column's diagonal entry, which leaves the replicator's flow unchanged."""
        return (self.exact - self.exact.diagonal()).astype(float)

    @property
    def stderrs(self) -> np.ndarray:
        return self.measured.stderrs if self.measured else np.zeros(self.exact.shape)

    @cached_property
    def plausible(self) -> np.ndarray:
        """Payoff tables drawn from the sampling errors, as `[draw, row, column]`. One table if exact."""
        if not self.stderrs.any():
            return self.values[None]
        noise = np.random.default_rng(0).standard_normal((_DRAWS // 2, *self.exact.shape))
        if (self.exact + self.exact.T == Fraction(0)).all():  # What one wins, the other loses.
            noise = np.triu(noise, 1) - np.triu(noise, 1).transpose(0, 2, 1)
        return self.values + np.concatenate([noise, -noise]) * self.stderrs
