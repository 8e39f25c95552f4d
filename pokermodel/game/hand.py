"""The public state of a hand: what everyone at the table can see."""

import ctypes
from collections.abc import Callable

from pokermodel._compile import Array, Struct, array
from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import card_text
from pokermodel.game.actions import Kind
from pokermodel.game.rules import Rules, Street

NO_CARD = -1
NOBODY = -1
NOT_YET = -1
LOGGED_MOVES = limits.LOGGED_MOVES.most
GENERATION = 10**9  # A newborn's number is that of the agent whose row it takes, plus this.


def row_of(agent: int) -> int:
    """Where the agent of this number is kept, in the arrays of a population or match."""
    return agent % GENERATION


class Player(Struct):
    """One seat. Seat 0 is left of the button, and the last seat is the button."""

    agent: int  # Who sits here: a number that nobody else in the run or match ever has.
    stack: int  # Chips not yet put in.
    bet: int  # Chips put in on this street.
    put: int  # Chips put in during the whole hand.
    won: int  # Chips taken from the pots, once the hand is over.
    last: Kind
    faced: int  # The street's highest bet when it last acted on it, or NOT_YET.
    folded: bool  # Among the fields above, it would have them cleared by stores that are slow to read back.
    shown: Array[int] = array(2)  # Its cards if it reached a showdown, and otherwise NO_CARD.

    @property
    def gain(self) -> int:
        """What it won or lost by the hand, once that is over."""
        return self.won - self.put

    def _describe(self, face: Callable[[int], str]) -> str:
        """Its fields, with the cards that it showed as `face` writes them."""
        shown = " ".join(face(card) for card in self.shown if card != NO_CARD)
        return f"{Struct.__repr__(self).partition('shown=')[0]}shown=[{shown}])"

    def __repr__(self) -> str:
        """A lone card is from a small deck, whose faces only the rules know."""
        return self._describe(str if self.shown[1] == NO_CARD else card_text)


class Move(Struct):
    """A decision, and the position in which it was made."""

    seat: int
    street: Street
    kind: Kind
    bet: int  # The player's chips on this street, afterwards.
    call: int  # What calling cost, or would have.
    pot: int  # The chips already in that the player could win.
    players: int  # Players who had not folded.


class Hand(Struct):
    """A hand in progress. `betting.py` moves it on."""

    rules: Rules
    seats: int
    live: int  # Players who have not folded.
    able: int  # Those of them who have chips left to bet.
    street: Street
    bet: int  # What a player must have put in on this street to stay.
    least_raise: int
    raises: int
    dead: int  # Chips in the main pot that count towards nobody's share of the side pots.
    raked: int
    # The player to act, or NOBODY when the street is over, and that player's options.
    actor: int
    call: int
    pot: int
    min_raise: int  # Both 0 where it may not raise.
    max_raise: int
    can_call: bool
    board_size: int
    board: Array[int] = array(5)
    players: Array[Player] = array(MOST_SEATS)
    move_count: int
    moves: Array[Move] = array(LOGGED_MOVES)

    @property
    def effective_stack(self) -> int:
        """Heads-up, the smaller of the stacks that the two players brought."""
        first, second = self.players[0], self.players[1]
        return min(first.stack + first.put, second.stack + second.put)


_BEFORE_MOVES, _MOVE_BYTES = Hand._layout["moves"].offset, ctypes.sizeof(Move)


def used_bytes(hand: Hand) -> int:
    """A copy of so many of its first bytes has all of it. The rest are moves that have not been made."""
    return _BEFORE_MOVES + hand.move_count * _MOVE_BYTES
