"""Equity after the flop, as a mean over the cards to come, and the cached table that speeds it up.

A hand's equities against 1 to 8 opponents are packed into one whole number: 7 bits for each of 2 to 8,
and 14 bits for heads-up above those. Whole numbers add up alike in any order, so a table that is built
board by board holds exactly what `count_equities` gives for one hand.
"""

import math
import sys
import threading
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import cache_folder, compiled, grown
from pokermodel._compile.entry import compiling_is_off, sole_maker
from pokermodel._compile.stopping import heed_stop, run_stoppably
from pokermodel.base.errors import InputError
from pokermodel.cards.cards import (
    DECK_SIZE,
    HOLDINGS,
    RANKS,
    Masks,
    card_count,
    card_mask,
    every_set,
    suit_ranks,
)
from pokermodel.cards.evaluator import key_of
from pokermodel.cards.strength import strength_counts
from pokermodel.files.writing import replacing

MOST_OPPONENTS = 8
_UNSEEN = 45
RIVER_HOLDINGS = _UNSEEN * (_UNSEEN - 1) // 2
_OUTS_WEIGHT = 0.6  # Chosen by comparing with sampled showdowns.

_BITS = 7
_WHOLE, _HEADS_UP_WHOLE = (1 << _BITS) - 1, (1 << 2 * _BITS) - 1
_HEADS_UP_SHIFT = _BITS * (MOST_OPPONENTS - 1)
# Every other field, which leaves each of them room for a sum.
_EVEN_FIELDS = sum(_WHOLE << _BITS * field for field in range(0, MOST_OPPONENTS - 1, 2))
_ODD_FIELDS = sum(_WHOLE << _BITS * field for field in range(1, MOST_OPPONENTS - 1, 2))

Sums = tuple[int, int, int]  # Of the even fields, the odd fields and the heads-up field.


def river_equity(ahead: int, tied: int, opponents: int) -> float:
    """The mean share of the pot for a hand that beats and ties so many holdings. It is exact heads-up.

    Opponents draw from one deck, so they are not independent. The chance that none is better lies between
    the figure for independent hands, and the figure if the better holdings were all those with an out.
    """
    if opponents == 1 or ahead + tied == 0:
        return (ahead + tied / 2) / RIVER_HOLDINGS if opponents else 1.0
    blanks = (1 + math.sqrt(1 + 8 * (ahead + tied))) / 2  # So many cards make `ahead + tied` holdings.
    independent = no_outs = none_tied = splits = 1.0
    for opponent in range(opponents):
        independent *= (ahead + tied) / RIVER_HOLDINGS
        for dealt in range(2 * opponent, 2 * opponent + 2):
            no_outs *= max(blanks - dealt, 0.0) / (_UNSEEN - dealt)
        none_tied *= ahead / (ahead + tied)
        splits += none_tied
    return (independent + _OUTS_WEIGHT * (no_outs - independent)) * splits / (opponents + 1)


def pack_river(ahead: int, tied: int) -> int:
    """`river_equity` for every number of opponents."""
    packed = int(river_equity(ahead, tied, 1) * _HEADS_UP_WHOLE + 0.5)
    for opponents in range(MOST_OPPONENTS, 1, -1):
        packed = packed << _BITS | int(river_equity(ahead, tied, opponents) * _WHOLE + 0.5)
    return packed


def unpack(packed: int, opponents: int) -> float:
    """The equity against 1 to 8 opponents."""
    heads_up = (packed >> _HEADS_UP_SHIFT) / _HEADS_UP_WHOLE
    if opponents == 1:
        return heads_up
    return min(heads_up, (packed >> _BITS * (opponents - 2) & _WHOLE) / _WHOLE)


def add_packed(sums: Sums, packed: int) -> Sums:
    even, odd, heads_up = sums
    return (
        even + (packed & _EVEN_FIELDS),
        odd + (packed & _ODD_FIELDS),
        heads_up + (packed >> _HEADS_UP_SHIFT),
    )


