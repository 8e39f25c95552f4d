"""Builds the preflop tables by visiting each of the 134,459 boards that differ by more than suit names."""

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards._boards import Masks, distinct_sets, draw_card, every_set
from pokermodel.cards._cards import (
    CLASS_COUNT,
    DECK_SIZE,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    HOLDINGS,
)
from pokermodel.cards._data import save_tables
from pokermodel.cards._evaluator import evaluate

_MOST_OPPONENTS = 8
_REPEATS = 32
_DEALS_A_BOARD = 3


def _holding_values(board: int) -> NDArray[np.int64]:
    """The value of every holding on a board, or 0 where it needs one of the board's cards."""
    values = np.zeros(len(HOLDING_MASKS), np.int64)
    for holding, mask in enumerate(HOLDING_MASKS):
        if not mask & board:
            values[holding] = evaluate(board + mask)
    return values


@compiled
def count_wins(boards: Masks, weights: Masks) -> NDArray[np.int64]:
    """For each two classes, the deals on these boards in which the first beats the second.

    A holding beats all weaker holdings, less those that share one of its cards.
    """
    wins = np.zeros((CLASS_COUNT, CLASS_COUNT), np.int64)
    for index, board in enumerate(boards):
        values = _holding_values(board)
        order = np.argsort(values)
        weaker = np.zeros(CLASS_COUNT, np.int32)
        weaker_with = np.zeros((DECK_SIZE, CLASS_COUNT), np.int32)
        passed = start = np.count_nonzero(values == 0)
        for holding in order[start:]:
            while values[order[passed]] < values[holding]:
                beaten = order[passed]
                weaker[HOLDING_CLASSES[beaten]] += weights[index]
                for card in HOLDINGS[beaten]:
                    weaker_with[card, HOLDING_CLASSES[beaten]] += weights[index]
                passed += 1
            row = wins[HOLDING_CLASSES[holding]]
            with_first, with_second = weaker_with[HOLDINGS[holding, 0]], weaker_with[HOLDINGS[holding, 1]]
            for other in range(CLASS_COUNT):
                row[other] += weaker[other] - with_first[other] - with_second[other]
    return wins


@compiled
def _sample_pots(boards: Masks, weights: Masks, random: np.random.Generator) -> NDArray[np.float64]:
    """Pots won and pots played, by number of opponents and holding.

    Each deal of opponents serves every holding that is still in the deck.
    """
    pots = np.zeros((2, _MOST_OPPONENTS, len(HOLDING_MASKS)))
    for index, board in enumerate(boards):
        values, weight = _holding_values(board), float(weights[index])
        for _ in range(_DEALS_A_BOARD):
            dealt, best, sharing = board, 0, 0
            for opponent in range(_MOST_OPPONENTS):
                hole = draw_card(dealt, random)
                hole += draw_card(dealt + hole, random)
                dealt += hole
                value = evaluate(board + hole)
                sharing = 1 if value > best else sharing + (value == best)
                best = max(best, value)
                split = 1 / (sharing + 1)
                won, played = pots[0, opponent], pots[1, opponent]
                for holding in range(len(values)):
                    stake = weight * ((HOLDING_MASKS[holding] & dealt) == 0)
                    won[holding] += stake * ((values[holding] > best) + split * (values[holding] == best))
                    played[holding] += stake
    return pots


def regenerate_heads_up() -> None:
    members = np.eye(CLASS_COUNT)[HOLDING_CLASSES]
    apart = (HOLDING_MASKS[:, None] & HOLDING_MASKS) == 0
    pairs = (members.T @ apart @ members).astype(np.int32)
    wins = count_wins(*distinct_sets(every_set(5))).astype(np.int32)
    save_tables("heads_up", {"pairs": pairs, "wins": wins})


def regenerate_multiway() -> None:
    """Equity against 2 to 8 random hands, with its standard error over independent repeats."""
    boards, weights = distinct_sets(every_set(5))
    members = np.eye(CLASS_COUNT)[HOLDING_CLASSES]
    random = np.random.default_rng(0)
    repeats = []
    for _ in range(_REPEATS):
        won, played = _sample_pots(boards, weights, random)[:, 1:] @ members
        repeats.append(won / played)
    stderr = np.std(repeats, axis=0, ddof=1) / np.sqrt(_REPEATS)
    save_tables("multiway", {"equity": np.mean(repeats, axis=0), "stderr": stderr})
