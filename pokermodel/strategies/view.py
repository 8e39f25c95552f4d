"""All that one player may see. Nothing here leads to the deck, or to cards that were not shown."""

import ctypes
import functools
from collections.abc import Iterable
from typing import Any

from pokermodel._compile import Array, Ref, Rng, Span, Struct, array, compiled_when_needed, part
from pokermodel._compile.primitives import overlay
from pokermodel._compile.structs import items_of
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import DECK_SIZE, card_mask
from pokermodel.cards.postflop import STORE, count_equities, holding_counts, look_up, river_equity, unpack
from pokermodel.cards.preflop import hand_rank, preflop_equity
from pokermodel.game.deck import board_mask, card_face, small_equity
from pokermodel.game.hand import NO_CARD, Hand, Move, Player, row_of
from pokermodel.game.rules import Rules, Street

_UNKNOWN = -1
_RIVER_SIZE = 5


class Chances(Struct):
    """What is known of one player's cards on the present board."""

    _writable = True
    table: Span[int]  # Empty until `TableSupply` has one. Equities are the same without it, only slower.
    counted: int  # How often the table was missed.
    first: int
    second: int
    board: int
    packed: int
    ahead: int
    tied: int
    holdings: int

    def look(self, first: int, second: int, board: int) -> None:
        if board != self.board or first != self.first or second != self.second:
            self.first, self.second, self.board = first, second, board
            self.packed = self.ahead = _UNKNOWN

    def strength(self, opponents: int) -> float:
        if self.ahead == _UNKNOWN:
            _count_holdings(self)
        against_one, strength = (self.ahead + self.tied / 2) / self.holdings, 1.0
        for _ in range(opponents):  # `**` rounds differently when compiled.
            strength *= against_one
        return strength

    def equity(self, opponents: int, board_size: int) -> float:
        if board_size == _RIVER_SIZE:
            if self.ahead == _UNKNOWN:
                _count_holdings(self)
            return river_equity(self.ahead, self.tied, opponents)
        if self.packed == _UNKNOWN:
            _find_equities(self)
        return unpack(self.packed, opponents)


# These two are compiled for plain Python strategies too, and for none that stays before the flop.
@compiled_when_needed
def _count_holdings(chances: Chances) -> None:
    ahead, tied, behind = holding_counts(chances.table, chances.first, chances.second, chances.board)
    chances.ahead, chances.tied, chances.holdings = ahead, tied, ahead + tied + behind


@compiled_when_needed
def _find_equities(chances: Chances) -> None:
    if len(chances.table):
        chances.packed = look_up(chances.table, chances.first, chances.second, chances.board)
    else:
        chances.packed = count_equities(card_mask(chances.first) + card_mask(chances.second), chances.board)
        chances.counted += 1


class TableSupply:
    """Hands the table of equities to the players at one poker table, once the process has it."""

    def __init__(self, players: Iterable[Chances]) -> None:
        self._waiting = list(players)

    def refresh(self) -> None:
        """Call this between stretches of play."""
        if not self._waiting:
            return
        counted = 0
        for chances in self._waiting:
            counted, chances.counted = counted + chances.counted, 0
        if (table := STORE.get(counted)) is not None:
            while self._waiting:
                self._waiting.pop().table = table


_OPPONENTS_RANGE = f"a player has from 0 to {MOST_SEATS - 1} opponents"


class ViewScratch(Struct):
    """The only part of a view that a strategy changes: its random numbers, and its cached chances."""

    _writable = True
    rng: Rng
    chances: Chances


