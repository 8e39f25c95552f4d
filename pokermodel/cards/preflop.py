"""Equity before the flop: the share of the pot that a hand wins on average, if all stay to the showdown."""

import numpy as np

from pokermodel.cards.cards import CLASS_COUNT, CLASS_NAMES, hand_class
from pokermodel.cards.matchups import BOARDS_A_MATCHUP
from pokermodel.cards.stored_tables import load_tables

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
