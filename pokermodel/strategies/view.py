"""All that one player may see. Nothing here leads to the deck, or to cards that were not shown."""

from pokermodel._compile import Array, Ref, Rng, Span, Struct, array, compiled, part
from pokermodel.cards.cards import card_mask
from pokermodel.cards.preflop import hand_rank, preflop_equity
from pokermodel.cards.strength import hand_strength
from pokermodel.game.deck import board_mask
from pokermodel.game.hand import Hand, Move, Player
from pokermodel.game.rules import Ranking, Rules, Street
from pokermodel.game.small_decks import small_equity

_hand_strength = compiled(hand_strength)  # Fast for plain Python strategies too.


class ViewScratch(Struct):
    """The only part of a view that a strategy changes: its random numbers, and its cached hand strength."""

    _writable = True
    rng: Rng
    strength: float
    strength_board: int  # The size of the board that `strength` was worked out for.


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
        """The chance that its cards win against random hands, for the opponents still in."""
        return self.equity_against(self.opponents)

    def equity_against(self, opponents: int) -> float:
        """The same for any number of opponents: from a table before the flop, and hand strength after it."""
        hand, scratch = self._hand, self._scratch
        if hand.rules.ranking == Ranking.PAIR_THEN_HIGH:
            return small_equity(self.cards[0], hand)
        if hand.board_size == 0:
            return preflop_equity(self.cards[0], self.cards[1], opponents + 1)
        if scratch.strength_board != hand.board_size:
            hole = card_mask(self.cards[0]) + card_mask(self.cards[1])
            scratch.strength = _hand_strength(hole, board_mask(hand, hand.board_size))
            scratch.strength_board = hand.board_size
        equity = 1.0
        for _ in range(opponents):  # `**` rounds differently when compiled.
            equity *= scratch.strength
        return equity

    @property
    def rank(self) -> int:
        """Its hold'em cards' place among the starting hands, from 1 (AA) to 169."""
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
        """`call / (pot + call)`: the equity at which a call breaks even."""
        hand = self._hand
        return hand.call / (hand.pot + hand.call)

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
    def rules(self) -> Rules:
        """The game and its stakes."""
        return self._hand.rules

    def random(self) -> float:
        """A number from 0 up to 1. Use no other source of chance, so that runs repeat."""
        return self._scratch.rng.random()

    def __repr__(self) -> str:
        names = ("seat", "cards", "board", "equity", "call", "pot", "stack", "min_raise", "max_raise")
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


def detached(view: View) -> View:
    """A copy that plain Python can keep or change without touching the hand."""
    copy = View.from_buffer_copy(view)
    copy._hand = Hand.from_buffer_copy(view._hand)
    return copy
