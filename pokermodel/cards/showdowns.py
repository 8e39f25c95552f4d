"""Counting showdowns between ranges: all of them, or a sample.

A tally is indexed [player, winners]: the deals in which that player was one of so many winners. Column 0
counts losses, so every row has the same sum.
"""

from collections.abc import Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.boards import SUIT_ORDERS, Masks, distinct_sets, draw_card, every_set, rename_suits
from pokermodel.cards.cards import FULL_DECK, HOLDING_MASKS, card_count
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.matchups import BOARDS_A_MATCHUP, holding_wins, holdings_apart
from pokermodel.cards.ranges import RANDOM, Range

Tally = NDArray[np.int64]

# Work is counted in evaluations of a hand, not timed, so that all machines agree on what is exact.
_MOST_WORK = 600_000_000
_MOST_DEALS = 2_000_000
_WORK_A_PLAYER = 3
_COMPARISONS_AN_EVALUATION = 12


def _record(tally: Tally, values: NDArray[np.int64], deals: int) -> None:
    best = winners = 0
    for value in values:
        best = max(best, value)
    for value in values:
        winners += value == best
    for player in range(len(values)):
        tally[player, winners * (values[player] == best)] += deals


@compiled
def _count(boards: Masks, weights: Masks, deals: Masks, last: Masks, tally: Tally) -> None:
    """Play every board with every deal to the other players, and every holding of the last player."""
    others = deals.shape[1]
    values, last_values = np.zeros(others + 1, np.int64), np.zeros(len(last), np.int64)
    for index, board in enumerate(boards):
        for holding, mask in enumerate(last):
            last_values[holding] = 0 if mask & board else evaluate(board + mask)
        for deal in range(len(deals)):
            dealt = 0
            for player in range(others):
                dealt |= deals[deal, player]
            if dealt & board:
                continue
            best = free = worse = equal = 0
            for player in range(others):
                values[player] = evaluate(board + deals[deal, player])
                best = max(best, values[player])
            for holding in range(len(last)):
                possible = (last[holding] & (dealt | board)) == 0
                free += possible
                worse += possible & (last_values[holding] < best)
                equal += possible & (last_values[holding] == best)
            for value, holdings in ((best - 1, worse), (best, equal), (best + 1, free - worse - equal)):
                if holdings:
                    values[others] = value
                    _record(tally, values, holdings * weights[index])


def _look_up(first: Range, second: Range) -> Tally:
    """Heads-up before the flop."""
    cells = np.ix_(np.isin(HOLDING_MASKS, first.masks), np.isin(HOLDING_MASKS, second.masks))
    wins, losses = holding_wins()[cells].sum(dtype=np.int64), holding_wins().T[cells].sum(dtype=np.int64)
    ties = holdings_apart()[cells].sum() * BOARDS_A_MATCHUP - wins - losses
    return np.array([[losses, wins, ties], [wins, losses, ties]])


def _every_deal(choices: Sequence[Masks]) -> Masks | None:
    """A row for each way to give every player one of its choices, or None if there are too many."""
    deals = np.zeros((1, 0), np.int64)
    for masks in choices:
        if len(deals) * len(masks) > _MOST_DEALS:
            return None
        rows, picks = np.nonzero((deals.sum(axis=1)[:, None] & masks) == 0)
        deals = np.column_stack([deals[rows], masks[picks]])
    return deals


def count_showdowns(ranges: Sequence[Range], board: int) -> Tally | None:
    """The tally of every deal, or None where that would take more than a second or two."""
    if len(ranges) == 2 and not board:
        return _look_up(*ranges)
    named = np.array([board, *(hand.known for hand in ranges)])
    deck, to_come = FULL_DECK - int(named.sum()), 5 - card_count(board)
    choices = [hand.masks if hand.known else hand.masks[(hand.masks & ~deck) == 0] for hand in ranges]
    order = np.argsort([len(masks) for masks in choices], kind="stable")
    *others, last = (choices[player] for player in order)
    deals = _every_deal(others)
    if deals is None:
        return None
    symmetries = tuple(suits for suits in SUIT_ORDERS if (rename_suits(named, suits) == named).all())
    work_a_deal = _WORK_A_PLAYER * len(ranges) + len(last) / _COMPARISONS_AN_EVALUATION
    work = comb(card_count(deck), to_come) / len(symmetries) * (len(last) + len(deals) * work_a_deal)
    if work > _MOST_WORK and len(ranges) > 2:
        return None
    runouts, weights = distinct_sets(every_set(to_come, deck), symmetries)
    tally = np.zeros((len(ranges), len(ranges) + 1), np.int64)
    _count(runouts + board, weights, deals, last, tally)
    return tally[np.argsort(order)]


def _draw_holding(choices: Masks, dealt: int, random: np.random.Generator) -> tuple[int, int]:
    """One of the choices that are still in the deck, and their number. A choice of 0 is padding."""
    free = 0
    for mask in choices:
        free += (mask != 0) & (mask & dealt == 0)
    skip = int(random.random() * free)
    for mask in choices:
        skip -= (mask != 0) & (mask & dealt == 0)
        if skip < 0:
            return mask, free
    return 0, 0


@compiled
def _sample(choices: Masks, board: int, samples: int, random: np.random.Generator, tally: Tally) -> None:
    """Deal the players with choices in turn, then the rest at random.

    Weighting a deal by the numbers of choices on the way makes all deals count alike, with no redealing.
    """
    holes = np.zeros(len(tally), np.int64)
    values = np.zeros(len(tally), np.int64)
    for _ in range(samples):
        dealt, weight = board, 1
        for player in range(len(holes)):
            if player < len(choices):
                holes[player], free = _draw_holding(choices[player], dealt, random)
                weight *= free
            else:
                holes[player] = draw_card(dealt, random)
                holes[player] += draw_card(dealt + holes[player], random)
            dealt += holes[player]
        full_board = board
        while card_count(full_board) < 5:
            full_board += draw_card(dealt | full_board, random)
        for player in range(len(holes)):
            values[player] = evaluate(full_board + holes[player])
        _record(tally, values, weight)


def sample_showdowns(ranges: Sequence[Range], board: int, samples: int, random: np.random.Generator) -> Tally:
    """The weighted tally of random deals."""
    order = np.argsort([len(hand.masks) for hand in ranges], kind="stable")
    chosen = [ranges[player].masks for player in order if ranges[player] is not RANDOM]
    choices = np.zeros((len(chosen), max(map(len, chosen), default=0)), np.int64)
    for row, masks in zip(choices, chosen, strict=True):
        row[: len(masks)] = masks
    tally = np.zeros((len(ranges), len(ranges) + 1), np.int64)
    _sample(choices, board, samples, random, tally)
    return tally[np.argsort(order)]
