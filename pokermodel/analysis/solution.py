"""`solve`: a small game's equilibrium, or what a best reply wins from a strategy and why.

Push-fold's ranges and Kuhn poker's exact fractions are other views of the same results.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from pokermodel.analysis.heads_up import chart_of, parse_stakes, whole_chips
from pokermodel.base.errors import InputError
from pokermodel.base.rng import subkey
from pokermodel.base.settings import parse_number
from pokermodel.decisions.poker_trees import parse_seat
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.plan import unit_name
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.betting import big_blind_seat
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import Position
from pokermodel.game.rules import Game, Rules, Sizing
from pokermodel.solving import kuhn
from pokermodel.solving.behaviour import Behaviour, Known, TooLargeError, gains_by_hand
from pokermodel.solving.best_reply import FULL_WORK, Reply
from pokermodel.solving.cfr import TOLERANCE, solved
from pokermodel.solving.deals import Vector
from pokermodel.solving.leaks import advice, losses, telling_raises
from pokermodel.solving.push_fold import PushFoldStakes, push_fold_equilibrium
from pokermodel.strategies.bots.equilibrium import Equilibrium
from pokermodel.strategies.probes.player import WARM_UP_HANDS, AskedPlayer, WarmUp, parse_warm_up, play_hand
from pokermodel.strategies.probes.policies import (
    SAMPLES,
    behaviour_of,
    hands_played,
    kuhn_play,
    learns,
    reply_to,
)
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import Strategy, result_label
from pokermodel.table.yardstick import WAYS, Loss, Yardstick

_PUSH_FOLD_SAMPLES = 256  # For each holding, where draws cannot be followed.
_LEAST_TOLERANCE = 1e-6
_SOUND = 0.02  # A strategy that loses less than this gets no advice.
_PLAYED_HANDS = 20_000  # A tenth as many, of a strategy that is slow to ask.


@dataclass(frozen=True)
class Assessment:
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
    stderr: float
    """The exploitability's standard error in four-street hold'em, where it comes from played hands."""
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
    hands: int
    """In four-street hold'em: the hands that were scored."""
    losses: list[Loss] = field(repr=False)
    """In four-street hold'em, in place of `leaks`: what it loses on each street, and how."""

    def loss_table(self) -> tuple[list[str], list[list[str]]]:
        """The `losses` as a header and rows, each with its 95% interval."""
        rows: dict[str, list[str]] = {}
        for loss in self.losses:
            margin = half_width(loss.stderr, self.hands / 2)
            rows.setdefault(loss.street, [loss.street]).append(f"{loss.amount:z.2f} ± {margin:.2f}")
        return ["street", *(f"by {way}" for way in WAYS)], list(rows.values())


