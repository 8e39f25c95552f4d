"""The equilibrium of push-fold, at any stakes.

The small blind goes all-in or folds, and the big blind calls or folds. Amounts are in big blinds, and values
are the small blind's. Card removal is exact: each two hands count by the ways that they can be dealt.
"""

from typing import NamedTuple

import numpy as np

from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import MATCHUP_EQUITY, MATCHUP_PAIRS
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving.behaviour import Known
from pokermodel.solving.deals import Vector, class_deals

_CHIPS = 10**12  # In a big blind, so that the engine's whole chips can stand for any stakes.


class PushFoldStakes(NamedTuple):
    """The effective stack and the forced bets."""

    stack: float
    small_blind: float = 0.5
    ante: float = 0.0

    @property
    def folded(self) -> float:
        """What the small blind loses by folding."""
        return min(self.stack, self.small_blind + self.ante)

    @property
    def stolen(self) -> float:
        """What the big blind loses by folding."""
        return min(self.stack, 1 + self.ante)


def equilibrium_chances(stakes: PushFoldStakes) -> tuple[Vector, Vector]:
    """Each class's chances of pushing and of calling, from one linear program and its dual.

    The variables are each class's chance of pushing, and what each class in the big blind then takes from
    the value: the more of nothing, by folding, and its gain by calling.
    """
    from scipy.optimize import linprog

    dealt, showdown = MATCHUP_PAIRS / MATCHUP_PAIRS.sum(), stakes.stack * (2 * MATCHUP_EQUITY - 1)
    # What each class adds to the value by pushing, and each pair of classes then adds by a call.
    gains = dealt.sum(axis=1) * (stakes.folded + stakes.stolen), dealt * (showdown - stakes.stolen)
    # Scaled up, so that the solver's absolute tolerances are far below any one hand's worth.
    by_pushing, by_calling = (gain * CLASS_COUNT**2 / min(stakes.stack, 1) for gain in gains)
    solved = linprog(
        c=np.concatenate([-by_pushing, np.ones(CLASS_COUNT)]),
        A_ub=np.hstack([-by_calling.T, -np.eye(CLASS_COUNT)]),
        b_ub=np.zeros(CLASS_COUNT),
        bounds=[(0, 1)] * CLASS_COUNT + [(0, None)] * CLASS_COUNT,
        method="highs-ds",
    )
    if solved.x is None:
        raise ArithmeticError(f"No equilibrium was found for {stakes}: {solved.message}")
    push, call = np.clip([solved.x[:CLASS_COUNT], -solved["ineqlin"].marginals], 0, 1).round(12) + 0.0
    return push, call


def push_fold_equilibrium(stakes: PushFoldStakes) -> Known:
    small_blind, ante, stack = (round(_CHIPS * x) for x in (stakes.small_blind, stakes.ante, stakes.stack))
    # An ante that is larger than the stack would not fit in the engine's numbers, and changes nothing.
    rules = GAMES["push-fold"].rules(Stakes(small_blind, _CHIPS, min(ante, stack)))
    push, call = equilibrium_chances(stakes)

    def chances(position: Position) -> dict[Action, Vector]:
        stays = call if position.spot.actor == big_blind_seat(2) else push
        return {FOLD: 1 - stays, position.nearest(CALL): stays}

    return Known(Position.start(rules, stack), class_deals(), chances)
