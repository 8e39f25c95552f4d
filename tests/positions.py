"""Set positions, for testing what a strategy does in them."""

from pokermodel.cards.cards import parse_cards
from pokermodel.game.betting import next_street, post_blinds, seat_stacks, take_action
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.strategies import View


def position(cards, actions=(), *, board="", game="preflop", stacks=(100, 100), key=0, **stakes):
    """The view of the player who is to act after these legal actions, holding these cards.

    Streets follow one another as the actions complete them, each showing its part of the board.
    """
    hand = Hand(rules=GAMES[game].rules(Stakes(**stakes)))
    seat_stacks(hand, stacks)
    post_blinds(hand)
    for action in actions:
        take_action(hand, action)
        if hand.actor == NOBODY:
            next_street(hand)
    hand.board_size = hand.rules.board_sizes[hand.street]
    hand.board[: hand.board_size] = parse_cards(board)[: hand.board_size]
    view = View(seat=hand.actor, cards=parse_cards(cards))
    view._hand, view._scratch.rng.key = hand, key
    return view


def decide(strategy, view):
    """What a strategy asks for, when it is dealt these cards and then given this turn."""
    strategy.deal(view)
    return strategy.act(view)
