"""The equilibria of preflop and push-fold at any stakes, mixed from a grid of stored solutions.

Two ratios matter, both to what the big blind loses by folding: what the small blind loses, and the stack.
A grid is one policy with a table of chances for each pair. It has few raises of its own, and answers any:
the opponent's raise is placed on a ladder from the bet that was raised up to the stack, on a logarithmic
scale. Wherever a number lies between two points, one of the two is played at random.
"""

import math
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pokermodel._compile import Span, compiled
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.hand import Hand
from pokermodel.game.position import Position, Step
from pokermodel.game.rules import Rules, Sizing
from pokermodel.solving.deals import Vector
from pokermodel.solving.policy import LOST, NO_ROW, Chances, Policy, child_of, link_at, steps_at

ALL_IN = -2  # A step below this raises to that many times the bet.
MOST_STEPS = 5

PREFLOP_BLINDS = (0.2, 0.5, 0.75, 1.0)
PREFLOP_STACKS = np.array(
    [1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8, 10, 12.5, 15, 20, 25, 30, 40, 50, 70, 100, 200, 500, 2000]
)
STORED_ONE = 255  # A chance of 1, as stored.

PUSH_BLIND_STEPS = 8
PUSH_EVEN_UP_TO = 50  # Stacks are half a big blind apart up to here,
PUSH_EVEN_STEPS = 2 * (PUSH_EVEN_UP_TO - 1)
PUSH_DEEP_STEPS = 40  # and then evenly spaced in 1 / stack, up to infinity.
PUSH_CERTAIN = 32_000


class Grid(NamedTuple):
    """What `weigh_steps` reads. A strategy has the same fields."""

    links: Span[int]
    roots: Span[int]
    words: Span[int]  # The chances, eight bytes to a number: a strategy's arrays hold nothing smaller.
    stacks: int
    rows: int
    blinds: float  # In preflop, whose words hold only the nearest blinds: the share of the second.


@cache
def _stored(names: tuple[str, ...]) -> Grid:
    policies = [Policy.stored(name) for name in names]
    flat = np.concatenate([policy.chances.ravel() for policy in policies])
    words: Any = np.pad(flat, (0, -len(flat) % 8)).view("<i8").astype(np.int64, copy=False)
    links, roots, shape = policies[0].links, policies[0].roots.ravel(), policies[0].chances.shape
    return Grid(links, roots, words, shape[-3], shape[-2], 0.0)  # type: ignore[arg-type]


def grid_for(rules: Rules) -> Grid:
    if rules.sizing == Sizing.ALL_IN:
        return _stored(("push_fold",))
    folded = (rules.small_blind + rules.ante) / rules.entry
    place = float(np.interp(folded, PREFLOP_BLINDS, range(len(PREFLOP_BLINDS))))
    nearest = range(math.floor(place), math.ceil(place) + 1)
    return _stored(tuple(f"preflop_{each}" for each in nearest))._replace(blinds=place % 1)


def _stakes_places(grid: Grid, hand: Hand) -> tuple[float, float]:
    """Where the blinds and the stack lie on the grid."""
    rules, chips = hand.rules, hand.effective_stack
    if rules.sizing == Sizing.ALL_IN:
        stolen = min(chips, rules.entry)
        blinds, stack = min(chips, rules.small_blind + rules.ante) / stolen * PUSH_BLIND_STEPS, chips / stolen
        if stack <= PUSH_EVEN_UP_TO:
            return blinds, 2 * (stack - 1)
        return blinds, PUSH_EVEN_STEPS + PUSH_DEEP_STEPS * (1 - PUSH_EVEN_UP_TO / stack)
    stack = chips / rules.entry
    for above in range(1, len(PREFLOP_STACKS)):
        high = PREFLOP_STACKS[above]
        if stack < high:
            below = math.log(high / stack) / math.log(high / PREFLOP_STACKS[above - 1])
            return grid.blinds, above - min(below, 1.0)
    return grid.blinds, len(PREFLOP_STACKS) - 1.0


def _chance(grid: Grid, hand: Hand, index: int) -> float:
    if hand.rules.sizing == Sizing.ALL_IN:
        return ((int(grid.words[index >> 2]) >> (16 * (index & 3))) & 0xFFFF) / PUSH_CERTAIN
    return ((int(grid.words[index >> 3]) >> (8 * (index & 7))) & 0xFF) / STORED_ONE


