"""A shoe's decks, against a whole shuffle written out and another library's evaluator."""

import pytest

from pokermodel._compile import Rng, compiled
from pokermodel.game.deck import SHOE_SIZE, Shoe, shuffle
from pokermodel.game.rules import GAMES, Stakes
from tests.peers import evaluate_cards


def whole_shuffle(key, size):
    cards, rng = list(range(size)), Rng(key=key)
    for drawn in range(size):
        place = drawn + rng.below(size - drawn)
        cards[drawn], cards[place] = cards[place], cards[drawn]
    return cards


@pytest.mark.parametrize("shuffler", [shuffle, compiled(shuffle)], ids=["python", "compiled"])
def test_each_deck_follows_from_its_own_key_whatever_the_tables_beside_it(shuffler):
    shoe = Shoe(count=SHOE_SIZE)
    for key, deck in enumerate(shoe.decks):
        deck.rng.key, deck.seats = key, 2 + key % 8
    shuffler(shoe, GAMES["no-limit"].rules(Stakes()))
    for key, deck in enumerate(shoe.decks):
        cards, dealt = whole_shuffle(key, 52), 2 * deck.seats
        holes, board = [cards[n : n + 2] for n in range(0, dealt, 2)], cards[dealt : dealt + 5]
        assert list(map(list, deck.hole[: deck.seats])) == holes
        assert deck.order[dealt : dealt + 5] == board
        assert deck.values[: deck.seats] == [7463 - evaluate_cards(*h, *board) for h in holes]
