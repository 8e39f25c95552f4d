"""Driving the engine by hand, in plain Python."""

from pokermodel.cards.cards import mask_of, parse_cards
from pokermodel.cards.evaluator import evaluate
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.betting import (
    has_next_street,
    nearest_legal,
    next_street,
    post_blinds,
    seat_stacks,
    settle,
    take_action,
)
from pokermodel.game.deck import Deck
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import GAMES, Stakes


def start(stacks, game="no-limit", **stakes):
    hand = Hand(rules=GAMES[game].rules(Stakes(**stakes)))
    seat_stacks(hand, stacks)
    post_blinds(hand)
    return hand


def act(hand, *actions):
    """Take these actions, which must be legal, moving on to each street as the last one ends."""
    for action in actions:
        assert hand.actor != NOBODY
        assert nearest_legal(hand, action) == action
        take_action(hand, action)
        while hand.actor == NOBODY and has_next_street(hand):
            next_street(hand)
    return hand


def options(hand):
    return hand.actor, hand.call, hand.min_raise, hand.max_raise


def pay_out(hand, values):
    """The final stacks, where each seat's cards have these values."""
    assert hand.actor == NOBODY
    deck = Deck()
    deck.values[: hand.seats] = values
    settle(hand, deck.values)
    return [player.stack + player.won for player in list(hand.players)[: hand.seats]]


def values_of(board, *holes):
    return [evaluate(mask_of(parse_cards(board + hole))) for hole in holes]


def random_action(rng, least, most, step=1):
    """Mostly calls and small raises, so that hands go deep and short stacks run out."""
    draw = rng.random()
    if draw < 0.15:
        return FOLD
    if draw < 0.6 or not least:
        return CALL
    return rng.choice([least, least, most, min(most, least + step * rng.randrange(1, 6))])


def random_stacks(rng, seats):
    return [rng.randint(1, rng.choice([8, 25, 25, 120])) for _ in range(seats)]
