"""The push-fold equilibrium at any stakes, from the grid of `build_push_fold.py`."""

from pokermodel.cards.stored_tables import load_tables
from pokermodel.solving.build_push_fold import BLIND_STEPS, CERTAIN, DEEP_STEPS, EVEN_STEPS, EVEN_UP_TO

_CHANCES = load_tables("push_fold")["chances"]  # [small blind, stack, calling, class]


def _between_stacks(blind: int, place: float, calling: int, hand_class: int) -> float:
    below = min(int(place), EVEN_STEPS + DEEP_STEPS - 1)
    lower = int(_CHANCES[blind, below, calling, hand_class])
    return lower + (place - below) * (int(_CHANCES[blind, below + 1, calling, hand_class]) - lower)


def all_in_chance(hand_class: int, calling: bool, stack: float, folded: float) -> float:
    """The chance of pushing, or of calling, mixed from the nearest equilibria.

    `stack` and `folded`, which the small blind loses by folding, are in units of the big blind and its ante.
    """
    if stack <= EVEN_UP_TO:
        place = 2 * max(stack - 1, 0.0)
    else:
        place = EVEN_STEPS + DEEP_STEPS * (1 - EVEN_UP_TO / stack)
    blind = min(folded, 1.0) * BLIND_STEPS
    below = min(int(blind), BLIND_STEPS - 1)
    lower = _between_stacks(below, place, int(calling), hand_class)
    upper = _between_stacks(below + 1, place, int(calling), hand_class)
    return (lower + (blind - below) * (upper - lower)) / CERTAIN
