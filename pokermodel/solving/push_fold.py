"""Push-fold as a zero-sum game: values, best replies and the equilibrium.

The small blind goes all-in or folds, and the big blind calls or folds. Amounts are in big blinds, and values
are the small blind's. Card removal is exact: each two hands count by the ways that they can be dealt.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.cards import CLASS_COUNT, CLASS_NAMES, CLASS_SIZES, HOLDING_CLASSES
from pokermodel.cards.matchups import holding_equity, holdings_apart
from pokermodel.cards.preflop import MATCHUP_EQUITY, MATCHUP_PAIRS

Chances = NDArray[np.float64]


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


@dataclass(frozen=True)
class PushFoldPlay:
    """How a strategy plays push-fold at one stack, and what that is worth in big blinds a hand."""

    value: float
    """What the small blind earns when the strategy plays itself."""
    exploitability: float
    """What a best reply wins from the strategy, taking each seat half the time."""
    best_reply_as_small_blind: float
    best_reply_as_big_blind: float
    exact: bool
    """False if the strategy's chances had to be sampled."""
    stack_bb: float
    push_share: float
    """The share of the 1,326 holdings that it pushes."""
    call_share: float
    push: dict[str, float]
    """The chance that it pushes, by class of hand."""
    call: dict[str, float]

    def ranges(self) -> dict[str, dict[str, float]]:
        """Both ranges, each under a heading for people."""
        return {
            f"The small blind pushes {self.push_share:.1%} of hands": self.push,
            f"The big blind calls with {self.call_share:.1%} of hands": self.call,
        }


def _gains(stakes: PushFoldStakes, pairs: NDArray[Any], equity: Chances) -> tuple[Chances, Chances]:
    """What each hand adds to the value by pushing, and each pair of hands then adds by a call."""
    dealt, showdown = pairs / pairs.sum(), stakes.stack * (2 * equity - 1)
    return dealt.sum(axis=1) * (stakes.folded + stakes.stolen), dealt * (showdown - stakes.stolen)


def _by_class(chances: Chances) -> dict[str, float]:
    means = np.bincount(HOLDING_CLASSES, chances) / CLASS_SIZES
    return dict(zip(CLASS_NAMES, means.round(12).tolist(), strict=True))


def assess(push: Chances, call: Chances, stakes: PushFoldStakes, *, exact: bool = True) -> PushFoldPlay:
    """The value and exploitability of these chances of pushing and calling, one for each holding."""
    by_pushing, by_calling = _gains(stakes, holdings_apart(), holding_equity())
    pushes = by_pushing + by_calling @ call
    best_pusher = np.maximum(pushes, 0).sum() - stakes.folded
    best_caller = stakes.folded - push @ by_pushing - np.minimum(push @ by_calling, 0).sum()
    return PushFoldPlay(
        value=float(push @ pushes - stakes.folded),
        exploitability=max(0.0, float(best_pusher + best_caller) / 2),
        best_reply_as_small_blind=float(best_pusher),
        best_reply_as_big_blind=float(best_caller),
        exact=exact,
        stack_bb=stakes.stack,
        push_share=float(push.mean()),
        call_share=float(call.mean()),
        push=_by_class(push),
        call=_by_class(call),
    )


def equilibrium_chances(stakes: PushFoldStakes) -> tuple[Chances, Chances]:
    """Each class's chances of pushing and of calling, from one linear program and its dual.

    The variables are each class's chance of pushing, and what each class in the big blind then takes from
    the value: the more of nothing, by folding, and its gain by calling.
    """
    from scipy.optimize import linprog

    gains = _gains(stakes, MATCHUP_PAIRS, MATCHUP_EQUITY)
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


def equilibrium_play(stakes: PushFoldStakes) -> PushFoldPlay:
    push, call = equilibrium_chances(stakes)
    return assess(push[HOLDING_CLASSES], call[HOLDING_CLASSES], stakes)
