"""The view that plain Python gets. Its cards are the same numbers, but print as `As Kd`."""

import ctypes
import functools
from typing import Any

from pokermodel._compile.primitives import overlay
from pokermodel._compile.structs import items_of
from pokermodel.cards.cards import card_text
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Rules
from pokermodel.game.small_decks import card_face
from pokermodel.strategies.chances import Chances
from pokermodel.strategies.view import View


def _faces(cards: Any) -> str:
    rules, dealt = _rules_of(cards), (card for card in cards if card != NO_CARD)
    return f"[{' '.join(card_text(card) if rules.holdem else card_face(card, rules) for card in dealt)}]"


def _rules_of(cards: Any) -> Rules:
    """Those of the view or hand that the cards are a part of."""
    return cards.rules if hasattr(cards, "rules") else _rules_of(cards._b_base_)


def _copy_cards(cards: Any, _: object = None) -> Any:
    copy = type(cards).from_buffer_copy(cards)
    copy.rules = _rules_of(cards)
    return copy


@functools.cache
def _cards(count: int, start: int = 0) -> Any:
    members = {"__repr__": _faces, "__copy__": _copy_cards, "__deepcopy__": _copy_cards}
    return overlay(type("Cards", (items_of(ctypes.c_int64, count),), members), start)


_board = vars(View)["board"].fget


class PlainView(View):
    cards = _cards(2, View._layout["cards"].offset)

    @property
    def board(self) -> Any:
        numbers = _board(self)
        return _cards(len(numbers)).__get__(numbers)

    def _chances(self) -> Chances:
        if not self._is_sound():
            raise ValueError("the view's cards or board have been changed to cards that cannot be dealt")
        return super()._chances()


class DetachedView(PlainView):
    """A view with a hand of its own, which plain Python can keep or change without touching the game."""

    _own_hand: Hand


DetachedView._hand = vars(DetachedView)["_own_hand"]  # Quicker than following the pointer to it.
PlainView.__name__ = DetachedView.__name__ = View.__name__  # Python's errors use the name that users know.


def detached(view: View) -> View:
    return view_from_bytes(bytes(view), bytes(view._hand))


def view_bytes(view: View) -> tuple[bytes, bytes]:
    """All that another process needs to rebuild a view."""
    copy = View.from_buffer_copy(view)
    copy._scratch.chances = Chances()
    return bytes(copy), bytes(view._hand)


def view_from_bytes(view: bytes, hand: bytes) -> View:
    copy = DetachedView(_own_hand=Hand.from_buffer_copy(hand))
    ctypes.memmove(ctypes.addressof(copy), view, ctypes.sizeof(View))
    pointer = ctypes.c_void_p.from_buffer(copy, View._layout["_hand"].offset)
    pointer.value = ctypes.addressof(copy._own_hand)
    return copy
