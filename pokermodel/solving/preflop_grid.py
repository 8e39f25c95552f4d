"""The grid on which heads-up preflop is solved and stored, and the equilibrium's chances between its points.

Amounts are all that a player has put in, in units of the big blind plus the ante. The equilibrium has few
sizes of its own, and answers any size. It reads a raise by its place between the bet that was raised and
the stack, on a logarithmic scale, and plays one of the two nearest solutions at random.

A solution has a line for the big blind, and one for each way in which the small blind can stay in. A line
has a turn for each size of the opponent's raise. After a raise of its own at that turn it has a last turn,
again for each size, where it folds, calls or goes all-in.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from pokermodel._compile import Span
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.stored_tables import load_tables
from pokermodel.game.actions import CALL, FOLD, Action, Kind, raise_to
from pokermodel.game.hand import Hand
from pokermodel.game.rules import Rules

FOLDED = (0.2, 0.5, 0.75, 1.0)  # What the small blind loses by folding.
STACKS = np.array(
    [1, 1.5, 2, 2.5, 3, 4, 5, 6.5, 8, 10, 12.5, 15, 20, 25, 30, 40, 50, 70, 100, 200, 500, 2000]
)
FOLDING, CALLING, SMALL_RAISE, BIG_RAISE, ALL_IN = MOVES = range(5)
MOVE_COUNT = len(MOVES)
TIMES_THE_BET = (3, 5)  # The small raise and the big one.
STEPS, LAST_STEPS = 26, 8  # From the least raise to all-in.
LIMPED = STEPS + 1  # The big blind's turn after a call.
BIG_BLIND_LINE = FOLDING  # The other lines are numbered by the small blind's first move.
CERTAIN = 255  # A chance of 1, as stored.

# Each move but folding has a row, of a byte for each class. A last turn has rows for calling and all-in.
TURN_ROWS = MOVE_COUNT - 1 + len(TIMES_THE_BET) * (LAST_STEPS + 1) * 2
ROWS = MOVE_COUNT - 1 + ALL_IN * (LIMPED + 1) * TURN_ROWS


def turn_row(line: int, size: int) -> int:
    """Where a turn's rows start. Those of the small blind's first move start at 0."""
    return MOVE_COUNT - 1 + (line * (LIMPED + 1) + size) * TURN_ROWS


def last_row(turn: int, own_raise: int, size: int) -> int:
    return turn + MOVE_COUNT - 1 + ((own_raise - SMALL_RAISE) * (LAST_STEPS + 1) + size) * 2


@cache
def _stored(places: tuple[int, ...]) -> Any:
    """Eight bytes to a number, because a strategy's arrays hold nothing smaller."""
    flat = np.concatenate([load_tables(f"preflop_{place}")["chances"].ravel() for place in places])
    return np.pad(flat, (0, -len(flat) % 8)).view("<i8").astype(np.int64, copy=False)


def solutions_for(rules: Rules) -> tuple[Any, float]:
    """The solutions for the one or two nearest blinds, and the share of the second."""
    folded = (rules.small_blind + rules.ante) / rules.entry
    place = float(np.interp(folded, FOLDED, range(len(FOLDED))))
    return _stored(tuple(range(math.floor(place), math.ceil(place) + 1))), place % 1


def action_of(move: int, hand: Hand, bet: int) -> Action:
    """What one of the MOVES asks for, against this bet."""
    if move <= CALLING:
        return CALL if move == CALLING else FOLD
    ante, stack = hand.rules.ante, hand.effective_stack
    return raise_to(
        (stack if move == ALL_IN else min(TIMES_THE_BET[move - SMALL_RAISE] * (bet + ante), stack)) - ante
    )


def _place(hand: Hand, raised: int, bet: int, steps: int) -> float:
    ante, stack = hand.rules.ante, hand.effective_stack
    if bet + ante >= stack:
        return float(steps)
    return steps * math.log((bet + ante) / (raised + ante)) / math.log(stack / (raised + ante))