def action_of(step: Step, hand: Hand, bet: int) -> Action:
    """What a step asks for, against this bet."""
    if step >= FOLD:
        return step
    ante, stack = hand.rules.ante, hand.effective_stack
    return raise_to((stack if step == ALL_IN else min(-step * (bet + ante), stack)) - ante)


def _rung(hand: Hand, raised: int, bet: int, top: int) -> float:
    ante, stack = hand.rules.ante, hand.effective_stack
    if bet + ante >= stack:
        return float(top)
    return top * math.log((bet + ante) / (raised + ante)) / math.log(stack / (raised + ante))


def _nearest(place: float, path: int, paths: int) -> tuple[int, float, int]:
    """The point that this path takes, its share, and the paths so far. Each fork is one bit of the path."""
    below = int(place)
    if place == below:
        return below, 1.0, paths
    if path & paths:
        return below + 1, place - below, 2 * paths
    return below, below + 1 - place, 2 * paths


def _own_link(links: Span[int], place: int, hand: Hand, bet: int, made: Action) -> tuple[int, int]:
    for number in range(int(links[place])):
        step, child, row = link_at(links, place, number)
        if action_of(step, hand, bet) == made:
            return child, row
    return LOST, NO_ROW


def weigh_steps(grid: Grid, hand: Hand, holding: int, weights: Any) -> tuple[int, float]:
    """Fill in the chance of coming here and taking each step. Returns a place with those steps, and the sum.

    The sum is 0 off the equilibrium's own lines.
    """
    for step in range(MOST_STEPS):
        weights[step] = 0.0
    links, (blinds, stack) = grid.links, _stakes_places(grid, hand)
    path, paths, place, total = 0, 1, LOST, 0.0
    while path < paths:
        at_blinds, reach, paths = _nearest(blinds, path, 1)
        at_stack, share, paths = _nearest(stack, path, paths)
        start, reach = (at_blinds * grid.stacks + at_stack) * grid.rows * CLASS_COUNT + holding, reach * share
        place, bet = int(grid.roots[hand.actor]), hand.rules.big_blind
        for index in range(hand.move_count):
            move = hand.moves[index]
            if move.seat == hand.actor:
                place, row = _own_link(links, place, hand, bet, move.bet if move.kind == Kind.RAISE else CALL)
                share = 0.0 if place == LOST else _chance(grid, hand, start + row * CLASS_COUNT)
            elif move.kind == Kind.RAISE:  # The ladder's rungs come first, and then a call.
                rung, share, paths = _nearest(_rung(hand, bet, move.bet, int(links[place]) - 2), path, paths)
                _, place, _ = link_at(links, place, rung)
            else:
                place, share = child_of(links, place, CALL), 1.0
            if place == LOST:
                return LOST, 0.0
            reach, bet = reach * share, move.bet
        left, folding = 1.0, 0
        for step in range(int(links[place])):
            _, _, row = link_at(links, place, step)
            if row == NO_ROW:  # A fold has the chance that the other steps leave.
                folding = step
            else:
                chance = _chance(grid, hand, start + row * CLASS_COUNT)
                weights[step] += reach * chance
                left -= chance
        weights[folding] += reach * left if left > 1e-9 else 0.0
        path, total = path + 1, total + reach
    return place, total


def _every_class(grid: Grid, hand: Hand, chances: Any) -> int:
    place = LOST
    for holding in range(CLASS_COUNT):
        place, total = weigh_steps(grid, hand, holding, chances[holding])
        for step in range(MOST_STEPS):
            chances[holding, step] /= total if total else 1.0
    return place


_every_class_compiled = compiled(_every_class)


def grid_chances(rules: Rules, *, often: bool) -> Chances:
    """The equilibrium's chances with all the classes at once. They are compiled if asked for `often`."""
    grid, weigh = grid_for(rules), _every_class_compiled if often else _every_class

    def chances(position: Position) -> dict[Action, Vector]:
        by_step, by_action = np.empty((CLASS_COUNT, MOST_STEPS)), defaultdict[Action, Any](float)
        place = weigh(grid, position.hand, by_step)
        for (step, _), column in zip(steps_at(grid.links, place), by_step.T, strict=False):
            by_action[position.nearest(action_of(step, position.hand, position.spot.bet))] += column
        return by_action

    return chances
