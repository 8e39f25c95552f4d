"""What is kept of a tournament: its terms, and how each match went for each side."""

import hashlib
from typing import Any

from pydantic import BaseModel

# Faults that cost time or a new process, so that an entry is allowed few of them.
COSTLY = ("time", "memory", "crash")


class Terms(BaseModel, frozen=True):
    """All that decides a match, besides its two players."""

    seed: int
    hands: int
    time_limit: float
    settings: dict[str, Any]

    def key(self, *purpose: str) -> int:
        """A hash, since `subkey` can be undone: an entry's key must not lead back to the seed."""
        digest = hashlib.sha256(ascii((self.seed, *purpose)).encode()).digest()
        return int.from_bytes(digest[:8]) >> 1


class Fault(BaseModel):
    """Faults of one kind at one line, with the message and the hand of the first."""

    kind: str
    message: str
    line: int = 0  # 0 where it is not known.
    code: str = ""
    hand: str = ""
    count: int = 1


class Side(BaseModel):
    """One player's part in a match."""

    name: str
    bb_per_hand: float | None = None  # None where the match was cut short.
    stderr: float | None = None
    classes: dict[str, tuple[int, int]] = {}  # The hands held, and the chips won with them.
    corrected: int = 0
    first_corrected: str = ""
    faults: list[Fault] = []
    printed: str = ""
    withdrawn: str = ""  # Why, if it was.


class Pairing(BaseModel):
    sides: tuple[Side, Side]


class Exploitability(BaseModel):
    """What a best reply wins from an entry, or why that could not be had."""

    value: float | None = None
    exact: bool = False
    reason: str = ""  # Beside a value, it says that the entry learns.


def add_fault(faults: list[Fault], new: Fault) -> None:
    for known in faults:
        if (known.kind, known.line) == (new.kind, new.line):
            known.count += new.count
            return
    faults.append(new.model_copy())


def count_faults(faults: list[Fault], *, costly: bool = False) -> int:
    return sum(fault.count for fault in faults if not costly or fault.kind in COSTLY)
