"""What a strategy answers: fold, call, or raise to an amount."""

from enum import IntEnum
from typing import TypeAlias

# An action is one integer, so that compiled code can return it. A raise is its amount.
Action: TypeAlias = int

FOLD: Action = -1
CALL: Action = 0  # A check, where calling is free.
_ALL_CHIPS = 2**62


def raise_to(chips: float) -> Action:
    """Bet or raise, so that one's chips on this street come to this many.

    An amount that is not allowed becomes the nearest legal raise, or a call where there is none.
    """
    if chips >= _ALL_CHIPS:
        return _ALL_CHIPS
    if chips >= 1:
        return int(chips)
    if chips < 1:
        return 1
    raise ValueError("raise_to was given NaN, which is not a number of chips")


class Kind(IntEnum):
    """What a player did. A bet counts as a raise."""

    NONE = 0
    FOLD = 1
    CHECK = 2
    CALL = 3
    RAISE = 4
