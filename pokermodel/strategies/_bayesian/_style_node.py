"""The style node's utilities: the chips that a fold, a call and a raise are expected to win from now on.

It looks to the end of the street against one opponent, type by type, with that opponent's action table. Any
other opponents are taken to match every bet.
"""

from pokermodel._compile import Array, Struct, array
from pokermodel.strategies._bayesian._hand_types import TYPES
from pokermodel.strategies._bayesian._network import dot
from pokermodel.strategies._bayesian._tables import CALLS, FOLDS, RAISES


class Outlook(Struct):
    """A decision, as the style node sees it."""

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
    bets: Array[float] = array(TYPES)  # The chance that it bets if we check or call.
    answers: Array[Array[float]] = array(3, TYPES)  # The chance of each action if we raise.
    branch: Array[float] = array(TYPES)  # The chance that it holds this type and play gets this far.
    leaf: Array[float] = array(TYPES)


def value_of_raising(outlook: Outlook) -> float:
    for kind in range(TYPES):
        outlook.branch[kind] = outlook.belief[kind]
    return _raising(outlook, 1)


def value_of_calling(outlook: Outlook) -> float:
    """A check or call, followed by our best answer to any bet. That is where sandbagging pays."""
    may_bet = 1.0 if outlook.rival_to_act and outlook.raises_left > 0 else 0.0
    for kind in range(TYPES):
        outlook.branch[kind] = outlook.belief[kind] * outlook.bets[kind] * may_bet
        outlook.leaf[kind] = outlook.belief[kind] - outlook.branch[kind]
    if_bet = _fold_or_call(outlook, outlook.branch, 1)
    if_checked = _seeing_it_through(outlook, outlook.leaf, 0)
    if outlook.raises_left > 1:
        if_bet = max(if_bet, _raising(outlook, 2))
    return if_checked + if_bet


def _raising(outlook: Outlook, raises: int) -> float:
    """What the branch is worth if we make the street's next raise, or the one after."""
    cost = outlook.call + raises * outlook.step
    left_behind = _pot(outlook, raises) - outlook.step
    value = dot(outlook.branch, outlook.answers[FOLDS]) * (outlook.past_others * left_behind - cost)
    capped = 1.0 if raises >= outlook.raises_left else 0.0
    for kind in range(TYPES):
        calls = outlook.answers[CALLS][kind] + capped * outlook.answers[RAISES][kind]
        outlook.leaf[kind] = outlook.branch[kind] * calls
    value += _seeing_it_through(outlook, outlook.leaf, raises)
    for kind in range(TYPES):
        outlook.leaf[kind] = outlook.branch[kind] * outlook.answers[RAISES][kind] * (1 - capped)
    return value + _fold_or_call(outlook, outlook.leaf, raises + 1)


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
