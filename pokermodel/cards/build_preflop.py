"""Builds the preflop tables by visiting each of the 134,459 boards that differ by more than suit names."""

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel.cards.cards import (
    CLASS_COUNT,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    Masks,
    distinct_sets,
    every_set,
    filled,
)
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.preflop import CLASS_EXAMPLES, holdings_apart, renamed_holdings
from pokermodel.cards.stored_tables import save_tables

_MEMBERS = np.eye(CLASS_COUNT)[HOLDING_CLASSES]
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
def _count_wins(boards: Masks, weights: Masks) -> NDArray[np.int32]:
    """For each two holdings, the weight of the boards on which the first beats the second."""
    wins = np.zeros((len(HOLDING_MASKS), len(HOLDING_MASKS)), np.int32)
    for index, board in enumerate(boards):
        values, weight = _holding_values(board), weights[index]
        for first in range(len(wins)):
            for second in range(len(wins)):
                wins[first, second] += weight * (0 < values[second] < values[first])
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
                hole = filled(0, 2, dealt, random)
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
    """The wins of one holding from each class against every holding, and their sums by class."""
    counted = _count_wins(*distinct_sets(every_set(5)))
    # Each board counted for all that differ only in suits, so spread its wins over those suits.
    renamings = renamed_holdings()
    apart = holdings_apart()
    wins = apart * sum(counted[np.ix_(renamed, renamed)] for renamed in renamings) // len(renamings)
    save_tables("matchups", {"wins": wins[CLASS_EXAMPLES].astype(np.int32)})
    pairs, class_wins = ((_MEMBERS.T @ table @ _MEMBERS).astype(np.int32) for table in (apart, wins))
    save_tables("heads_up", {"pairs": pairs, "wins": class_wins})


def regenerate_multiway() -> None:
    """Equity against 2 to 8 random hands, with its standard error over independent repeats."""
    boards, weights = distinct_sets(every_set(5))
    random = np.random.default_rng(0)
    repeats = []
    for _ in range(_REPEATS):
        won, played = _sample_pots(boards, weights, random)[:, 1:] @ _MEMBERS
        repeats.append(won / played)
    stderr = np.std(repeats, axis=0, ddof=1) / np.sqrt(_REPEATS)
    save_tables("multiway", {"equity": np.mean(repeats, axis=0), "stderr": stderr})
