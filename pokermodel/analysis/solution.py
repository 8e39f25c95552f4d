"""`solve`: a small game's equilibrium, or how far a strategy is from it and why."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import chart_of, set_up
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import subkey
from pokermodel.base.settings import parse_number
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.position import Position
from pokermodel.game.rules import Rules
from pokermodel.solving.best_reply import FULL_WORK, BestReply
from pokermodel.solving.cfr import Solver
from pokermodel.solving.deals import deals_of
from pokermodel.solving.leaks import advice, losses, telling_raises
from pokermodel.solving.payoffs import gains_by_hand
from pokermodel.solving.policy import Policy, TooLargeError
from pokermodel.solving.preflop_policy import preflop_policy
from pokermodel.strategies.probes.player import Player
from pokermodel.strategies.probes.policies import hands_played, learns, policy_of, reply_to
from pokermodel.strategies.probes.warm_up import WARM_UP_HANDS, WarmUp, parse_warm_up, play_hand
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import Strategy, result_label

TOLERANCE = 0.001
_LEAST_TOLERANCE = 1e-6
_SOUND = 0.02  # A strategy that loses less than this gets no advice.
_PLAYED_HANDS = 20_000  # A tenth as many, of a strategy that is slow to ask.


@dataclass(frozen=True)
class Solution:
    """How a strategy, or the equilibrium, fares in a heads-up game. Amounts are in the `unit`, a hand."""

    game: str
    strategy: str
    stack_bb: float
    unit: str
    """Big blinds, or antes where there are no blinds."""
    value: float
    """What the player who acts first earns when the strategy plays itself."""
    value_stderr: float
    """0, unless the value had to be estimated by playing hands."""
    exploitability: float
    """What a best reply wins from the strategy, taking each seat half the time."""
    exact: bool
    """False if the exploitability is only a lower bound."""
    best_reply_first: float
    """What a best reply wins when it acts first."""
    best_reply_second: float
    opening: dict[str, dict[str, float]] = field(repr=False)
    """The chances that its first move is a fold, a call (or check) and a raise, by class of hand."""
    leaks: dict[str, float] = field(repr=False)
    """By class: how much less it earns against its best reply than the equilibrium does against itself."""
    advice: str
    iterations: int
    """Those that the solver ran, or 0 if none were needed."""
    learns: bool
    """Whether play changes what the strategy does. It is measured as it stands after its warm-up."""
    warm_up: int
    """The hands of that warm-up, or 0 for a built-in strategy that cannot learn."""


def solve(
    game: str,
    *,
    stack_bb: float | None = None,
    strategy: str | Strategy | type | None = None,
    tolerance: float | None = None,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Solution:
    """A heads-up game's equilibrium or, given a strategy, its exploitability and its leaks.

    The strategy first plays `warm_up` hands against a random player, and is measured as it then stands. The
    `seed` decides those hands, and any draws that must be sampled.

    Leduc is solved anew, until its exploitability is below `tolerance`. The `settings` are the blinds and the
    ante of a hold'em game, or a Kuhn `deck`. `progress` is called with the work done and the work expected.

    >>> round(solve("leduc", tolerance=0.001).value, 3)
    -0.086
    >>> round(solve("preflop", stack_bb=20, strategy="bluffer").exploitability, 5)
    1.24891
    """
    rules, stack = set_up(game, stack_bb, settings)
    game, unit = str(rules.game), "big blinds" if rules.big_blind else "antes"
    given, iterations = parse_strategy("equilibrium" if strategy is None else strategy), 0
    warming = parse_warm_up(warm_up, seed)
    policy: Policy
    leaks: dict[str, float] = {}
    if game == "leduc" and strategy is None:
        solver = _solved(
            Position.start(rules, stack), TOLERANCE if tolerance is None else tolerance, progress
        )
        policy, iterations, words, exact = solver.policy(), solver.iterations, "", True
        gains, value, stderr = solver.replies(), solver.values()[0], 0.0
    elif tolerance is None:
        policy = policy_of(given, rules, stack, warming)
        reply, first = reply_to(given, policy, FULL_WORK), max(policy.root.spot.actor, 0)
        gains, exact = [float(reply.gain(first)), float(reply.gain(1 - first))], reply.exact
        value, stderr = _self_play(given, policy, first, warming)
        leaks, words = ({}, "") if strategy is None else _leaks(reply, policy.root, unit)
    else:
        raise InputError("A tolerance is only for solving leduc, with no strategy. Leave it out.")
    lost = max(0.0, sum(gains) / 2 / rules.unit)
    return Solution(
        game=game,
        strategy=result_label(given),
        stack_bb=stack / rules.unit,
        unit=unit,
        value=value / rules.unit,
        value_stderr=stderr / rules.unit,
        exploitability=lost,
        exact=exact,
        best_reply_first=gains[0] / rules.unit,
        best_reply_second=gains[1] / rules.unit,
        opening=_opening(policy),
        leaks=leaks,
        advice=words if lost >= _SOUND else "",
        iterations=iterations,
        learns=learns(policy),
        warm_up=hands_played(policy),
    )


def _solved(root: Position, tolerance: object, progress: Callable[[int, int], None] | None) -> Solver:
    wanted = parse_number(tolerance, "tolerance", whole=False, minimum=_LEAST_TOLERANCE)
    solver = Solver(root, deals_of(root.hand.rules))
    while True:
        solver.iterate(min(max(20, solver.iterations // 16), 2_000))
        if (gap := sum(solver.replies()) / 2) <= wanted:
            return solver
        limits.SOLVER_ITERATIONS.check(
            solver.iterations, advice=f"It reached {gap:.2g}. Raise the tolerance."
        )
        if progress:  # The gap shrinks about as fast as the iterations grow.
            progress(solver.iterations, round(solver.iterations * gap / wanted))


def _self_play(strategy: Strategy, policy: Policy, seat: int, warm_up: WarmUp) -> tuple[float, float]:
    """The chips that a seat earns, and their standard error. Hands are played where no search is exact."""
    with suppress(TooLargeError):
        value = float(gains_by_hand(policy, policy, seat, FULL_WORK // 2 if policy.exact else 0).sum())
        if policy.exact:
            return value, 0.0
    start = policy.root.hand
    player = getattr(policy, "player", None) or Player(strategy, start, warm_up)
    keys = [subkey(warm_up.seed, deal) for deal in range(_PLAYED_HANDS // (1 if policy.every_raise else 10))]
    with player.seeded(warm_up.seed):
        hands = (play_hand(start, (player.copy(), player.copy()), key, player.reserve) for key in keys)
        gains = [hand.players[seat].gain for hand in hands]
    return float(np.mean(gains)), float(np.std(gains, ddof=1)) / len(gains) ** 0.5


def _opening(policy: Policy) -> dict[str, dict[str, float]]:
    if policy.root.spot.actor < 0:
        return {}
    opening = {move: dict.fromkeys(policy.deals.names, 0.0) for move in ("fold", "call", "raise")}
    for action, chances in chart_of(policy, policy.root).chances.items():
        row = opening[{FOLD: "fold", CALL: "call"}.get(action, "raise")]
        row.update({name: round(row[name] + chance, 10) for name, chance in chances.items()})
    return opening


def _leaks(reply: BestReply, root: Position, unit: str) -> tuple[dict[str, float], str]:
    """The leaks, weighted by how often each class is dealt, add up to the exploitability."""
    rules, (gains, endings) = root.hand.rules, losses(reply)
    perfect = _equilibrium(rules, root)
    by_seat = [gains_by_hand(perfect, perfect, seat) for seat in range(2)]
    short = sum(map(perfect.deals.by_class, by_seat)) / 2 - reply.deals.by_class(gains)
    dealt = reply.deals.by_class(reply.deals.pairs[()].sum(axis=1))
    leaks = dict(zip(reply.deals.names, np.round(short / dealt / rules.unit, 10).tolist(), strict=True))
    costs = {name: leak * often for (name, leak), often in zip(leaks.items(), dealt, strict=True)}
    return leaks, advice(costs, endings, telling_raises(reply), rules.unit, unit)


def _equilibrium(rules: Rules, root: Position) -> Policy:
    if str(rules.game) == "preflop":  # It meets only its own few sizes, which is not worth compiling for.
        return preflop_policy(root, compiled=False)
    return policy_of(parse_strategy("equilibrium"), rules, root.hand.effective_stack, WarmUp())
