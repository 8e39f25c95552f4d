"""The cards of a hand, which only the dealer sees."""

from pokermodel._compile import Array, Rng, Struct, array, short_range
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import card_mask
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Street

FULL_BOARD = 5


class Deck(Struct):
    """One hand's cards. They come off in an order fixed by the key: to each seat in turn, then the board."""

    key: int  # Of the whole hand. The cards have one of its streams.
    rng: Rng
    seats: int
    order: Array[int] = array(2 * MOST_SEATS + FULL_BOARD)
    hole: Array[Array[int]] = array(MOST_SEATS, 2)  # Where players have one card, the second is NO_CARD.
    values: Array[int] = array(MOST_SEATS)  # What each player's cards would be worth at a showdown.


def board_size_on(street: int) -> int:
    """For code that knows only hold'em. The size in any game is in `Rules.board_sizes`."""
    return 0 if street == Street.PREFLOP else street + 2


def deal_board(deck: Deck, hand: Hand, size: int) -> None:
    for index in short_range(size):
        hand.board[index] = deck.order[hand.rules.hole_cards * hand.seats + index]
    hand.board_size = size


def board_mask(hand: Hand, size: int) -> int:
    """The first `size` cards of the board, as a set."""
    mask = 0
    for index in range(size):
        mask += card_mask(hand.board[index])
    return mask


def show_down(deck: Deck, hand: Hand) -> None:
    """Complete the board, and turn the live players' cards up."""
    deal_board(deck, hand, hand.rules.full_board)
    for seat in short_range(hand.seats):
        player = hand.players[seat]
        hidden = NO_CARD * int(player.folded)  # NO_CARD has every bit set. A branch would be hard to predict.
        player.shown[0], player.shown[1] = deck.hole[seat][0] | hidden, deck.hole[seat][1] | hidden
