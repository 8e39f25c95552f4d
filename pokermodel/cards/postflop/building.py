"""Builds the table backwards: rivers by counting, turns as means of rivers, and flops as means of turns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import compiled
from pokermodel._compile.stopping import heed_stop
from pokermodel.cards.boards import Masks, distinct_sets, every_set
from pokermodel.cards.cards import DECK_SIZE, card_count, card_mask
from pokermodel.cards.postflop.counting import RIVER_HOLDINGS, add_packed, pack_river, packed_mean
from pokermodel.cards.postflop.table import classify, place_in_row, row_length, row_start
from pokermodel.cards.strength import strength_counts

Table = NDArray[np.int64]
_BOARDS_AT_ONCE = 500  # Ctrl-C is heard between batches.
_UNFILLED = -1


@compiled
def _describe(boards: Masks, keys: Table, lengths: Table) -> None:
    for index in range(len(boards)):
        keys[index], groups = classify(boards[index])
        lengths[index] = row_length(groups)


@compiled
def _fill_rivers(boards: Masks, table: Table, by_counts: Table) -> None:
    for board in boards:
        key, groups = classify(board)
        start = row_start(table, key)
        for first in range(DECK_SIZE):
            for second in range(first):
                hole = card_mask(first) + card_mask(second)
                place = start + place_in_row(first, second, groups)
                if not hole & board and table[place] == _UNFILLED:
                    ahead, tied, _ = strength_counts(hole, board)
                    if by_counts[tied, ahead] == _UNFILLED:
                        by_counts[tied, ahead] = pack_river(ahead, tied)
                    table[place] = by_counts[tied, ahead]


@compiled
def _fill_means(boards: Masks, table: Table, later: Table, rows: Table) -> None:
    """`later` holds the next street. `rows` is room for the start and groups that each next card leads to.

    Its loop over holdings is that of `_fill_rivers`. Sharing it through a generator makes the build slower.
    """
    for board in boards:
        for card in range(DECK_SIZE):
            if not card_mask(card) & board:
                key, rows[card, 1] = classify(board + card_mask(card))
                rows[card, 0] = row_start(later, key)
        key, groups = classify(board)
        start = row_start(table, key)
        for first in range(DECK_SIZE):
            for second in range(first):
                hole = card_mask(first) + card_mask(second)
                place = start + place_in_row(first, second, groups)
                if hole & board or table[place] != _UNFILLED:
                    continue
                sums = (0, 0, 0)
                for card in range(DECK_SIZE):
                    if not card_mask(card) & (hole + board):
                        sums = add_packed(
                            sums, later[rows[card, 0] + place_in_row(first, second, rows[card, 1])]
                        )
                table[place] = packed_mean(sums, DECK_SIZE - card_count(hole + board))


def _empty_table(boards: Masks) -> tuple[Masks, Table]:
    """One board for each row that these boards need, flops first, and a table with those rows."""
    keys, lengths = np.zeros((2, len(boards)), np.int64)
    _describe(boards, keys, lengths)
    keys, chosen = np.unique(keys, return_index=True)
    starts = np.cumsum([1 + 2 * len(keys), *lengths[chosen]])
    table = np.full(starts[-1], _UNFILLED, np.int64)
    table[: starts[0]] = [len(keys), *keys, *starts[:-1]]
    return boards[chosen], table


def _fill(fill: Callable[..., None], boards: Masks, *arguments: Any) -> None:
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        heed_stop()
        fill(boards[start : start + _BOARDS_AT_ONCE], *arguments)


def _with_next_card(boards: Masks) -> Masks:
    cards = every_set(1)
    return (boards[:, None] + cards)[(boards[:, None] & cards) == 0]


def build_table(flops: Masks | None = None) -> Table:
    """The table for every flop and turn, or for these flops and their turns."""
    flops = distinct_sets(every_set(3))[0] if flops is None else flops
    boards, table = _empty_table(np.concatenate([flops, _with_next_card(flops)]))
    sizes = np.array([card_count(board) for board in boards.tolist()])
    rivers, river_table = _empty_table(_with_next_card(boards[sizes == 4]))
    _fill(_fill_rivers, rivers, river_table, np.full((RIVER_HOLDINGS + 1,) * 2, _UNFILLED, np.int64))
    rows = np.zeros((DECK_SIZE, 2), np.int64)
    _fill(_fill_means, boards[sizes == 4], table, river_table, rows)
    _fill(_fill_means, boards[sizes == 3], table, table, rows)
    return table
