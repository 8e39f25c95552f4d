"""The game tree of one round of heads-up betting, found by playing every line in the engine."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import NamedTuple, TypeAlias

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.cards.cards import RANKS
from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.deck import Deck
from pokermodel.game.hand import NOBODY, Hand
from pokermodel.game.pots import settle
from pokermodel.game.rules import GAMES, KUHN_GAMES, Rules, Stakes

History: TypeAlias = tuple[str, ...]  # The moves so far: raise, check, call or fold.

DECKS = range(3, len(RANKS) + 1)
ACTIONS = {"raise": raise_to(1), "check": CALL, "call": CALL, "fold": FOLD}
DEEP_STACK = 10**15


class End(NamedTuple):
    """A leaf of the tree: what the first player gains if its cards win, tie and lose."""

    win: Fraction
    tie: Fraction
    lose: Fraction

    def seen_from(self, seat: int) -> "End":
        return End(-self.lose, -self.tie, -self.win) if seat else self


class Turn(NamedTuple):
    history: History
    seat: int
    moves: dict[str, "Turn | End"]

    def nearest(self, move: str) -> str:
        """The legal move that is nearest to this one."""
        return move if move in self.moves else "call" if "call" in self.moves else "check"


def kuhn_rules(game: str, deck: int = DECKS[0]) -> Rules:
    if not isinstance(deck, Integral) or deck not in DECKS:
        raise InputError(f"The deck is {quote(deck)}. Give a number of cards from {DECKS[0]} to {DECKS[-1]}.")
    return GAMES[choose(game, KUHN_GAMES, "Kuhn game")].rules(Stakes(deck=int(deck)))


def kuhn_game(rules: Rules) -> str:
    """The name of the Kuhn game that has these rules."""
    return next(game for game in KUHN_GAMES if kuhn_rules(game).cap == rules.cap)


def play_from_start(hand: Hand, history: History) -> None:
    """Start a hand between two deep stacks, and make these moves."""
    betting.seat_stacks(hand, [DEEP_STACK, DEEP_STACK])
    betting.post_blinds(hand)
    for move in history:
        betting.take_action(hand, betting.nearest_legal(hand, ACTIONS[move]))


def move_name(hand: Hand, action: Action) -> str:
    """The name of the legal move that the player to act gets when it asks for this action."""
    return betting.kind_of(hand, betting.nearest_legal(hand, action)).name.lower()


def betting_tree(rules: Rules) -> Turn:
    return _turn(Hand(rules=rules), ())


@cache
def kuhn_betting(game: str) -> Turn:
    return betting_tree(kuhn_rules(game))


def _turn(hand: Hand, history: History) -> Turn:
    play_from_start(hand, history)
    seat, moves = hand.actor, dict.fromkeys([move_name(hand, action) for action in ACTIONS.values()])
    return Turn(history, seat, {move: _after(hand, (*history, move)) for move in moves})


def _after(hand: Hand, history: History) -> Turn | End:
    play_from_start(hand, history)
    if hand.actor != NOBODY:
        return _turn(hand, history)
    gains, deck = [], Deck()
    for strength in (2, 1, 0):
        deck.values[0], deck.values[1] = strength, 1
        play_from_start(hand, history)
        settle(hand, deck.values)
        gains.append(Fraction(hand.players[0].gain))
    return End(*gains)


def turns(node: Turn | End) -> Iterator[Turn]:
    if isinstance(node, Turn):
        yield node
        for below in node.moves.values():
            yield from turns(below)
