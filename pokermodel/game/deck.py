"""The cards of a hand, which only the dealer sees: hold'em's, the small decks, and shuffling."""

from pokermodel._compile import Array, Rng, Span, Struct, array, part, short_range
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import DECK_SIZE, RANKS, SUITS, card_mask
from pokermodel.cards.evaluator import key_of, value_of
from pokermodel.game.hand import NO_CARD, Hand
from pokermodel.game.rules import Rules, Street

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


# A card is `rank * suits + suit`, from 0 up. A pair with the board wins, and then the higher rank.


def rank_names(ranks: int) -> str:
    """A deck's ranks from the lowest up. They end at the king, unless the deck needs the ace too."""
    return RANKS if ranks == len(RANKS) else RANKS[-ranks - 1 : -1]


def card_face(card: int, rules: Rules) -> str:
    """A card of any game as it is written. A deck of one suit does not name it."""
    rank, suit = divmod(card, rules.suits)
    return rank_names(rules.deck // rules.suits)[rank] + SUITS[suit - rules.suits] * (rules.suits > 1)


def small_value(card: int, board_card: int, rules: Rules) -> int:
    """What a card is worth at a showdown. Higher is better. The board card may be NO_CARD."""
    rank = card // rules.suits
    return rank + rules.deck * int(rank == board_card // rules.suits)


def small_equity(card: int, hand: Hand) -> float:
    """The share of the pot that a card wins against a random one, over the board cards that can come."""
    rules, halves, deals = hand.rules, 0, 0
    first = last = hand.board[0] if hand.board_size else -1
    if hand.board_size < rules.full_board:
        first, last = 0, rules.deck - 1
    for board_card in range(first, last + 1):
        for other in range(rules.deck):
            if other != card and other != board_card and card != board_card:
                lead = small_value(card, board_card, rules) - small_value(other, board_card, rules)
                halves += int(lead > 0) + int(lead >= 0)
                deals += 1
    return halves / (2 * deals)


SHOE_SIZE = 32


class Shoe(Struct):
    """A deck for each of the next `count` hands."""

    count: int
    in_use: int
    cards: Array[int] = array(DECK_SIZE)  # Room to shuffle in.
    decks: Array[Deck] = array(SHOE_SIZE)


def shuffle(shoe: Shoe, rules: Rules) -> None:
    """Choose all the cards of every deck, by its key, and find what they will be worth at a showdown."""
    decks = part(shoe.decks, 0, shoe.count)
    for deck in decks:
        for drawn in range(rules.hole_cards * deck.seats + rules.full_board):
            deck.order[drawn] = drawn + deck.rng.below(rules.deck - drawn)
    for deck in decks:
        _take_cards(deck, shoe.cards, rules)
    if rules.holdem:
        _rank_holdem_hands(decks)
    else:
        for deck in decks:
            board = deck.order[deck.seats] if rules.full_board else NO_CARD
            for seat in short_range(deck.seats):
                deck.values[seat] = small_value(deck.hole[seat][0], board, rules)


def _take_cards(deck: Deck, cards: Array[int], rules: Rules) -> None:
    """Turn the places in `order` into cards, by the first steps of a Fisher–Yates shuffle."""
    each = rules.hole_cards
    for card in range(DECK_SIZE):
        cards[card] = card
    for drawn in short_range(each * deck.seats + rules.full_board):
        place = deck.order[drawn]
        deck.order[drawn], cards[place] = cards[place], cards[drawn]
    for seat in short_range(deck.seats):
        deck.hole[seat][0] = deck.order[each * seat]
        deck.hole[seat][1] = deck.order[each * seat + 1] if each > 1 else NO_CARD


def _rank_holdem_hands(decks: Span[Deck]) -> None:
    """The processor overlaps more look-ups in short loops, so `values` first holds the hands' keys."""
    for deck in decks:
        board = 0
        for index in range(FULL_BOARD):
            board += card_mask(deck.order[2 * deck.seats + index])
        for seat in short_range(deck.seats):
            deck.values[seat] = key_of(board + card_mask(deck.hole[seat][0]) + card_mask(deck.hole[seat][1]))
    for deck in decks:
        for seat in short_range(deck.seats):
            deck.values[seat] = value_of(deck.values[seat])
