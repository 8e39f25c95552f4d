"""Shuffling the decks of many hands together, which lets the processor work on several at once."""

from pokermodel._compile import Array, Span, Struct, array, part, short_range
from pokermodel.cards.cards import DECK_SIZE, card_mask
from pokermodel.cards.evaluator import key_of, prefetch_value, value_of
from pokermodel.game.deck import FULL_BOARD, Deck
from pokermodel.game.hand import NO_CARD
from pokermodel.game.rules import Rules
from pokermodel.game.small_decks import small_value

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
    """Each look-up needs the one before, so each has a pass of its own. Until the last, `values` has keys."""
    for deck in decks:
        board = 0
        for index in range(FULL_BOARD):
            board += card_mask(deck.order[2 * deck.seats + index])
        for seat in short_range(deck.seats):
            deck.values[seat] = key_of(board + card_mask(deck.hole[seat][0]) + card_mask(deck.hole[seat][1]))
    for deck in decks:
        for seat in short_range(deck.seats):
            prefetch_value(deck.values[seat])
    for deck in decks:
        for seat in short_range(deck.seats):
            deck.values[seat] = value_of(deck.values[seat])
