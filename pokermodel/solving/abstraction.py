"""The smaller game on which the blueprint of heads-up limit and no-limit is trained.

A line of the betting has the street, the position, who raised last on each earlier street, the depth of the
stacks, and the raises on this street. A bucket of holdings has the equity, how far that may still move, and
the kind of board. The stored blueprints depend on all of this, so train them again after a change.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from pokermodel._compile import short_range
from pokermodel.game.actions import CALL, FOLD, Kind
from pokermodel.game.hand import Hand
from pokermodel.game.position import Step
from pokermodel.game.rules import Sizing, Street
from pokermodel.solving.summaries import ALL_CHIPS, LEAST_RAISE

_SMALL, _MEDIUM, _LARGE = 35, 75, 160  # Its raises in no-limit, as percentages of the pot.
_SIZES = (0, _SMALL, _MEDIUM, _LARGE)
_RUNGS = len(_SIZES) + 1  # The last is all-in.
_DEPTHS, _TURNS = 16, 1 + 2 * _RUNGS
_CAPPED = 4  # In limit, the turn of a player who faces a bet and may not raise.
MOST_STEPS = 7

_BOARDS, _MOVES, _BANDS = 4, 4, 20  # The river has twice the bands, and nothing left to move.
BUCKETS = _BOARDS * _MOVES * _BANDS  # Before the flop, each of the 169 classes has one.
_NEXT_BAND, _OTHER_BOARDS, _RARE = 0.35, 1.0, 0.2


def line_of(hand: Hand, draw: float) -> int:
    """The number of the line, for the player to act. The draw decides how a raise is read."""
    raisers = past = 0  # Two bits for each street: 1 if seat 0 raised last, and 2 if seat 1 did.
    for index in short_range(hand.move_count):
        move = hand.moves[index]
        marked = raisers & ~(3 << 2 * move.street) | 1 + move.seat << 2 * move.street
        raisers = marked if move.kind == Kind.RAISE else raisers
    for street in short_range(hand.street):
        past = 3 * past + 1 + (raisers >> 2 * street & 3)
    own, turn = hand.players[hand.actor], hand.raises - int(hand.street == Street.PREFLOP)
    if hand.rules.sizing == Sizing.FIXED:
        depth = 2 * (own.put - own.bet) // hand.rules.big_bet  # The pot before this street, in big bets.
        turn = _CAPPED if hand.call and not hand.min_raise else min(turn, _CAPPED - 1)
    else:
        pot, left = 2 * max(own.put, 1), hand.effective_stack - own.put  # Before the last raise.
        depth = int(1.5 * math.log2(1 + 5 * left / pot))
        if turn:
            turn = 1 + _RUNGS * int(turn > 1) + _rung(hand.call / pot, left / pot, draw)
    return ((past * 2 + hand.actor) * _DEPTHS + min(depth, _DEPTHS - 1)) * _TURNS + turn


def _rung(size: float, all_in: float, draw: float) -> int:
    """Read a raise as one of its two neighbours, by Ganzfried and Sandholm's pseudo-harmonic rule (2013)."""
    below = 0
    while below + 1 < len(_SIZES) and _SIZES[below + 1] <= 100 * size:
        below += 1
    is_last = below + 1 == len(_SIZES) or _SIZES[below + 1] >= 100 * all_in
    low, high = _SIZES[below] / 100, all_in if is_last else _SIZES[below + 1] / 100
    if draw * (high - low) * (1 + size) < (high - size) * (1 + low):
        return below
    return _RUNGS - 1 if is_last else below + 1


def lines_of(sizing: Sizing) -> Iterator[tuple[int, list[Step]]]:
    """Each line's street, and what the player may do on it. It never folds when a check is free."""
    streets = [street for street in Street for _ in range(3**street)]  # One for each past.
    for street, seat, _, turn in product(streets, range(2), range(_DEPTHS), range(_TURNS)):
        if sizing == Sizing.FIXED:
            raises = [LEAST_RAISE] * (turn < _CAPPED)
        elif turn and turn % _RUNGS == 0:
            raises = []
        elif turn > _RUNGS:
            raises = [-_MEDIUM, ALL_CHIPS]
        else:
            raises = [LEAST_RAISE, -_SMALL, -_MEDIUM, -_LARGE, ALL_CHIPS]
        yield street, [FOLD] * bool(turn or (seat and not street)) + [CALL, *raises]


def least_chances(line: int, steps: list[Step]) -> Any:
    """In no-limit, a rare raise over a bet, or a rare answer to a re-raise, is costly noise."""
    turn = line % _TURNS
    return np.array([_RARE * (turn > _RUNGS or (turn > 0 and step not in (FOLD, CALL))) for step in steps])


def nearest_depths(is_trained: Any) -> Any:
    """For each line, the trained one that differs least from it, and only in depth. Otherwise itself."""
    lines, depths = np.arange(len(is_trained)).reshape(-1, _DEPTHS, _TURNS), np.arange(_DEPTHS)
    distances = abs(depths[:, None] - depths)[..., None] + _DEPTHS * ~is_trained[lines][:, None]
    return np.take_along_axis(lines, distances.argmin(axis=2), axis=1).ravel()


def bucket_of(equity: float, strength: float, hand: Hand) -> int:
    """After the flop, from the equity and the present strength against one opponent."""
    cube = equity * equity * equity
    place = min(0.8 * equity + 0.2 * cube * cube, 0.9999)  # Strong hands get narrower bands.
    if hand.street == Street.RIVER:
        return _kind_of_board(hand) * 2 * _BANDS + int(place * 2 * _BANDS)
    # A hand without a draw has about this much more equity than strength.
    usual = max(0.22 - 0.55 * equity, 0.3 * (equity - 1)) * (1.0 if hand.street == Street.FLOP else 0.55)
    extra = equity - strength - usual
    move = int(extra > -0.02) + int(extra > 0.03) + int(extra > 0.1)
    return (_kind_of_board(hand) * _MOVES + move) * _BANDS + int(place * _BANDS)


def blurred(weights: Any, street: int) -> Any:
    """Weights by step and bucket, with shares of those of the next bands and of the other kinds of board.

    That evens out the noise of training, and sharp edges that would tell an opponent too much.
    """
    if street == Street.PREFLOP:
        return weights
    moves, bands = (1, 2 * _BANDS) if street == Street.RIVER else (_MOVES, _BANDS)
    used = weights[:, : _BOARDS * moves * bands].reshape(-1, _BOARDS, moves, bands)
    padded = np.concatenate([used[..., :1], used, used[..., -1:]], axis=-1)
    used = used + _NEXT_BAND * (padded[..., 2:] + padded[..., :-2])
    used = used + _OTHER_BOARDS * used.mean(axis=1, keepdims=True)
    return np.pad(used.reshape(len(weights), -1), ((0, 0), (0, BUCKETS - used[0].size)))


def _kind_of_board(hand: Hand) -> int:
    """A flop by its pair or its top card. Later, by whether the last card pairs, suits or tops the others."""
    last, top, suited, paired = hand.board[hand.board_size - 1], 0, 0, False
    for index in range(hand.board_size - 1):
        card = hand.board[index]
        top, suited = max(top, card >> 2), suited + int(card & 3 == last & 3)
        paired |= card >> 2 == last >> 2
    if hand.street == Street.FLOP:
        top, paired = max(top, last >> 2), paired or hand.board[0] >> 2 == hand.board[1] >> 2
        return 3 if paired else int(top >= 10) + int(top == 12)
    return 3 if paired else 2 if suited >= 2 else int(last >> 2 > top)
