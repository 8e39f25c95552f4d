"""Explaining the Bayesian player's decisions: the numbers that it keeps, and the sentences made from them."""

from pokermodel._compile import Struct
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.strategies.bots.bayesian.hand_types import TYPE_NAMES
from pokermodel.strategies.bots.bayesian.network import Network, Outcome
from pokermodel.strategies.bots.bayesian.styles import SANDBAG_ABOVE, Style
from pokermodel.strategies.strategy import Explanation
from pokermodel.strategies.view import View


class Reading(Struct):
    """What the networks say about all the opponents, and about the most dangerous."""

    outcome: Outcome
    seat: int
    share: float  # Of the showdowns against that one alone.
    rival: Network


class Reasons(Struct):
    held: int
    look: int
    real: Reading
    price: float
    raise_above: float
    nudge: float  # Added to its chances, so that it chooses at random near a border.
    style: Style
    represented: int
    gave_up: bool
    # The style that the style node weighed against normal play, if any, and the expected chips of both.
    other_style: Style
    other_value: float
    normal_value: float


_STYLE_NAMES = ("normal play", "bluffing", "sandbagging", "raising for value")


def explanation(
    reasons: Reasons, view: View, action: Action, played_as: float, *, style_node: bool
) -> Explanation:
    outcome, beliefs = reasons.real.outcome, dict(zip(TYPE_NAMES, reasons.real.rival.current, strict=True))
    numbers = {"P(win)": outcome.win, "P(draw)": outcome.draw, "pot odds": reasons.price}
    numbers["raise above"] = reasons.raise_above
    likeliest = max(beliefs, key=beliefs.__getitem__)
    rival = "its opponent" if view.opponents == 1 else "its most dangerous opponent"
    text = (
        f"It holds {_a(TYPE_NAMES[reasons.held])}, puts {rival} on {_a(likeliest)} "
        f"({beliefs[likeliest]:.0%}), and wins {outcome.win:.0%} of the time. "
    )
    other = _STYLE_NAMES[reasons.other_style]
    if reasons.other_style == Style.SANDBAG and outcome.win <= SANDBAG_ABOVE:
        other = "holding back"  # Its hand is too modest for that to be a trap.
    if reasons.other_style != Style.NORMAL:
        numbers["chips from normal play"] = reasons.normal_value
        numbers[f"chips from {other}"] = reasons.other_value
    if reasons.style == Style.NORMAL:
        why = ("It gives up its bluff. " if reasons.gave_up else "") + _normally(reasons, played_as)
    elif style_node:
        why = (
            f"It expects {reasons.other_value:.2f} chips from {other} "
            f"and {reasons.normal_value:.2f} from normal play"
        )
    elif reasons.style == Style.BLUFF:
        numbers["chance represented"] = played_as
        why = (
            f"It bluffs, as if it held {_a(TYPE_NAMES[reasons.represented])}. {_normally(reasons, played_as)}"
        )
    else:
        why = f"That is above {SANDBAG_ABOVE:.0%} and it is sandbagging"
    if not (view.can_raise or action == FOLD) and played_as + reasons.nudge > reasons.raise_above:
        why += ", but it may not raise"
    return Explanation(f"{text}{why}, so it {_verb(view, action)}.", numbers, beliefs)


def _normally(reasons: Reasons, share: float) -> str:
    def place(chance: float) -> str:
        if chance > reasons.raise_above:
            return f"above its border for a raise, {reasons.raise_above:.0%}"
        if reasons.price == 0:
            return f"below its border for a raise, {reasons.raise_above:.0%}"
        if chance < reasons.price:
            return f"below the pot odds of {reasons.price:.0%}"
        return f"enough for the pot odds of {reasons.price:.0%}"

    nudged = place(share + reasons.nudge)
    verdict = nudged if nudged == place(share) else f"near a border, and taken at random as {nudged}"
    whose = "That hand's" if reasons.style == Style.BLUFF else "Its"
    return f"{whose} share of showdowns, {share:.0%}, is {verdict}"


def _a(name: str) -> str:
    return f"a {name}" if name.startswith(("pair", "straight", "flush", "full")) else name


def _verb(view: View, action: Action) -> str:
    if action == FOLD:
        return "folds"
    if action == CALL:
        return "calls" if view.call else "checks"
    return "raises" if view.raises else "bets"
