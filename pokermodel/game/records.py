"""The record of a hand and its decisions, whether it was simulated or read from a file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from pokermodel.game.actions import CALL, Action
from pokermodel.game.betting import kind_of
from pokermodel.game.hand import Hand
from pokermodel.game.recorded_play import DecisionRecord, Explanation, RecordedPlay
from pokermodel.game.recorded_play import PlayerRecord as PlayerRecord
from pokermodel.game.rules import Street
from pokermodel.game.story import outline, story

_UNEXPLAINED = Explanation("")


@dataclass(frozen=True, repr=False)
class HandRecord(RecordedPlay):
    """A whole hand. Seat 0 is left of the button, and the last seat is the button.

    Players and decisions count whole chips, each worth `chip`: 0.01 in a hand played for cents.
    """

    def __repr__(self) -> str:
        return f"<HandRecord: {outline(self)}>"

    def __str__(self) -> str:
        return story(self).lstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def decision_of(
    hand: Hand, action: Action, equity: float = math.nan, explanation: Explanation = _UNEXPLAINED
) -> DecisionRecord:
    """The record of a legal action that the actor is about to take."""
    bet = hand.players[hand.actor].bet
    paid = action - bet if action > CALL else hand.call * (action == CALL)
    street, kind = Street(hand.street), kind_of(hand, action)
    return DecisionRecord(
        hand.actor, street, kind, paid, bet + paid, hand.call, hand.pot, equity, explanation
    )


def with_names(hand: HandRecord, names: Sequence[str]) -> HandRecord:
    """The hand with each agent's own name in place of its strategy's, which two players may share."""
    return replace(hand, players=tuple(replace(p, strategy=names[p.agent]) for p in hand.players))