def solve(
    game: str | Game,
    *,
    stack_bb: float | None = None,
    strategy: str | Strategy | type | None = None,
    tolerance: float | None = None,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Assessment:
    """A heads-up game's equilibrium or, given a strategy, its exploitability and its leaks.

    The strategy first plays `warm_up` hands against a random player, and is measured as it then stands. The
    `seed` decides those hands, and any draws that must be sampled.

    In `limit` and `no-limit` there must be a strategy, and the result is a lower bound from played hands.

    Leduc, or a game of your own, is solved until its exploitability is below `tolerance`. The `settings` are
    the blinds and ante of a hold'em game, or a Kuhn `deck`. `progress` gets the work done and that expected.

    >>> round(solve("leduc", tolerance=0.001).value, 3)
    -0.086
    >>> round(solve("preflop", stack_bb=20, strategy="bluffer").exploitability, 5)
    1.24891
    """
    warming = parse_warm_up(warm_up, seed)
    return _solve(*parse_stakes(game, stack_bb, settings), strategy, warming, tolerance, progress)[0]


def _solve(
    rules: Rules,
    stack_bb: float,
    strategy: object,
    warm_up: WarmUp,
    tolerance: object = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Assessment, Behaviour]:
    game, unit = rules.game, unit_name(rules)
    if strategy is None and not game.solvable:
        raise InputError(f"{game.name} cannot be solved: it is too large. Name a strategy to measure.")
    given, solver = parse_strategy("equilibrium" if strategy is None else strategy), None
    behaviour: Behaviour
    if strategy is None and not (game.holdem or game.kuhn):
        wanted = TOLERANCE if tolerance is None else tolerance
        wanted = parse_number(wanted, "tolerance", whole=False, minimum=_LEAST_TOLERANCE)
        solver = solved(root := Position.start(rules, whole_chips(stack_bb, rules.unit)), wanted, progress)
        behaviour = Known(root, solver.deals, solver.at)
    elif tolerance is not None:
        raise InputError("A tolerance is only for solving leduc or your own game, with no strategy.")
    elif strategy is None and rules.sizing == Sizing.ALL_IN:
        blind = rules.big_blind
        behaviour = push_fold_equilibrium(
            PushFoldStakes(stack_bb, rules.small_blind / blind, rules.ante / blind)
        )
    else:
        samples = _PUSH_FOLD_SAMPLES if rules.sizing == Sizing.ALL_IN else SAMPLES
        behaviour = behaviour_of(given, rules, whole_chips(stack_bb, rules.unit), warm_up, samples)
    leaks: dict[str, float] = {}
    bound = None
    if not game.solvable:
        yardstick = Yardstick(_player_of(given, behaviour, warm_up), progress=progress)
        bound, (value, stderr) = yardstick.bound(), yardstick.self_play()
        gains, exact, words = [gain * rules.unit for gain in bound.by_seat], False, bound.advice
    elif solver:
        gains, exact, value, stderr, words = solver.replies(), True, solver.values()[0], 0.0, ""
    else:
        reply, first = reply_to(given, behaviour, FULL_WORK), 1 - big_blind_seat(2) if rules.big_blind else 0
        gains, exact = [float(reply.gain(first)), float(reply.gain(1 - first))], reply.exact
        value, stderr = _self_play(given, behaviour, first, warm_up)
        leaks, words = ({}, "") if strategy is None else _leaks(reply, behaviour.root, unit)
    rules = behaviour.root.hand.rules
    lost = max(0.0, sum(gains) / 2 / rules.unit)
    solution = Assessment(
        game=game.name,
        strategy=result_label(given),
        stack_bb=float(stack_bb),
        unit=unit,
        value=value / rules.unit,
        value_stderr=stderr / rules.unit,
        exploitability=lost,
        stderr=bound.stderr if bound else 0.0,
        exact=exact,
        best_reply_first=gains[0] / rules.unit,
        best_reply_second=gains[1] / rules.unit,
        opening=_opening(behaviour),
        leaks=leaks,
        advice=words if lost >= _SOUND else "",
        iterations=solver.iterations if solver else 0,
        learns=learns(behaviour),
        warm_up=hands_played(behaviour),
        hands=bound.hands if bound else 0,
        losses=bound.losses if bound else [],
    )
    return solution, behaviour


def _player_of(strategy: Strategy, behaviour: Behaviour, warm_up: WarmUp) -> AskedPlayer:
    return getattr(behaviour, "player", None) or AskedPlayer(strategy, behaviour.root.hand, warm_up)


def _self_play(strategy: Strategy, behaviour: Behaviour, seat: int, warm_up: WarmUp) -> tuple[float, float]:
    """The chips that a seat earns, and their standard error. Hands are played where no search is exact."""
    is_small = behaviour.root.hand.rules.sizing == Sizing.ALL_IN  # Its samples are many for each decision.
    with suppress(TooLargeError):
        work = math.inf if is_small else FULL_WORK // 2 * behaviour.exact
        value = float(gains_by_hand(behaviour, behaviour, seat, work).sum())
        if behaviour.exact or is_small:
            return value, 0.0
    start, player = behaviour.root.hand, _player_of(strategy, behaviour, warm_up)
    keys = [
        subkey(warm_up.seed, deal) for deal in range(_PLAYED_HANDS // (1 if behaviour.every_raise else 10))
    ]
    with player.seeded(warm_up.seed):
        hands = (play_hand(start, (player.copy(), player.copy()), key, player.reserve) for key in keys)
        gains = [hand.players[seat].gain for hand in hands]
    return float(np.mean(gains)), float(np.std(gains, ddof=1)) / len(gains) ** 0.5


def _opening(behaviour: Behaviour) -> dict[str, dict[str, float]]:
    if behaviour.root.spot.actor < 0:
        return {}
    opening = {move: dict.fromkeys(behaviour.deals.names, 0.0) for move in ("fold", "call", "raise")}
    for action, chances in chart_of(behaviour, behaviour.root).chances.items():
        row = opening[{FOLD: "fold", CALL: "call"}.get(action, "raise")]
        row.update({name: round(row[name] + chance, 10) for name, chance in chances.items()})
    return opening


def _leaks(reply: Reply, root: Position, unit: str) -> tuple[dict[str, float], str]:
    """The leaks, weighted by how often each class is dealt, add up to the exploitability."""
    rules, (gains, endings) = root.hand.rules, losses(reply)
    equilibrium = Equilibrium()  # It meets only its own few sizes, which is not worth compiling for.
    perfect = equilibrium._behaviour(root, often=False) or behaviour_of(
        equilibrium, rules, root.hand.effective_stack, WarmUp()
    )
    by_seat = [gains_by_hand(perfect, perfect, seat) for seat in range(2)]
    short = sum(map(perfect.deals.by_class, by_seat)) / 2 - reply.deals.by_class(gains)
    dealt = reply.deals.by_class(reply.deals.pairs[()].sum(axis=1))
    leaks = dict(zip(reply.deals.names, np.round(short / dealt / rules.unit, 10).tolist(), strict=True))
    costs = {name: leak * often for (name, leak), often in zip(leaks.items(), dealt, strict=True)}
    return leaks, advice(costs, endings, telling_raises(reply), rules.unit, unit)


@dataclass(frozen=True)
class PushFoldPlay(Assessment):
    """An assessment in push-fold, with the two ranges. The player who acts first is the small blind."""

    best_reply_as_small_blind: float
    best_reply_as_big_blind: float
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


def solve_push_fold(
    stack_bb: float = 10,
    *,
    strategy: str | Strategy | type | None = None,
    small_blind: int = 1,
    big_blind: int = 2,
    ante: int = 0,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
) -> PushFoldPlay:
    """The heads-up equilibrium at this stack or, given a strategy, its ranges and its exploitability.

    The stack is in big blinds, before the blinds are posted. The blinds and the ante are in chips.
    `warm_up` and `seed` are as for `solve`.

    >>> round(solve_push_fold(10).value, 5)
    -0.04537
    """
    start = parse_stakes(
        "push-fold", stack_bb, {"small_blind": small_blind, "big_blind": big_blind, "ante": ante}
    )
    found, behaviour = _solve(*start, strategy, parse_warm_up(warm_up, seed))
    (push, call), deals = behaviour.run(lambda: _staying(behaviour)), behaviour.deals
    dealt = deals.pairs[()].sum(axis=1)
    return PushFoldPlay(
        **vars(found),
        best_reply_as_small_blind=found.best_reply_first,
        best_reply_as_big_blind=found.best_reply_second,
        push_share=round(float(dealt @ push), 14),
        call_share=round(float(dealt @ call), 14),
        push=deals.class_means(push),
        call=deals.class_means(call),
    )


def _staying(behaviour: Behaviour) -> list[Vector]:
    """Each hand's chances of pushing and of calling. A player with no decision is all-in already."""
    position, chances = behaviour.root, []
    for _ in range(2):
        stays = behaviour.deals.ones()
        if position.spot.actor != NOBODY:
            branches = behaviour.branches(position, behaviour.whole_range())
            stays *= sum(scale * rest.weights for action, scale, rest in branches if action != FOLD)
            position = position.after(position.nearest(CALL))
        chances.append(stays)
    return chances


def kuhn_payoff(
    strategy: object,
    rival: object,
    *,
    game: str = "kuhn",
    deck: int = 3,
    seat: int | None = None,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
) -> Fraction | float:
    """What a strategy expects to gain from a rival: in seat 1 or 2, or by default in each half the time.

    `warm_up` and `seed` are as for `solve`.

    >>> kuhn_payoff("hodges-lehmann", "maximin", game="kuhn-two-raises")
    Fraction(1, 8)
    """
    own, other = (kuhn_play(given, game, deck, parse_warm_up(warm_up, seed)) for given in (strategy, rival))
    if seat is None:
        gain = kuhn.payoff(own.policy, other.policy)
    elif parse_seat(seat) == 0:
        gain = kuhn.first_seat_payoff(own.policy, other.policy)
    else:
        gain = -kuhn.first_seat_payoff(other.policy, own.policy)
    return gain if own.exact and other.exact else float(gain)


def kuhn_exploitability(
    strategy: object, *, game: str = "kuhn", deck: int = 3, warm_up: int = WARM_UP_HANDS, seed: int = 0
) -> Fraction | float:
    """What a best response gains from a strategy, sitting in each seat half the time.

    >>> kuhn_exploitability("always-raise")
    Fraction(1, 3)
    """
    play = kuhn_play(strategy, game, deck, parse_warm_up(warm_up, seed))
    lost = kuhn.exploitability(play.policy)
    return lost if play.exact else float(lost)
