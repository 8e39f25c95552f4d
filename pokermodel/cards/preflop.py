"""Equity before the flop: the share of the pot that a hand wins on average, if all stay to the showdown."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.cards import (
    CLASS_COUNT,
    CLASS_NAMES,
    HOLDING_CLASSES,
    HOLDING_MASKS,
    SUIT_ORDERS,
    hand_class,
    rename_suits,
)
from pokermodel.cards.stored_tables import load_tables

BOARDS_A_MATCHUP = comb(48, 5)
CLASS_EXAMPLES = np.unique(HOLDING_CLASSES, return_index=True)[1]


def renamed_holdings() -> list[NDArray[np.intp]]:
    """For each renaming of the suits, the holding that each holding becomes."""
    order = np.argsort(HOLDING_MASKS)
    renamed = (rename_suits(HOLDING_MASKS, suits) for suits in SUIT_ORDERS)
    return [order[np.searchsorted(HOLDING_MASKS, masks, sorter=order)] for masks in renamed]


@cache
def holdings_apart() -> NDArray[np.bool_]:
    """Whether two holdings can both be dealt."""
    return (HOLDING_MASKS[:, None] & HOLDING_MASKS) == 0


@cache
def holding_wins() -> NDArray[np.int32]:
    """The boards on which the row beats the column. One row of each class is stored, and gives the rest."""
    stored = load_tables("matchups")["wins"]
    wins = np.zeros((len(HOLDING_MASKS), len(HOLDING_MASKS)), np.int32)
    for renamed in renamed_holdings():
        wins[np.ix_(renamed[CLASS_EXAMPLES], renamed)] = stored
    return wins


def holding_equity() -> NDArray[np.float64]:
    """The row's equity against the column."""
    return 0.5 + (holding_wins() - holding_wins().T) / (2 * BOARDS_A_MATCHUP)


_HEADS_UP, _MULTIWAY = load_tables("heads_up"), load_tables("multiway")

# By [class, opposing class], all exact: the ways to deal both hands, and the first one's equity.
MATCHUP_PAIRS = _HEADS_UP["pairs"].astype(np.int64)
_LEAD = _HEADS_UP["wins"].astype(np.int64) - _HEADS_UP["wins"].T
MATCHUP_EQUITY = 0.5 + _LEAD / (2 * BOARDS_A_MATCHUP * MATCHUP_PAIRS)

# By [players, class], against random hands. A player left alone takes the pot; heads-up is exact.
_AGAINST_ONE = 0.5 + _LEAD.sum(axis=1) / (2 * BOARDS_A_MATCHUP * MATCHUP_PAIRS.sum(axis=1))
CLASS_EQUITY = np.vstack([np.ones((2, CLASS_COUNT)), _AGAINST_ONE, _MULTIWAY["equity"]])
CLASS_STDERR = np.vstack([np.zeros((3, CLASS_COUNT)), _MULTIWAY["stderr"]])

# The classes from best to worst heads-up, and each class's place in that order, from 1.
RANKED_CLASSES = np.argsort(-_AGAINST_ONE)
CLASS_RANKS = np.argsort(RANKED_CLASSES) + 1


def preflop_equity(first: int, second: int, players: int) -> float:
    """The equity of two cards among 2 to 9 players, of whom the others hold random cards."""
    return float(CLASS_EQUITY[players, hand_class(first, second)])


def hand_rank(first: int, second: int) -> int:
    """The place of two cards by heads-up equity, from 1 (AA) to 169 (32o)."""
    return int(CLASS_RANKS[hand_class(first, second)])


def equity_of_rank(rank: int, players: int) -> float:
    """The equity of the hand in that place."""
    return float(CLASS_EQUITY[players, RANKED_CLASSES[rank - 1]])


def rank_name(rank: int) -> str:
    """The class in that place.

    >>> rank_name(1), rank_name(169)
    ('AA', '32o')
    """
    return CLASS_NAMES[RANKED_CLASSES[rank - 1]]
