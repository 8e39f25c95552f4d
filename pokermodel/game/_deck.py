"""The cards of a hand, which only the dealer sees."""

from pokermodel._compile import Array, Struct, array
from pokermodel._dice import Dice
from pokermodel.cards._cards import DECK_SIZE, card_mask
from pokermodel.cards._evaluator import evaluate
from pokermodel.game._hand import NO_CARD, Hand
from pokermodel.game._rules import MOST_SEATS, Street

FULL_BOARD = 5


class Deck(Struct):
    """Cards come off in an order fixed by the key: two to each seat in turn, then the board."""

    dice: Dice
    dealt: int
    cards: Array[int] = array(DECK_SIZE)
    hole: Array[Array[int]] = array(MOST_SEATS, 2)
    values: Array[int] = array(MOST_SEATS)

    def draw(self, size: int) -> int:
        """One step of a Fisher–Yates shuffle, so that only the cards in use cost anything."""
        position = self.dealt + self.dice.below(size - self.dealt)
        card = self.cards[position]
        self.cards[position] = self.cards[self.dealt]
        self.dealt += 1
        return card


def deal_hole_cards(deck: Deck, hand: Hand, key: int) -> None:
    """In Kuhn poker a card is a number from 0 up, and the second card is NO_CARD."""
    deck.dice.key, deck.dealt = key, 0
    for card in range(DECK_SIZE):
        deck.cards[card] = card
    for seat in range(hand.seats):
        deck.hole[seat][0] = deck.draw(hand.rules.deck)
        deck.hole[seat][1] = deck.draw(DECK_SIZE) if hand.rules.holdem else NO_CARD


def board_size_on(street: int) -> int:
    return 0 if street == Street.PREFLOP else street + 2


def deal_board(deck: Deck, hand: Hand, size: int) -> None:
    while hand.board_size < size:
        hand.board[hand.board_size] = deck.draw(DECK_SIZE)
        hand.board_size += 1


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
    board = board_mask(hand, hand.board_size)
    for seat in range(hand.seats):
        player, first, second = hand.players[seat], deck.hole[seat][0], deck.hole[seat][1]
        if not player.folded:
            player.shown[0], player.shown[1] = first, second
            deck.values[seat] = evaluate(board + card_mask(first) + card_mask(second)) if board else first
