"""Solving push-fold, and measuring how far a strategy is from the solution."""

import math
from dataclasses import replace

from pokermodel.analysis.heads_up import parse_stakes, whole_chips
from pokermodel.base.limits import SOLVED_STACK
from pokermodel.base.settings import parse_number
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving.policy import Policy
from pokermodel.solving.push_fold import Chances, PushFoldPlay, PushFoldStakes, assess, equilibrium_play
from pokermodel.strategies.probes.policies import hands_played, learns, policy_of
from pokermodel.strategies.probes.warm_up import WARM_UP_HANDS, parse_warm_up
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import Strategy

_USUAL = Stakes()
_LEAST_STACK = 0.001
_SAMPLES = 256  # For each holding, where draws cannot be followed.


def solve_push_fold(
    stack_bb: float = 10,
    *,
    strategy: str | Strategy | type | None = None,
    small_blind: int = _USUAL.small_blind,
    big_blind: int = _USUAL.big_blind,
    ante: int = _USUAL.ante,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
) -> PushFoldPlay:
    """The heads-up equilibrium at this stack or, given a strategy, its ranges and its exploitability.

    The stack is in big blinds, before the blinds are posted. The blinds and the ante are in chips.
    `warm_up` and `seed` are as for `solve`.

    >>> round(solve_push_fold(10).value, 5)
    -0.04537
    """
    stack_bb = parse_number(stack_bb, "stack_bb", whole=False, minimum=_LEAST_STACK)
    SOLVED_STACK.check(math.ceil(stack_bb))
    chips = parse_stakes("push-fold", {"small_blind": small_blind, "big_blind": big_blind, "ante": ante})
    stakes = PushFoldStakes(stack_bb, chips.small_blind / chips.big_blind, chips.ante / chips.big_blind)
    warming = parse_warm_up(warm_up, seed)
    if strategy is None:
        return equilibrium_play(stakes)

    stack = whole_chips(stack_bb, chips.big_blind)
    probe = policy_of(parse_strategy(strategy), GAMES["push-fold"].rules(chips), stack, warming, _SAMPLES)
    push, call = probe.run(lambda: _staying(probe))
    other = probe if probe.exact else probe.resampled()
    play = assess(push, call, stakes, resampled=() if probe.exact else other.run(lambda: _staying(other)))
    return replace(play, learns=learns(probe), warm_up=hands_played(probe))


def _staying(probe: Policy) -> list[Chances]:
    """Each hand's chances of pushing and of calling. A player with no decision is all-in already."""
    position, chances = probe.root, []
    for _ in range(2):
        stays = probe.deals.ones()
        if position.spot.actor != NOBODY:
            branches = probe.branches(position, probe.whole_range())
            stays *= sum(scale * rest.weights for action, scale, rest in branches if action != FOLD)
            position = position.after(position.nearest(CALL))
        chances.append(stays)
    return chances
