"""The cards of a hand, which only the dealer sees."""

from pokermodel._compile import Array, Struct, array
from pokermodel._dice import Dice
from pokermodel.cards._cards import DECK_SIZE, card_mask
from pokermodel.cards._evaluator import expect, key_of, value_of
from pokermodel.game._hand import NO_CARD, Hand
from pokermodel.game._rules import MOST_SEATS, Street

FULL_BOARD = 5


class Deck(Struct):
    """Cards come off in an order fixed by the key: two to each seat in turn, then the board."""

    dice: Dice
    dealt: int
    cards: Array[int] = array(DECK_SIZE)
    hole: Array[Array[int]] = array(MOST_SEATS, 2)
    board: Array[int] = array(FULL_BOARD)
    keys: Array[int] = array(MOST_SEATS)  # The evaluator's key for each seat's seven cards.
    values: Array[int] = array(MOST_SEATS)  # What each live player showed down.

    def draw(self, size: int) -> int:
        """One step of a Fisher–Yates shuffle, so that only the cards in use cost anything."""
        position = self.dealt + self.dice.below(size - self.dealt)
        card = self.cards[position]
        self.cards[position] = self.cards[self.dealt]
        self.dealt += 1
        return card


def shuffle(deck: Deck, hand: Hand, key: int) -> None:
    """Settle every card of the hand at once. The look-ups for the showdown then overlap with the betting.

    In Kuhn poker a card is a number from 0 up, and the second card is NO_CARD.
    """
    deck.dice.key, deck.dealt = key, 0
    for card in range(DECK_SIZE):
        deck.cards[card] = card
    if not hand.rules.holdem:
        for seat in range(hand.seats):
            deck.hole[seat][0], deck.hole[seat][1] = deck.draw(hand.rules.deck), NO_CARD
        return
    for seat in range(hand.seats):
        deck.hole[seat][0], deck.hole[seat][1] = deck.draw(DECK_SIZE), deck.draw(DECK_SIZE)
    board = 0
    for index in range(FULL_BOARD):
        deck.board[index] = deck.draw(DECK_SIZE)
        board += card_mask(deck.board[index])
    for seat in range(hand.seats):
        deck.keys[seat] = key_of(board + card_mask(deck.hole[seat][0]) + card_mask(deck.hole[seat][1]))
        expect(deck.keys[seat])


def board_size_on(street: int) -> int:
    return 0 if street == Street.PREFLOP else street + 2


def deal_board(deck: Deck, hand: Hand, size: int) -> None:
    for index in range(size):
        hand.board[index] = deck.board[index]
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
