"""Counting showdowns between ranges: all of them, or a sample.

A tally is indexed [player, winners]: the deals in which that player was one of so many winners. Column 0
counts losses, so every row has the same sum. A deal counts by the product of its holdings' weights.
"""

from collections.abc import Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.boards import Masks, distinct_sets, draw_card, every_set
from pokermodel.cards.cards import FULL_DECK, HOLDING_MASKS, card_count
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.heads_up import Progress, Tally, count_heads_up
from pokermodel.cards.ranges import RANDOM, Range, suit_symmetries

# Work is counted in evaluations of a hand, not timed, so that all machines agree on what is exact.
_MOST_WORK = 600_000_000
_MOST_DEALS = 2_000_000
_PARTS = 20  # A count reports its progress, and can be stopped, before each.
_WORK_A_PLAYER = 3
_COMPARISONS_AN_EVALUATION = 12
_LARGEST_CLASS, _GUESSES = 16, 12


def _record(tally: Tally, values: NDArray[np.int64], deals: float) -> None:
    best = winners = 0
    for value in values:
        best = max(best, value)
    for value in values:
        winners += value == best
    for player in range(len(values)):
        tally[player, winners * (values[player] == best)] += deals


@compiled
def _count(
    boards: Masks, repeats: Masks, deals: Masks, deal_odds: Tally, last: Masks, last_odds: Masks, tally: Tally
) -> None:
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
                odds = last_odds[holding] * ((last[holding] & (dealt | board)) == 0)
                free += odds
                worse += odds * (last_values[holding] < best)
                equal += odds * (last_values[holding] == best)
            for value, holdings in ((best - 1, worse), (best, equal), (best + 1, free - worse - equal)):
                if holdings:
                    values[others] = value
                    _record(tally, values, deal_odds[deal] * holdings * repeats[index])


def _every_deal(players: Sequence[Masks]) -> tuple[Masks, Tally] | None:
    """Each way to deal to players with these odds, as a row, and its odds. None if there are too many."""
    deals, deal_odds = np.zeros((1, 0), np.int64), np.ones(1)
    for odds in players:
        masks = HOLDING_MASKS[odds > 0]
        if len(deals) * len(masks) > _MOST_DEALS:
            return None
        rows, picks = np.nonzero((deals.sum(axis=1)[:, None] & masks) == 0)
        deals = np.column_stack([deals[rows], masks[picks]])
        deal_odds = deal_odds[rows] * odds[odds > 0][picks]
    return deals, deal_odds


def count_showdowns(
    ranges: Sequence[Range], board: int, dead: int, progress: Progress
) -> tuple[Tally, int] | None:
    """The tally of every deal, and their number. None if, with three players or more, that would be slow."""
    gone = board + dead + sum(hand.known for hand in ranges)
    odds = [hand.odds(gone - hand.known) for hand in ranges]
    to_come = 5 - card_count(board)
    boards_a_deal = comb(card_count(FULL_DECK - board - dead) - 2 * len(ranges), to_come)
    deck, symmetries = FULL_DECK - gone, suit_symmetries(ranges, board, dead)
    if len(ranges) == 2:
        tally, pairs = count_heads_up(odds, board, dead, deck, symmetries, progress)
        return tally, pairs * boards_a_deal
    order = np.argsort([np.count_nonzero(each) for each in odds], kind="stable")
    *others, last_odds = (odds[player] for player in order)
    if (dealt := _every_deal(others)) is None:
        return None
    (deals, deal_odds), last = dealt, HOLDING_MASKS[last_odds > 0]
    work_a_deal = _WORK_A_PLAYER * len(ranges) + len(last) / _COMPARISONS_AN_EVALUATION
    if (
        comb(card_count(deck), to_come) / len(symmetries) * (len(last) + len(deals) * work_a_deal)
        > _MOST_WORK
    ):
        return None
    runouts, repeats = distinct_sets(every_set(to_come, deck), symmetries)
    tally = np.zeros((len(ranges), len(ranges) + 1))
    step = max(1, len(runouts) // _PARTS)
    for start in range(0, len(runouts), step):
        progress(start, len(runouts))
        some = slice(start, start + step)
        _count(runouts[some] + board, repeats[some], deals, deal_odds, last, last_odds[last_odds > 0], tally)
    held = deals.sum(axis=1)
    return tally[np.argsort(order)], boards_a_deal * sum(int(((held & mask) == 0).sum()) for mask in last)


def _draw_holding(
    masks: Masks, odds: Masks, most: int, dealt: int, random: np.random.Generator
) -> tuple[int, int]:
    """One of the holdings still in the deck, drawn by its odds, and the sum of their odds."""
    free = 0
    for holding in range(len(masks)):
        free += odds[holding] * (masks[holding] & dealt == 0)
    if len(masks) > _LARGEST_CLASS:  # In a wide range, a guess that is kept by its odds saves a second pass.
        for _ in range(_GUESSES):
            holding = int(random.random() * len(masks))
            if masks[holding] & dealt == 0 and random.random() * most < odds[holding]:
                return masks[holding], free
    skip = int(random.random() * free)
    for holding in range(len(masks)):
        skip -= odds[holding] * (masks[holding] & dealt == 0)
        if skip < 0:
            return masks[holding], free
    return 0, 0


@compiled
def _sample(
    masks: Masks,
    odds: Masks,
    starts: Masks,
    most: Masks,
    board: int,
    dead: int,
    samples: int,
    random: np.random.Generator,
    tally: Tally,
) -> None:
    """Deal the players with ranges in turn, then the rest at random. Each range begins at one of `starts`.

    A player dealt early takes cards from those dealt later. Weighting a deal by the odds that were left to
    each player on the way undoes that bias, with no redealing.
    """
    holes = np.zeros(len(tally), np.int64)
    values = np.zeros(len(tally), np.int64)
    for _ in range(samples):
        dealt, weight = board + dead, 1.0
        for player in range(len(holes)):
            if player < len(most):
                start, end = starts[player], starts[player + 1]
                holes[player], free = _draw_holding(
                    masks[start:end], odds[start:end], most[player], dealt, random
                )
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


def sample_showdowns(
    ranges: Sequence[Range], board: int, dead: int, batches: Sequence[int], seed: int, progress: Progress
) -> Tally:
    """A tally for each batch of so many random deals."""
    order = sorted(
        range(len(ranges)), key=lambda player: (len(ranges[player].masks), ranges[player] is RANDOM)
    )
    rows = [ranges[player].odds() for player in order if ranges[player] is not RANDOM]
    odds = np.array(rows, np.int64).reshape(-1, len(HOLDING_MASKS))
    owners, holdings = np.nonzero(odds)
    starts = np.searchsorted(owners, np.arange(len(odds) + 1)).astype(np.int64)
    choices = HOLDING_MASKS[holdings], odds[owners, holdings], starts, odds.max(axis=1)
    random = np.random.default_rng(seed)
    tallies = np.zeros((len(batches), len(ranges), len(ranges) + 1))
    for done, (size, tally) in enumerate(zip(batches, tallies, strict=True)):
        progress(done, len(batches))
        _sample(*choices, board, dead, size, random, tally)
    return tallies[:, np.argsort(order)]
