"""The source's rules for bluffing and sandbagging. Its tables go by street."""

from enum import IntEnum

from pokermodel._compile import Array
from pokermodel.game.actions import Kind
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.bayesian.hand_types import TYPES
from pokermodel.strategies.bots.bayesian.tables import CALLS, RAISES
from pokermodel.strategies.view import View

CLASSIC_CHANCES = (0.0, 0.03, 0.07, 0.15)
REVISED_CHANCES = (0.0, 0.18, 0.24, 0.30)
REVISED_ONLY_BELOW = (0.0, 0.3, 0.4, 0.5)
MOST_RESISTANCE = 3
GIVING_UP_CHANCE = 0.25
SANDBAG_ABOVE = 0.65


class Bluffing(IntEnum):
    CLASSIC = 0
    REVISED = 1
    OFF = 2


class Style(IntEnum):
    NORMAL = 0
    BLUFF = 1
    SANDBAG = 2
    THIN_VALUE = 3  # The style node's bluff with a hand that is in fact the favourite.


def chance_to_start_bluff(bluffing: int, street: int, win: float) -> float:
    if bluffing == Bluffing.CLASSIC:
        return CLASSIC_CHANCES[street]
    if bluffing == Bluffing.REVISED and win < REVISED_ONLY_BELOW[street]:
        return REVISED_CHANCES[street]
    return 0.0


def chance_to_give_up(bluffing: int, view: View, start: int) -> float:
    """For a bluff that began with this move of the hand."""
    if bluffing != Bluffing.REVISED or view.street != Street.RIVER:
        return 0.0
    resistance = 0
    for index in range(start, len(view.moves)):
        move = view.moves[index]
        if move.seat != view.seat and move.kind >= Kind.CALL:
            resistance += 1
    return GIVING_UP_CHANCE if resistance > MOST_RESISTANCE else 0.0


def type_to_represent(held: int, likely: Array[float]) -> int:
    """The most probable type above the one held, or that one if nothing is above it."""
    best, most = held, 0.0
    for kind in range(held + 1, TYPES):
        if likely[kind] > most:
            best, most = kind, likely[kind]
    return best


def sandbagged(view: View, normal: int) -> int:
    """What a sandbagger does in place of its normal action."""
    if view.street == Street.PREFLOP:
        return min(normal, CALLS)
    checked_to = view.call == 0 and len(view.moves) > 0 and view.moves[-1].street == view.street
    if view.street == Street.RIVER or (view.street == Street.TURN and checked_to):
        return RAISES
    return CALLS
