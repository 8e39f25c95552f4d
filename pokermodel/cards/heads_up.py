"""Counting every showdown between two ranges.

A range comes as its odds: a whole number for each of the 1,326 holdings. So the counts have no rounding.
"""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.boards import Masks, SuitOrder, distinct_sets, every_set
from pokermodel.cards.cards import DECK_SIZE, HOLDING_MASKS, HOLDINGS, card_count
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.matchups import holding_wins, holdings_apart

Tally = NDArray[np.float64]
Progress = Callable[[int, int], object]

_WORD_BITS, _WORDS = 32, 234  # A bit for each value of a hand.
_BOARDS_A_CALL = 10_000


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


def count_heads_up(
    odds: Sequence[Masks],
    board: int,
    dead: int,
    deck: int,
    symmetries: tuple[SuitOrder, ...],
    progress: Progress,
) -> tuple[Tally, int]:
    """The tally, and the number of ways to deal both hands. The rest of the board comes from `deck`."""
    first, second = odds
    to_come = 5 - card_count(board)
    cells = np.ix_(first > 0, second > 0)
    apart, mine, theirs = holdings_apart()[cells], first[first > 0], second[second > 0]
    total = _dot(mine, apart @ theirs) * comb(DECK_SIZE - card_count(board + dead) - 4, to_come)
    if not board + dead:
        wins, losses = (_dot(mine, table[cells] @ theirs) for table in (holding_wins(), holding_wins().T))
    else:
        runouts, repeats = distinct_sets(every_set(to_come, deck), symmetries)
        used = np.flatnonzero(first + second)
        holdings = HOLDING_MASKS[used], HOLDINGS[used], second[used]
        counts = np.zeros((len(used), 2), np.int64)
        for start in range(0, len(runouts), _BOARDS_A_CALL):
            progress(start, len(runouts))
            some = slice(start, start + _BOARDS_A_CALL)
            _play(runouts[some] + board, repeats[some], *holdings, counts)
        wins, losses = _dot(first[used], counts[:, 0]), total - _dot(first[used], counts[:, 1])
    ties = total - wins - losses
    return np.array([[losses, wins, ties], [wins, losses, ties]], float), int(apart.sum())
