"""Turning a file's fold, call or raise into the engine's, or saying why the rules forbid it."""

from decimal import Decimal

from pokermodel.base.errors import InputError
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.hand import Hand
from pokermodel.game.histories.notation import PhhAction
from pokermodel.game.rules import Sizing


def legal_action(hand: Hand, step: PhhAction, chip: Decimal) -> Action:
    name = f"p{step.seat + 1}"
    if step.verb == "f":
        return FOLD
    if step.verb == "cc":
        if not hand.can_call:
            raise InputError(f"{name} must go all-in or fold.")
        return CALL
    if not hand.min_raise:
        raise InputError(f"{name} may not raise: {_why_no_raise(hand)}.")
    if hand.min_raise <= (chips := int(step.amount / chip)) <= hand.max_raise:
        return chips
    if hand.min_raise == hand.max_raise:
        raise InputError(f"{name} may bet or raise only to {hand.min_raise * chip:f}.")
    if chips < hand.min_raise:
        raise InputError(f"{name} must bet or raise to at least {hand.min_raise * chip:f}.")
    raise InputError(f"{name} has only enough to bet or raise to {hand.max_raise * chip:f}.")


def _why_no_raise(hand: Hand) -> str:
    player = hand.players[hand.actor]
    rivals = [rival for rival in hand.players if rival is not player and not rival.folded]
    if player.stack <= hand.call:
        return "a call takes all its chips"
    if hand.rules.sizing == Sizing.FIXED and hand.raises >= hand.rules.cap:
        return "the betting is capped"
    if all(rival.bet + rival.stack <= hand.bet for rival in rivals):
        return "nobody could call"
    return "a short all-in does not reopen the betting"