def packed_mean(sums: Sums, count: int) -> int:
    even, odd, heads_up = sums
    packed = (heads_up + count // 2) // count
    for field in range(MOST_OPPONENTS - 2, -1, -1):
        total = (odd if field % 2 else even) >> _BITS * field & _HEADS_UP_WHOLE
        packed = packed << _BITS | (total + count // 2) // count
    return packed


@compiled
def count_equities(hole: int, board: int) -> int:
    """The packed equities of two cards on a flop or a turn."""
    on_flop, flop_sums = card_count(board) == 3, (0, 0, 0)
    for turn in range(DECK_SIZE):
        if on_flop and card_mask(turn) & (hole + board):
            continue
        four, sums = board + on_flop * card_mask(turn), (0, 0, 0)
        for river in range(DECK_SIZE):
            if not card_mask(river) & (hole + four):
                ahead, tied, _ = strength_counts(hole, four + card_mask(river))
                sums = add_packed(sums, pack_river(ahead, tied))
        packed = packed_mean(sums, _UNSEEN + 1)
        if not on_flop:
            return packed
        flop_sums = add_packed(flop_sums, packed)
    return packed_mean(flop_sums, _UNSEEN + 2)


# A suit is *live* if a flush in it is still possible. Equity depends on no other suit, so boards that differ
# only in those, or in the names of suits, share a row. In a row, a card counts by its rank and its suit's
# group: 0 for all dead suits, and 1, 2 or 3 for each live one.
#
# The table is one array: a hash table that has each board's key and the start of its row, and then the rows.
# A flop's or turn's row has packed equities. A river's has the holdings beaten and tied, three pairs a word.

_SLOTS = 131_071  # A prime, and over twice the number of rows.
_COUNT_BITS = 10
_RANK_COUNT = len(RANKS)
_RANKS_BITS = 34  # The part of the evaluator's key that tells which ranks five cards have.
_SIZE_SHIFT = _RANKS_BITS + 2 * _RANK_COUNT


def classify(board: int) -> tuple[int, int]:
    """A board's key, and its suits' groups in two bits each."""
    size = card_count(board)
    key, groups = size << _SIZE_SHIFT | key_of(board) & ((1 << _RANKS_BITS) - 1), 0
    for suit in range(4):
        own, group = _live_ranks(board, suit, size), 0
        for other in range(4):
            group += _live_ranks(board, other, size) * 4 + other >= own * 4 + suit
        group *= own > 0
        groups |= group << 2 * suit
        # A third live suit holds the one rank that is left.
        key |= (own * (group == 1) | own * (group == 2) << _RANK_COUNT) << _RANKS_BITS
    return key, groups


def _live_ranks(board: int, suit: int, size: int) -> int:
    ranks = suit_ranks(board, suit)
    return ranks * (card_count(ranks) >= size - 2)


def _slot(table: Any, key: int) -> int:
    """Where this key is, or would go. The start of its row comes next."""
    slot = key % _SLOTS
    while table[2 * slot] != key and table[2 * slot]:
        slot = (slot + 1) % _SLOTS
    return 2 * slot


def _row(table: Any, board: int) -> tuple[int, int]:
    """The start of a board's row, and its suits' groups."""
    key, groups = classify(board)
    return int(table[_slot(table, key) + 1]), groups


def place_in_row(first: int, second: int, groups: int) -> int:
    one = (groups >> 2 * (first & 3) & 3) * _RANK_COUNT + (first >> 2)
    other = (groups >> 2 * (second & 3) & 3) * _RANK_COUNT + (second >> 2)
    high = max(one, other)
    return (high * (high + 1) >> 1) + min(one, other)


def look_up(table: Any, first: int, second: int, board: int) -> int:
    """The packed equities of two cards on a flop or a turn."""
    start, groups = _row(table, board)
    return int(table[start + place_in_row(first, second, groups)])


def _river_counts(table: Any, start: int, place: int) -> tuple[int, int]:
    counts = int(table[start + place // 3]) >> place % 3 * 2 * _COUNT_BITS
    return counts % (1 << _COUNT_BITS), (counts >> _COUNT_BITS) % (1 << _COUNT_BITS)


def holding_counts(table: Any, first: int, second: int, board: int) -> tuple[int, int, int]:
    """`strength_counts`, which a table that is not empty has for the river."""
    if not len(table) or card_count(board) < 5:
        return strength_counts(card_mask(first) + card_mask(second), board)
    start, groups = _row(table, board)
    ahead, tied = _river_counts(table, start, place_in_row(first, second, groups))
    return ahead, tied, RIVER_HOLDINGS - ahead - tied


Table = NDArray[np.int64]
_BOARDS_AT_ONCE = 100  # Ctrl-C is heard between batches.


@compiled
def _add_rows(boards: Masks, slots: Table, end: int) -> int:
    """Give rows from `end` on to the boards that lack one, and set the others to 0. Returns the new end."""
    for index, board in enumerate(boards):
        key, groups = classify(board)
        slot = _slot(slots, key)
        if slots[slot]:
            boards[index] = 0
            continue
        slots[slot], slots[slot + 1] = key, end
        kinds = _RANK_COUNT * (1 + max(groups & 3, groups >> 2 & 3, groups >> 4 & 3, groups >> 6))
        end += kinds * (kinds + 1) // 2 // (3 if card_count(board) == 5 else 1) + 1
    return end


@compiled
def _fill_rows(boards: Masks, table: Table, by_counts: Table) -> None:
    """The rows of the next street are full. `by_counts` keeps what `pack_river` has given."""
    later = np.zeros((DECK_SIZE, 2), np.int64)  # The row that each next card leads to.
    for board in boards:
        size, (start, groups) = card_count(board), _row(table, board)
        for card in range(DECK_SIZE * (size < 5)):
            later[card] = _row(table, board | card_mask(card))
        done = np.zeros(len(HOLDINGS) + DECK_SIZE, np.bool_)
        for first, second in HOLDINGS:
            hole, place = card_mask(first) + card_mask(second), place_in_row(first, second, groups)
            if hole & board or done[place]:
                continue
            done[place], sums = True, (0, 0, 0)
            if size == 5:
                ahead, tied, _ = strength_counts(hole, board)
                table[start + place // 3] |= (tied << _COUNT_BITS | ahead) << place % 3 * 2 * _COUNT_BITS
                by_counts[tied, ahead] = by_counts[tied, ahead] or pack_river(ahead, tied)
                continue
            for card in range(DECK_SIZE):
                if not card_mask(card) & (hole + board):
                    row, entry = later[card, 0], place_in_row(first, second, later[card, 1])
                    ahead, tied = _river_counts(table, row, entry)
                    sums = add_packed(sums, by_counts[tied, ahead] if size == 4 else table[row + entry])
            table[start + place] = packed_mean(sums, DECK_SIZE - 2 - size)


def build_table(flops: Masks | None = None, progress: Callable[[float], None] = lambda share: None) -> Table:
    """The table for every board, or for these flops and the boards that follow them."""
    boards, cards = every_set(3) if flops is None else flops.copy(), every_set(1)
    slots, end, found = np.zeros(2 * _SLOTS, np.int64), 2 * _SLOTS, []
    for _ in range(3):
        end = _add_rows(boards, slots, end)
        found.append(boards := boards[boards > 0])
        boards = (boards[:, None] + cards)[(boards[:, None] & cards) == 0]
    table, rivers_first = grown(slots, end), np.concatenate(found[::-1])
    by_counts = np.zeros((1 << _COUNT_BITS,) * 2, np.int64)
    for done in range(0, len(rivers_first), _BOARDS_AT_ONCE):
        heed_stop()
        _fill_rows(rivers_first[done : done + _BOARDS_AT_ONCE], table, by_counts)
        progress(min(1.0, (done + _BOARDS_AT_ONCE) / len(rivers_first)))
    return table


VERSION = 2  # Raise it when the table's content changes. A test holds the checksum that goes with it.
COUNTS_WORTH_A_TABLE = 1000  # So many flops and turns take about a third of a second without it.
_LOOK_AGAIN_SECONDS = 0.2


class TableStore:
    """A process's one table, which lives as long as the process, since compiled code holds its address."""

    def __init__(self) -> None:
        self._table: Table | None = None
        self.made: float | None = None  # The share of the table that is done, while it is being made.
        self._lock, self._looked, self._counted = threading.Lock(), False, 0

    def get(self, counted: int = 0) -> Table | None:
        """The table, if it is stored or has become worth making. `counted` more hands have lacked it."""
        while not self._lock.acquire(timeout=_LOOK_AGAIN_SECONDS):  # Ctrl-C is heard between tries.
            pass
        try:
            self._counted += counted
            wanted = self._counted >= COUNTS_WORTH_A_TABLE and not compiling_is_off()
            if self._table is None and (wanted or not self._looked):
                self._table, self._looked = _load(table_path()), True
            if self._table is None and wanted:
                self.made = 0.0
                with sole_maker(path := table_path()):
                    self._table = _load(path)  # Another process may have just made it.
                    if self._table is None:
                        self._table = run_stoppably(str, _make, path, partial(setattr, self, "made"))
            return self._table
        finally:
            self.made = None
            self._lock.release()


def table_path() -> Path:
    return cache_folder() / f"equity-{VERSION}.bin"


def checksum(table: Table) -> int:
    return zlib.crc32(table.data)


def _load(path: Path) -> Table | None:
    """The file is the table and then its checksum. Processes that map it share its memory."""
    try:
        stored = np.asarray(np.memmap(path, np.int64, "r"))
    except (OSError, ValueError):
        return None
    whole = len(stored) > 2 * _SLOTS and checksum(stored[:-1]) == stored[-1]
    return stored[:-1] if whole else None


def _make(path: Path, progress: Callable[[float], None]) -> Table:
    print("Making the table of equities after the flop. It takes about ten seconds, once.", file=sys.stderr)
    table = build_table(progress=progress)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(table.data)
            file.write(np.int64(checksum(table)).tobytes())
    except (OSError, InputError):
        print(f"It cannot be kept in {path.parent}. Set POKERMODEL_CACHE to another folder.", file=sys.stderr)
    return table


STORE = TableStore()
