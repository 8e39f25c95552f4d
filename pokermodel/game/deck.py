"""The cards of a hand, which only the dealer sees."""

from pokermodel._compile import Array, Rng, Struct, array
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import DECK_SIZE, card_mask
from pokermodel.cards.evaluator import key_of, prefetch_value, value_of
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Street

FULL_BOARD = 5


class Deck(Struct):
    """Cards come off in an order fixed by the key: two to each seat in turn, then the board."""

    rng: Rng
    order: Array[int] = array(2 * MOST_SEATS + FULL_BOARD)
    cards: Array[int] = array(DECK_SIZE)
    hole: Array[Array[int]] = array(MOST_SEATS, 2)
    keys: Array[int] = array(MOST_SEATS)  # The evaluator's key for each seat's seven cards.
    values: Array[int] = array(MOST_SEATS)  # What each live player showed down.

    def draw(self, count: int, size: int) -> None:
        """Fill `order` by the first steps of a Fisher–Yates shuffle: only the cards in use cost anything."""
        for drawn in range(count):  # Choosing all the places first lets the processor overlap the draws.
            self.order[drawn] = drawn + self.rng.below(size - drawn)
        for card in range(DECK_SIZE):
            self.cards[card] = card
        for drawn in range(count):
            place = self.order[drawn]
            self.order[drawn], self.cards[place] = self.cards[place], self.cards[drawn]


def shuffle(deck: Deck, hand: Hand, key: int) -> None:
    """Choose all the hand's cards now, so the showdown's table look-ups can load during the betting.

    In Kuhn poker a card is a number from 0 up, and the second card is NO_CARD.
    """
    deck.rng.key, holdem = key, hand.rules.holdem
    deck.draw(2 * hand.seats + FULL_BOARD if holdem else hand.seats, hand.rules.deck)
    if not holdem:
        for seat in range(hand.seats):
            deck.hole[seat][0], deck.hole[seat][1] = deck.order[seat], NO_CARD
        return
    board = 0
    for index in range(FULL_BOARD):
        board += card_mask(deck.order[2 * hand.seats + index])
    for seat in range(hand.seats):
        first, second = deck.hole[seat][0], deck.hole[seat][1] = (
            deck.order[2 * seat],
            deck.order[2 * seat + 1],
        )
        deck.keys[seat] = key_of(board + card_mask(first) + card_mask(second))
        prefetch_value(deck.keys[seat])


def board_size_on(street: int) -> int:
    return 0 if street == Street.PREFLOP else street + 2


def deal_board(deck: Deck, hand: Hand, size: int) -> None:
    for index in range(size):
        hand.board[index] = deck.order[2 * hand.seats + index]
    hand.board_size = size


def board_mask(hand: Hand, size: int) -> int:
    """The first `size` cards of the board, as a set."""
    mask = 0
    for index in range(size):
        mask += card_mask(hand.board[index])
    return mask


def show_down(deck: Deck, hand: Hand) -> None:
    """Complete the board, turn the live players' cards up, and set their `values`."""
    if hand.rules.holdem:
        deal_board(deck, hand, FULL_BOARD)
    for seat in range(hand.seats):
        player = hand.players[seat]
        if not player.folded:
            player.shown[0], player.shown[1] = deck.hole[seat][0], deck.hole[seat][1]
            deck.values[seat] = value_of(deck.keys[seat]) if hand.rules.holdem else player.shown[0]
