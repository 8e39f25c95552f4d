"""Push-fold as a zero-sum game over the 169 classes of hand: values, best replies and the equilibrium.

The small blind goes all-in or folds, and the big blind calls or folds. Amounts are in big blinds, and values
are the small blind's. Card removal is exact: each two classes count by the ways that they can be dealt.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel._errors import InputError, quote
from pokermodel._limits import PUSH_FOLD_STACK
from pokermodel.cards._cards import CLASS_COUNT, CLASS_NAMES, CLASS_SIZES
from pokermodel.cards._preflop import MATCHUP_EQUITY, MATCHUP_PAIRS

Chances = NDArray[np.float64]  # One for each class of hand.
_DEALT = MATCHUP_PAIRS / MATCHUP_PAIRS.sum()


class Stakes(NamedTuple):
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


@dataclass(frozen=True)
class PushFoldPlay:
    """How a strategy plays push-fold at one stack, and what that is worth in big blinds a hand."""

    stack_bb: float
    value: float
    """What the small blind earns when the strategy plays itself."""
    exploitability: float
    """What a best reply wins from the strategy, taking each seat half the time."""
    best_reply_as_small_blind: float
    best_reply_as_big_blind: float
    push_share: float
    """The share of the 1,326 holdings that it pushes."""
    call_share: float
    push: dict[str, float]
    """The chance that it pushes, by class of hand."""
    call: dict[str, float]


def checked_stakes(stack_bb: float, small_blind_bb: float = 0.5, ante_bb: float = 0.0) -> Stakes:
    for name, amount in (("stack_bb", stack_bb), ("small_blind_bb", small_blind_bb), ("ante_bb", ante_bb)):
        if isinstance(amount, bool) or not isinstance(amount, Real) or not 0 <= amount < math.inf:
            raise InputError(f"{name} must be a number of big blinds, not {quote(amount)}.")
    if stack_bb == 0:
        raise InputError("stack_bb must be more than 0.")
    if small_blind_bb > 1:
        raise InputError(f"small_blind_bb must be at most 1, not {quote(small_blind_bb)}.")
    PUSH_FOLD_STACK.check(math.ceil(stack_bb))
    return Stakes(float(stack_bb), float(small_blind_bb), float(min(ante_bb, stack_bb)))


def _gains(stakes: Stakes) -> tuple[Chances, NDArray[np.float64]]:
    """What each class adds to the value by pushing, and each pair of classes then adds by a call."""
    showdown = stakes.stack * (2 * MATCHUP_EQUITY - 1)
    return _DEALT.sum(axis=1) * (stakes.folded + stakes.stolen), _DEALT * (showdown - stakes.stolen)


def assess(push: Chances, call: Chances, stakes: Stakes) -> PushFoldPlay:
    """The exact value and exploitability of these chances of pushing and calling."""
    by_pushing, by_calling = _gains(stakes)
    pushes = by_pushing + by_calling @ call
    best_pusher = np.maximum(pushes, 0).sum() - stakes.folded
    best_caller = stakes.folded - push @ by_pushing - np.minimum(push @ by_calling, 0).sum()
    return PushFoldPlay(
        stack_bb=stakes.stack,
        value=float(push @ pushes - stakes.folded),
        exploitability=max(0.0, float(best_pusher + best_caller) / 2),
        best_reply_as_small_blind=float(best_pusher),
        best_reply_as_big_blind=float(best_caller),
        push_share=float(np.average(push, weights=CLASS_SIZES)),
        call_share=float(np.average(call, weights=CLASS_SIZES)),
        push=dict(zip(CLASS_NAMES, push.tolist(), strict=True)),
        call=dict(zip(CLASS_NAMES, call.tolist(), strict=True)),
    )


@lru_cache(maxsize=256)
def equilibrium_chances(stakes: Stakes) -> tuple[Chances, Chances]:
    """The chances of pushing and of calling, from one linear program and its dual.

    The variables are each class's chance of pushing, and what each class in the big blind then takes from
    the value: the more of nothing, by folding, and its gain by calling.
    """
    from scipy.optimize import linprog

    # Scaled up, so that the solver's absolute tolerances are far below any one hand's worth.
    by_pushing, by_calling = (gain * CLASS_COUNT**2 / min(stakes.stack, 1) for gain in _gains(stakes))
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
