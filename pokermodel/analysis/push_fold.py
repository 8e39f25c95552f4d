"""Solving push-fold, and measuring how far a strategy is from the solution."""

import math

from pokermodel.base.errors import InputError
from pokermodel.base.limits import PUSH_FOLD_STACK
from pokermodel.base.settings import parse_number
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.population.scenario.blinds import check_blinds
from pokermodel.population.scenario.scenario import parse_setting
from pokermodel.solving.push_fold import PushFoldPlay, PushFoldStakes, assess, equilibrium_play
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import Strategy
from pokermodel.table.probes.push_fold import push_fold_chances

_USUAL = Stakes()
_LEAST_STACK = 0.001


def solve_push_fold(
    stack_bb: float = 10,
    *,
    strategy: str | Strategy | type | None = None,
    small_blind: int = _USUAL.small_blind,
    big_blind: int = _USUAL.big_blind,
    ante: int = _USUAL.ante,
) -> PushFoldPlay:
    """The heads-up equilibrium at this stack or, given a strategy, its ranges and its exploitability.

    The stack is in big blinds, before the blinds are posted. The blinds and the ante are in chips.

    >>> round(solve_push_fold(10).value, 5)
    -0.04537
    """
    stack_bb = parse_number(stack_bb, "stack_bb", whole=False, minimum=_LEAST_STACK)
    PUSH_FOLD_STACK.check(math.ceil(stack_bb))
    given = {"small_blind": small_blind, "big_blind": big_blind, "ante": ante}
    chips = Stakes(**{name: parse_setting(name, value) for name, value in given.items()})
    check_blinds(chips.small_blind, chips.big_blind)
    stakes = PushFoldStakes(stack_bb, chips.small_blind / chips.big_blind, chips.ante / chips.big_blind)
    if strategy is None:
        return equilibrium_play(stakes)

    stack = stack_bb * chips.big_blind
    if not math.isclose(stack, round(stack)):
        raise InputError(
            f"A strategy needs whole chips, and {stack_bb:g} big blinds are {stack:g}. "
            "Change the stack, or use larger blinds."
        )
    push, call, exact = push_fold_chances(
        parse_strategy(strategy), GAMES["push-fold"].rules(chips), round(stack)
    )
    return assess(push, call, stakes, exact=exact)