def _stack_place(stack: float) -> float:
    for above in range(1, len(STACKS)):
        if stack < STACKS[above]:
            return above - min(
                math.log(STACKS[above] / stack) / math.log(STACKS[above] / STACKS[above - 1]), 1.0
            )
    return len(STACKS) - 1.0


def _move_made(hand: Hand, index: int) -> int:
    """Which of the MOVES an earlier decision was, or ALL_IN if the equilibrium would not be here after it."""
    made, bet = hand.moves[index], hand.moves[index - 1].bet if index else hand.rules.big_blind
    if made.kind != Kind.RAISE:
        return CALLING
    for move in range(SMALL_RAISE, ALL_IN):
        if action_of(move, hand, bet) == made.bet:
            return move
    return ALL_IN


def _chance(table: Span[int], start: int, row: int) -> float:
    byte = start + row * CLASS_COUNT
    return ((int(table[byte >> 3]) >> (8 * (byte & 7))) & CERTAIN) / CERTAIN


def _nearest(place: float, upper: int) -> tuple[int, float]:
    """The point below a place or the one above, and its share."""
    below = int(place)
    return below + upper, place - below if upper else below + 1 - place


def weigh_moves(table: Span[int], blinds: float, hand: Hand, hand_class: int, weights: Any) -> float:
    """Fill in the chance of coming here and making each move. Returns their sum, which is 0 off its lines."""
    for move in range(MOVE_COUNT):
        weights[move] = 0.0
    count, opened = hand.move_count, 1 - hand.move_count % 2  # The small blind's lines start a move later.
    line = _move_made(hand, 0) if opened and count else BIG_BLIND_LINE
    is_last = count > opened + 1
    own_raise = _move_made(hand, opened + 1) if is_last else SMALL_RAISE
    if count > opened + 3 or line == ALL_IN or not SMALL_RAISE <= own_raise < ALL_IN:
        return 0.0
    size, last_size, total = 0.0, 0.0, 0.0
    if count:
        raised, theirs = hand.moves[0].bet if opened else hand.rules.big_blind, hand.moves[opened]
        size = _place(hand, raised, theirs.bet, STEPS) if theirs.kind == Kind.RAISE else float(LIMPED)
    if is_last:
        last_size = _place(hand, hand.moves[opened + 1].bet, hand.bet, LAST_STEPS)
    stack = _stack_place(hand.effective_stack / hand.rules.entry)
    between = (
        int(blinds % 1 > 0) + 2 * int(stack % 1 > 0) + 4 * int(size % 1 > 0) + 8 * int(last_size % 1 > 0)
    )
    for corner in range(between + 1):  # Each of its four bits picks the point below or the one above.
        if corner & between != corner:
            continue
        at_blinds, by_blinds = _nearest(blinds, corner & 1)
        at_stack, by_stack = _nearest(stack, corner >> 1 & 1)
        at_size, by_size = _nearest(size, corner >> 2 & 1)
        at_last, by_last = _nearest(last_size, corner >> 3)
        reach = by_blinds * by_stack * by_size * by_last
        start = (at_blinds * len(STACKS) + at_stack) * ROWS * CLASS_COUNT + hand_class
        row = turn_row(line, at_size) if count else 0
        if line != BIG_BLIND_LINE:
            reach *= _chance(table, start, line - 1)
        if is_last:
            reach *= _chance(table, start, row + own_raise - 1)
            row = last_row(row, own_raise, at_last)
        left = 1.0
        for move in range(CALLING, MOVE_COUNT, ALL_IN - CALLING if is_last else 1):
            chance = _chance(table, start, row)
            weights[move] += reach * chance
            left, row = left - chance, row + 1
        weights[FOLDING] += reach * left if left > 0.5 / CERTAIN else 0.0
        total += reach
    return total
