"""Every holding against every other before the flop, exactly: tables of 1,326 × 1,326."""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.boards import SUIT_ORDERS, rename_suits
from pokermodel.cards.cards import HOLDING_CLASSES, HOLDING_MASKS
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
