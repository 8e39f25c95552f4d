"""The cards of a hand, which only the dealer sees."""

from pokermodel._compile import Array, Rng, Struct, array
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import DECK_SIZE, card_mask
from pokermodel.cards.evaluator import key_of, prefetch_value, value_of
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Ranking, Street
from pokermodel.game.small_decks import small_value

FULL_BOARD = 5


class Deck(Struct):
    """Cards come off in an order fixed by the key: to each seat in turn, then the board."""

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

    A player who is dealt one card has NO_CARD for its second.
    """
    deck.rng.key, rules = key, hand.rules
    each = rules.hole_cards
    dealt = each * hand.seats
    deck.draw(dealt + rules.full_board, rules.deck)
    for seat in range(hand.seats):
        deck.hole[seat][0] = deck.order[each * seat]
        deck.hole[seat][1] = deck.order[each * seat + 1] if each > 1 else NO_CARD
    if rules.ranking == Ranking.BEST_FIVE:
        board = 0
        for index in range(FULL_BOARD):
            board += card_mask(deck.order[dealt + index])
        for seat in range(hand.seats):
            deck.keys[seat] = key_of(board + card_mask(deck.hole[seat][0]) + card_mask(deck.hole[seat][1]))
            prefetch_value(deck.keys[seat])


def board_size_on(street: int) -> int:
    """For code that knows only hold'em. The size in any game is in `Rules.board_sizes`."""
    return 0 if street == Street.PREFLOP else street + 2


def deal_board(deck: Deck, hand: Hand, size: int) -> None:
    for index in range(size):
        hand.board[index] = deck.order[hand.rules.hole_cards * hand.seats + index]
    hand.board_size = size


def board_mask(hand: Hand, size: int) -> int:
    """The first `size` cards of the board, as a set."""
    mask = 0
    for index in range(size):
        mask += card_mask(hand.board[index])
    return mask


def show_down(deck: Deck, hand: Hand) -> None:
    """Complete the board, turn the live players' cards up, and set their `values`."""
    deal_board(deck, hand, hand.rules.full_board)
    for seat in range(hand.seats):
        player = hand.players[seat]
        if not player.folded:
            player.shown[0], player.shown[1] = deck.hole[seat][0], deck.hole[seat][1]
            deck.values[seat] = _value(deck, hand, seat)


def _value(deck: Deck, hand: Hand, seat: int) -> int:
    if hand.rules.ranking == Ranking.BEST_FIVE:
        return value_of(deck.keys[seat])
    return small_value(deck.hole[seat][0], hand.board[0] if hand.board_size else NO_CARD, hand.rules)
