"""The source's rules for bluffing and sandbagging. Its tables go by street.

Our readings: the chance to bluff is drawn at every decision; the "most probable" type is among all hands on a
board of that texture; an opponent's bet counts as a raise; and, as in the source's program, a sandbagger
stops if P(win) falls.

The style node weighs the chips that a fold, a call and a raise are expected to win by the end of the street,
against one opponent, type by type. Any other opponents are taken to match every bet.
"""

from enum import IntEnum

from pokermodel._compile import Array, Struct, array
from pokermodel.game.actions import Kind
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.bayesian.network import (
    AFTER_CALL,
    AFTER_RAISE,
    CALLS,
    FOLDS,
    RAISES,
    TYPES,
    dot,
)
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


class Outlook(Struct):
    """The inputs from which the style node values a decision."""

    pot: int
    call: int
    step: int  # What a raise adds to the bet.
    players: int
    raises_left: int  # On this street, by anyone.
    rival_to_act: bool  # Whether the opponent still has a turn if we check or call.
    later: float  # The chips that a player who stays is expected to put in on later streets.
    past_others: float  # Our share of the showdowns against the other opponents.
    # By the opponent's current type:
    belief: Array[float] = array(TYPES)
    share: Array[float] = array(TYPES)  # Our share of the showdowns against it.
    answers: Array[Array[Array[float]]] = array(3, 3, TYPES)  # Its action table for this street.
    branch: Array[float] = array(TYPES)  # The chance that it holds this type and play gets this far.
    leaf: Array[float] = array(TYPES)


def value_of_raising(outlook: Outlook) -> float:
    return _raising(outlook, outlook.belief, 1)


def value_of_calling(outlook: Outlook) -> float:
    """A check or call, followed by our best answer to any bet. That is where sandbagging pays."""
    if not outlook.rival_to_act:
        return _seeing_it_through(outlook, outlook.belief, 0)
    value = _unless_raised(outlook, outlook.belief, AFTER_CALL, 0)
    for kind in range(TYPES):
        outlook.branch[kind] = outlook.belief[kind] * outlook.answers[AFTER_CALL][RAISES][kind]
    if_bet = _fold_or_call(outlook, outlook.branch, 1)
    if outlook.raises_left > 1:
        if_bet = max(if_bet, _raising(outlook, outlook.branch, 2))
    return value + if_bet


def _raising(outlook: Outlook, chances: Array[float], raises: int) -> float:
    """What it is worth to make the street's next raise, or the one after, against these types."""
    value = _unless_raised(outlook, chances, AFTER_RAISE, raises)
    for kind in range(TYPES):
        outlook.leaf[kind] = chances[kind] * outlook.answers[AFTER_RAISE][RAISES][kind]
    if raises >= outlook.raises_left:  # Those who would raise again can only call.
        return value + _seeing_it_through(outlook, outlook.leaf, raises)
    return value + _fold_or_call(outlook, outlook.leaf, raises + 1)


def _unless_raised(outlook: Outlook, chances: Array[float], cue: int, raises: int) -> float:
    """The part of an action's worth that comes from the opponent folding, checking or calling."""
    pot = _pot(outlook, raises) - min(raises, 1) * outlook.step
    cost = outlook.call + raises * outlook.step
    if_folded = dot(chances, outlook.answers[cue][FOLDS]) * (outlook.past_others * pot - cost)
    for kind in range(TYPES):
        outlook.leaf[kind] = chances[kind] * outlook.answers[cue][CALLS][kind]
    return if_folded + _seeing_it_through(outlook, outlook.leaf, raises)


def _fold_or_call(outlook: Outlook, chances: Array[float], raises: int) -> float:
    folding = -_total(chances) * (outlook.call + (raises - 1) * outlook.step)
    return max(folding, _seeing_it_through(outlook, chances, raises))


def _seeing_it_through(outlook: Outlook, chances: Array[float], raises: int) -> float:
    """What it is worth to end the street after this many more raises, against these types."""
    pot = _pot(outlook, raises) + outlook.players * outlook.later
    cost = outlook.call + raises * outlook.step + outlook.later
    return dot(chances, outlook.share) * outlook.past_others * pot - _total(chances) * cost


def _pot(outlook: Outlook, raises: int) -> int:
    return outlook.pot + outlook.call + outlook.players * raises * outlook.step


def _total(chances: Array[float]) -> float:
    total = 0.0
    for chance in chances:
        total += chance
    return total
