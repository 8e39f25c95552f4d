"""Push-fold as a zero-sum game: values, best replies and the equilibrium.

The small blind goes all-in or folds, and the big blind calls or folds. Amounts are in big blinds, and values
are the small blind's. Card removal is exact: each two hands count by the ways that they can be dealt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import MATCHUP_EQUITY, MATCHUP_PAIRS
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving.best_reply import best_reply, replayed
from pokermodel.solving.deals import class_deals, holding_deals
from pokermodel.solving.payoffs import gains_by_hand
from pokermodel.solving.policy import TablePolicy

Chances = NDArray[np.float64]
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
    learns: bool = False
    """Whether play changes what the strategy does. It is measured as it stands after its warm-up."""
    warm_up: int = 0
    """The hands of that warm-up, or 0 for a built-in strategy that cannot learn."""

    def ranges(self) -> dict[str, dict[str, float]]:
        """Both ranges, each under a heading for people."""
        return {
            f"The small blind pushes {self.push_share:.1%} of hands": self.push,
            f"The big blind calls with {self.call_share:.1%} of hands": self.call,
        }


def _gains(stakes: PushFoldStakes) -> tuple[Chances, Chances]:
    """What each class adds to the value by pushing, and each pair of classes then adds by a call."""
    dealt, showdown = MATCHUP_PAIRS / MATCHUP_PAIRS.sum(), stakes.stack * (2 * MATCHUP_EQUITY - 1)
    return dealt.sum(axis=1) * (stakes.folded + stakes.stolen), dealt * (showdown - stakes.stolen)


def _as_policy(push: Chances, call: Chances, stakes: PushFoldStakes) -> TablePolicy:
    small_blind, ante, stack = (round(_CHIPS * x) for x in (stakes.small_blind, stakes.ante, stakes.stack))
    # An ante that is larger than the stack would not fit in the engine's numbers, and changes nothing.
    rules = GAMES["push-fold"].rules(Stakes(small_blind, _CHIPS, min(ante, stack)))

    def chances(position: Position) -> dict[Action, Chances]:
        stays = call if position.spot.actor == big_blind_seat(2) else push
        return {FOLD: 1 - stays, position.nearest(CALL): stays}

    deals = class_deals() if len(push) == CLASS_COUNT else holding_deals()
    return TablePolicy(Position.start(rules, stack), deals, chances)


def assess(
    push: Chances, call: Chances, stakes: PushFoldStakes, *, resampled: Sequence[Chances] = ()
) -> PushFoldPlay:
    """The value and exploitability of these chances of pushing and calling, by class or by holding.

    If they were sampled, the reply that is fitted to them is scored on the `resampled` pair.
    """
    policy, big_blind = _as_policy(push, call, stakes), big_blind_seat(2)
    reply, dealt = best_reply(policy), policy.deals.pairs[()].sum(axis=1)
    if resampled:
        reply = reply._replace(roots=replayed(reply.roots, _as_policy(resampled[0], resampled[1], stakes)))
    return PushFoldPlay(
        value=float(gains_by_hand(policy, policy, 1 - big_blind).sum()) / _CHIPS,
        exploitability=max(0.0, float(reply.exploitability) / _CHIPS),
        best_reply_as_small_blind=float(reply.gain(1 - big_blind)) / _CHIPS,
        best_reply_as_big_blind=float(reply.gain(big_blind)) / _CHIPS,
        exact=not resampled,
        stack_bb=stakes.stack,
        push_share=round(float(dealt @ push), 14),
        call_share=round(float(dealt @ call), 14),
        push=policy.deals.class_means(push),
        call=policy.deals.class_means(call),
    )


def equilibrium_chances(stakes: PushFoldStakes) -> tuple[Chances, Chances]:
    """Each class's chances of pushing and of calling, from one linear program and its dual.

    The variables are each class's chance of pushing, and what each class in the big blind then takes from
    the value: the more of nothing, by folding, and its gain by calling.
    """
    from scipy.optimize import linprog

    gains = _gains(stakes)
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
    return assess(*equilibrium_chances(stakes), stakes)
