"""Inside an entry's process: making the view for each request. It runs for every decision, so it is lean."""

import ctypes
import struct

from pokermodel._compile.entry import compiling_is_off
from pokermodel.cards.cards import card_mask
from pokermodel.cards.postflop.store import STORE
from pokermodel.experiments.tournaments.messages import HEADER_BYTES, Request
from pokermodel.strategies.plain_view import DetachedView
from pokermodel.strategies.view import View
from pokermodel.table.python_players import compiled_view_class

_HAND, _POINTER = DetachedView._layout["_own_hand"].offset, View._layout["_hand"].offset
_ADDRESS, _CARDS = struct.Struct("P"), Request._layout["cards"].offset
_OWN_CARDS, _CARD_BYTES = View._layout["cards"].offset, ctypes.sizeof(ctypes.c_int64 * 2)


class Views:
    """Each view is a copy that the entry may keep. Only its random numbers carry on to the hand's next."""

    def __init__(self, has_flop: bool, reserve: int = 0) -> None:
        """This loads all the compiled code and tables that a view can need, so no decision pays for them."""
        self._kind = DetachedView if compiling_is_off() else compiled_view_class()
        self._model = self._last = self._kind(first_observer=True, _reserve=reserve)
        self._bytes, self._rng = memoryview(self._model).cast("B"), self._model._scratch.rng
        if has_flop:
            chances = self._model._scratch.chances
            chances.look(0, 1, card_mask(10) + card_mask(20) + card_mask(30))
            chances.strength(1)
            chances.equity(1, 3)
            if (table := STORE.get()) is not None:
                chances.table = table

    def begin_hand(self, request: Request, room: memoryview) -> None:
        self._model.seat, self._rng.key, self._last = request.seat, request.key, self._model
        self._bytes[_OWN_CARDS : _OWN_CARDS + _CARD_BYTES] = room[_CARDS : _CARDS + _CARD_BYTES]

    def make(self, room: memoryview, size: int) -> View:
        """The view of the hand in a request's bytes."""
        self._bytes[_HAND : _HAND + size - HEADER_BYTES] = room[HEADER_BYTES:size]
        view = self._kind.from_buffer_copy(self._bytes)
        _ADDRESS.pack_into(view, _POINTER, ctypes.addressof(view) + _HAND)
        if self._last is not self._model:
            view._scratch = self._last._scratch
        self._last = view
        return view
