"""A hash table, in compiled code, from a set of evolving values to the strategy as prepared for them."""

import numpy as np

from pokermodel._compile import Hook, Span, Struct, part
from pokermodel.base.rng import subkey


class PreparedRecords(Struct):
    """Values and records are both seen as whole 64-bit words. An entry is the values and then the record."""

    compiled_prepare: Hook  # The strategy's own `prepare`, if it compiles.
    python_prepare: Hook
    trials: int  # How many more results of the compiled `prepare` Python is to check.
    preparing: bool  # Whether the compiled `prepare` is at work, and if so for which agent.
    agent: int
    unprepared: Span[int]
    value_bits: Span[int]
    entries: Span[int]
    used: int  # Words of `entries`.
    slots: Span[int]  # Where a record starts in `entries`, or 0. Their number is a power of two.


def make_room(kept: PreparedRecords, count: int, entry_words: int) -> None:
    """Forget all records, and make room for this many."""
    kept.entries, kept.used = np.zeros(count * entry_words, np.int64), 0
    kept.slots = np.zeros(1 << (2 * count).bit_length(), np.int64)


def recall(kept: PreparedRecords, values: Span[int], record: Span[int]) -> bool:
    """Fill the record with what is kept for these values, if anything is."""
    start = kept.slots[_slot(kept, values)]
    if start:
        copy_words(record, part(kept.entries, start, len(record)))
    return start != 0


def keep(kept: PreparedRecords, values: Span[int], record: Span[int]) -> None:
    """A full table starts afresh. Most of its values have died out by then, and the rest come back."""
    if kept.used == len(kept.entries):
        kept.used = 0
        for slot in range(len(kept.slots)):
            kept.slots[slot] = 0
    start = kept.used + len(values)
    copy_words(part(kept.entries, kept.used, len(values)), values)
    copy_words(part(kept.entries, start, len(record)), record)
    kept.slots[_slot(kept, values)], kept.used = start, start + len(record)


def copy_words(target: Span[int], source: Span[int]) -> None:
    for word in range(len(source)):
        target[word] = source[word]


def _slot(kept: PreparedRecords, values: Span[int]) -> int:
    """The slot that holds these values, or else the empty one where they belong."""
    key, last = 0, len(kept.slots) - 1
    for value in values:
        key = subkey(key ^ value, 0)
    slot = key & last
    while kept.slots[slot] and not _holds(kept, kept.slots[slot] - len(values), values):
        slot = (slot + 1) & last
    return slot


def _holds(kept: PreparedRecords, start: int, values: Span[int]) -> bool:
    same = True
    for word in range(len(values)):
        same &= kept.entries[start + word] == values[word]
    return same
