"""The view that plain Python gets. Its cards are the same numbers, but print as `As Kd`."""

import functools
from typing import Any

from pokermodel.cards.cards import card_text
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.small_decks import card_face
from pokermodel.strategies.view import View


def _faces(cards: Any) -> str:
    rules, dealt = cards.rules, (card for card in cards if card != NO_CARD)
    return f"[{' '.join(card_text(card) if rules.holdem else card_face(card, rules) for card in dealt)}]"


@functools.cache
def _printing_faces(kind: Any) -> Any:
    return type("Cards", (kind,), {"__repr__": _faces})


def _cards_in(member: Any) -> property:
    def get(view: View) -> Any:
        numbers = member.__get__(view)
        kind: Any = type(numbers)
        cards = _printing_faces(kind).from_buffer(numbers)
        cards.rules = view.rules
        return cards

    return property(get, member.__set__)


class PlainView(View):
    cards = _cards_in(vars(View)["cards"])
    board = _cards_in(vars(View)["board"])


def detached(view: View) -> View:
    """A copy that plain Python can keep or change without touching the hand."""
    copy = PlainView.from_buffer_copy(view)
    copy._hand = Hand.from_buffer_copy(view._hand)
    return copy