class View(Struct):
    """The hand as one player sees it. `call`, `pot` and the raises describe its turn in `act`."""

    _hand: Ref[Hand]
    _scratch: ViewScratch
    _reserve: int
    seat: int
    cards: Array[int] = array(2)
    first_observer: bool

    @property
    def equity(self) -> float:
        """Its mean share of the pot at a showdown, if the opponents still in hold random cards."""
        return self.equity_against(self.opponents)

    def equity_against(self, opponents: int) -> float:
        """Its equity against 0 to 8 opponents, over all the cards to come."""
        if self._on_holdem_board(opponents):
            return self._chances().equity(opponents, self._hand.board_size)
        return self._simple_equity(opponents)

    @property
    def strength(self) -> float:
        """How its cards stand now against the opponents still in, whatever the cards to come may bring."""
        return self.strength_against(self.opponents)

    def strength_against(self, opponents: int) -> float:
        """The share of holdings that it beats now, to the power of `opponents`. With no board, its equity."""
        if self._on_holdem_board(opponents):
            return self._chances().strength(opponents)
        return self._simple_equity(opponents)

    def _on_holdem_board(self, opponents: int) -> bool:
        """Whether it faces anyone with hold'em's board showing. It refuses impossible numbers of them."""
        if not 0 <= opponents | 0 < MOST_SEATS:  # `|` refuses a fraction, compiled or not.
            raise ValueError(_OPPONENTS_RANGE)
        return opponents > 0 and self._hand.board_size > 0 and self._hand.rules.holdem

    def _simple_equity(self, opponents: int) -> float:
        if self._hand.rules.holdem:
            return preflop_equity(self.cards[0], self.cards[1], opponents + 1)
        if opponents > 1:
            raise ValueError("this game has two players, so equity is against 0 or 1 opponents")
        return small_equity(self.cards[0], self._hand) if opponents else 1.0

    def _chances(self) -> Chances:
        chances = self._scratch.chances
        chances.look(self.cards[0], self.cards[1], board_mask(self._hand, self._hand.board_size))
        return chances

    @property
    def rank(self) -> int:
        """Its hold'em cards' place among the starting hands, from 1 (AA) to 169."""
        if not self._hand.rules.holdem:
            raise ValueError("only hold'em hands have a rank, so use view.cards[0]")
        return hand_rank(self.cards[0], self.cards[1])

    @property
    def call(self) -> int:
        """The chips that calling costs it."""
        return self._hand.call

    @property
    def pot(self) -> int:
        """The chips already in that it could win."""
        return self._hand.pot

    @property
    def pot_odds(self) -> float:
        """`call / (pot + call)`: the equity at which a call breaks even. A free check has 0."""
        hand = self._hand
        return hand.call / (hand.pot + hand.call) if hand.call else 0.0

    @property
    def stack(self) -> int:
        """The chips that it has left to bet in this hand."""
        return self._hand.players[self.seat].stack

    @property
    def bankroll(self) -> int:
        """Its `stack`, and the chips that the buy-in kept off the table."""
        return self.stack + self._reserve

    @property
    def bet(self) -> int:
        """The chips that it has put in on this street."""
        return self._hand.players[self.seat].bet

    @property
    def can_call(self) -> bool:
        """False only for the small blind in push-fold, whose call is taken as all-in."""
        return self._hand.can_call

    @property
    def can_raise(self) -> bool:
        """Whether it may bet or raise."""
        return self._hand.min_raise > 0

    @property
    def min_raise(self) -> int:
        """The least amount that it may raise to, or 0."""
        return self._hand.min_raise

    @property
    def max_raise(self) -> int:
        """The most that it may raise to, or 0."""
        return self._hand.max_raise

    @property
    def raises(self) -> int:
        """Bets and raises so far on this street. The big blind counts as the first."""
        return self._hand.raises

    @property
    def street(self) -> Street:
        """The round of betting, a number that equals one of `Street`."""
        return self._hand.street

    @property
    def board(self) -> Span[int]:
        """The board cards so far."""
        return part(self._hand.board, 0, self._hand.board_size)

    @property
    def opponents(self) -> int:
        """The other players who have not folded."""
        return self._hand.live - int(not self._hand.players[self.seat].folded)

    @property
    def players(self) -> Span[Player]:
        """Everyone at the table, by seat."""
        return part(self._hand.players, 0, self._hand.seats)

    @property
    def moves(self) -> Span[Move]:
        """The decisions made so far in this hand."""
        return part(self._hand.moves, 0, self._hand.move_count)

    @property
    def row(self) -> int:
        """Its agent's place among those of the run or match, from 0. A newborn takes that of the dead."""
        return row_of(self._hand.players[self.seat].agent)

    @property
    def rules(self) -> Rules:
        """The game and its stakes."""
        return self._hand.rules

    def random(self) -> float:
        """A number from 0 up to 1, which follows from the seed, the hand and the seat."""
        return self._scratch.rng.random()

    def _is_sound(self) -> bool:
        """Whether its cards could have been dealt. Plain Python can change them in its copy of a view."""
        hand, seen = self._hand, 0
        if not hand.rules.holdem:
            return hand.rules.deck <= DECK_SIZE
        for place in range(2 + hand.board_size):
            card = self.cards[place] if place < 2 else hand.board[place - 2]
            if not 0 <= card < DECK_SIZE or seen >> card & 1:
                return False
            seen |= 1 << card
        return True

    def __repr__(self) -> str:
        cards = " ".join(map(self._face, list(self.cards)[: self.rules.hole_cards]))
        board = " ".join(map(self._face, self.board))
        seen = f"seat={self.seat}, cards=[{cards}], board=[{board}], street={Street(self.street).name}"
        chips = (
            f"{name}={getattr(self, name)}" for name in ("call", "pot", "stack", "min_raise", "max_raise")
        )
        return f"View({seen}, equity={self.equity:.3f}, {', '.join(chips)})"

    def __str__(self) -> str:
        """Its main values, and then a line for each player and each move."""
        lines = [*(player._describe(self._face) for player in self.players), *map(repr, self.moves)]
        return "\n  ".join([repr(self), *lines])

    def _face(self, card: int) -> str:
        return card_face(card, self.rules)


def _faces(cards: Any) -> str:
    rules, dealt = _rules_of(cards), (card for card in cards if card != NO_CARD)
    return f"[{' '.join(card_face(card, rules) for card in dealt)}]"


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
    """A view for plain Python, whose cards print as their faces."""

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
