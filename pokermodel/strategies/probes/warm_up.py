"""Whole hands for a strategy that is being measured: its warm-up, and its play against itself.

`best-reply` measures its target, so this lies below the table, and plays heads-up in plain Python.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.rng import LARGEST_SEED, subkey
from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.deck import Shoe, deal_board, show_down, shuffle
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.strategies.failures import FAULTS, as_action, failure
from pokermodel.strategies.strategy import Strategy, overridden_methods
from pokermodel.strategies.view import PlainView, TableSupply, View, detached

WARM_UP_HANDS = 1_000
USUAL_BANKROLL = 1_000  # That of a match or a population, by default.


class WarmUp(NamedTuple):
    """The hands that a strategy plays before it is measured, and the seed of those and of any samples."""

    hands: int = WARM_UP_HANDS
    seed: int = 0
    bankroll: int = USUAL_BANKROLL  # What it has when each hand starts, if its stack is no more.


def parse_warm_up(hands: object, seed: object) -> WarmUp:
    count = parse_number(hands, "warm_up", minimum=0)
    limits.WARM_UP_HANDS.check(count)
    return WarmUp(count, parse_number(seed, "seed", minimum=0, maximum=LARGEST_SEED))


def learning_remark(hands: int = WARM_UP_HANDS, who: str = "It") -> str:
    return f"{who} learns, and is taken as it stands after {counted(hands, 'hand')} against a random player."


class _RandomPlayer(Strategy):
    """It raises, calls and folds equally often, but takes a free check. Small raises are the likelier."""

    def act(self, view: View) -> Action:
        choice = int(3 * view.random())
        if choice == 0 and view.can_raise:
            return raise_to(round(view.min_raise * (view.max_raise / view.min_raise) ** view.random()))
        return FOLD if choice == 1 and (view.call or not view.can_call) else CALL


RANDOM_PLAYER = _RandomPlayer()


def number_agents(hand: Hand, seat: int) -> None:
    """In either seat, the strategy that is asked is agent 0, and its opponent is agent 1."""
    hand.players[seat].agent, hand.players[1 - seat].agent = 0, 1


def play_hand(
    start: Hand, players: Sequence[Strategy], key: int, reserve: int, *, observing: bool = False
) -> Hand:
    """Play from the blinds to the end. The players are by seat."""
    hand, shoe = Hand.from_buffer_copy(start), Shoe(count=1)
    deck = shoe.decks[0]
    views = [PlainView(seat=seat, _reserve=reserve, first_observer=True) for seat in range(2)]
    deck.seats, deck.rng.key = 2, subkey(key, 0)
    shuffle(shoe, hand.rules)
    if hand.rules.holdem and hand.rules.streets > 1:
        TableSupply(view._scratch.chances for view in views).refresh()

    def ask(seat: int, step: str) -> Action:
        if step not in overridden_methods(type(player := players[seat])):
            return CALL
        number_agents(hand, seat)
        try:
            answer = getattr(player, step)(seen := detached(views[seat]))
        except FAULTS as error:
            raise failure(player, error) from error
        views[seat]._scratch = seen._scratch
        return as_action(player, answer) if step == "act" else CALL

    for seat, view in enumerate(views):
        view._hand, view._scratch.rng.key = hand, subkey(key, 2 + seat)
        view.cards[0], view.cards[1] = deck.hole[seat]
        ask(seat, "deal")
    while hand.actor != NOBODY or betting.has_next_street(hand):
        if hand.actor != NOBODY:
            betting.take_action(hand, betting.nearest_legal(hand, ask(hand.actor, "act")))
        else:
            betting.skip_idle_streets(hand)
            betting.next_street(hand)
            deal_board(deck, hand, hand.rules.board_sizes[hand.street])
    if hand.live > 1:
        show_down(deck, hand)
    betting.settle(hand, deck.values)
    for seat in range(2 * observing):
        ask(seat, "observe")
    return hand
