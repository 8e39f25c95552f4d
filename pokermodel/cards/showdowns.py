"""Counting showdowns between ranges: all of them, or a sample.

A tally is indexed [player, winners]: the deals in which that player was one of so many winners. Column 0
counts losses, so every row has the same sum. A deal counts by the product of its holdings' weights.
"""

from collections.abc import Callable, Iterator, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.cards import (
    DECK_SIZE,
    FULL_DECK,
    HOLDING_MASKS,
    HOLDINGS,
    Masks,
    SuitOrder,
    card_count,
    distinct_sets,
    every_set,
    filled,
)
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.preflop import BOARDS_A_MATCHUP, holding_wins, holdings_apart
from pokermodel.cards.ranges import RANDOM, Range, suit_symmetries

# A range comes as its odds: a whole number for each of the 1,326 holdings. So the counts have no rounding.

Tally = NDArray[np.float64]
Progress = Callable[[int, int], object]
_Boards = Iterator[tuple[Masks, Masks]]

_WORD_BITS, _WORDS = 32, 234  # A bit for each value of a hand.
_PARTS, _LARGEST_PART = 20, 10_000  # A count reports its progress, and can be stopped, before each part.


def _boards(board: int, deck: int, symmetries: tuple[SuitOrder, ...], progress: Progress) -> _Boards:
    """Part by part, the full boards that differ by more than `symmetries`, and how many each stands for."""
    runouts, repeats = distinct_sets(every_set(5 - card_count(board), deck), symmetries)
    step = min(max(1, len(runouts) // _PARTS), _LARGEST_PART)
    for start in range(0, len(runouts), step):
        progress(start, len(runouts))
        yield runouts[start : start + step] + board, repeats[start : start + step]


@compiled
def _play(boards: Masks, repeats: Masks, masks: Masks, cards: Masks, odds: Masks, counts: Masks) -> None:
    """For each holding, add up the opposing `odds` that it beats, and that it beats or ties.

    On each board the holdings are chained by value and visited from the worst. The opponents passed so far
    are kept as a sum, and as a sum for each card, which takes out those that share a card with the holding.
    """
    heads, links = np.full(_WORD_BITS * _WORDS, -1, np.int64), np.zeros(len(masks), np.int64)
    words, with_card = np.zeros(_WORDS, np.int64), np.zeros(DECK_SIZE, np.int64)
    for index, board in enumerate(boards):
        for holding, mask in enumerate(masks):
            if not mask & board:
                value = evaluate(board + mask)
                links[holding], heads[value] = heads[value], holding
                words[value // _WORD_BITS] |= 1 << (value % _WORD_BITS)
        passed = 0
        with_card[:] = 0
        for word in range(_WORDS):
            while words[word]:
                value = word * _WORD_BITS + card_count((words[word] & -words[word]) - 1)
                words[word] &= words[word] - 1
                for step in range(3):  # Count the worse, pass the equal, and count again.
                    at = heads[value]
                    while at >= 0:
                        high, low = cards[at, 0], cards[at, 1]
                        if step == 1:
                            passed += odds[at]
                            with_card[high] += odds[at]
                            with_card[low] += odds[at]
                        else:  # Once passed, the holding itself is taken out twice.
                            apart = passed - with_card[high] - with_card[low] + odds[at] * (step // 2)
                            counts[at, step // 2] += apart * repeats[index]
                        at = links[at]
                heads[value] = -1


def _dot(first: Masks, second: Masks) -> int:
    """In Python's integers, which cannot overflow."""
    return int(first.astype(object) @ second.astype(object))


def _count_heads_up(first: Masks, second: Masks, boards: _Boards, boards_a_deal: int) -> tuple[Tally, int]:
    """The tally of two players with these odds, and the number of deals."""
    cells = np.ix_(first > 0, second > 0)
    apart, mine, theirs = holdings_apart()[cells], first[first > 0], second[second > 0]
    total = _dot(mine, apart @ theirs) * boards_a_deal
    if boards_a_deal == BOARDS_A_MATCHUP:  # There is no board yet and no dead card, as in the stored table.
        wins, losses = (_dot(mine, table[cells] @ theirs) for table in (holding_wins(), holding_wins().T))
    else:
        used = np.flatnonzero(first + second)
        holdings = HOLDING_MASKS[used], HOLDINGS[used], second[used]
        counts = np.zeros((len(used), 2), np.int64)
        for part in boards:
            _play(*part, *holdings, counts)
        wins, losses = _dot(first[used], counts[:, 0]), total - _dot(first[used], counts[:, 1])
    ties = total - wins - losses
    return np.array([[losses, wins, ties], [wins, losses, ties]], float), int(apart.sum()) * boards_a_deal


# Work is counted in evaluations of a hand, not timed, so that all machines agree on what is exact.
_MOST_WORK = 600_000_000
_MOST_DEALS = 2_000_000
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
    boards = _boards(board, deck, symmetries, progress)
    if len(ranges) == 2:
        return _count_heads_up(odds[0], odds[1], boards, boards_a_deal)
    order = np.argsort([np.count_nonzero(each) for each in odds], kind="stable")
    *others, last_odds = (odds[player] for player in order)
    if (dealt := _every_deal(others)) is None:
        return None
    (deals, deal_odds), last = dealt, HOLDING_MASKS[last_odds > 0]
    work_a_deal = _WORK_A_PLAYER * len(ranges) + len(last) / _COMPARISONS_AN_EVALUATION
    work_a_board = len(last) + len(deals) * work_a_deal
    if comb(card_count(deck), to_come) / len(symmetries) * work_a_board > _MOST_WORK:
        return None
    tally = np.zeros((len(ranges), len(ranges) + 1))
    for part in boards:
        _count(*part, deals, deal_odds, last, last_odds[last_odds > 0], tally)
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
                holes[player] = filled(0, 2, dealt, random)
            dealt += holes[player]
        full_board = filled(board, 5, dealt, random)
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
