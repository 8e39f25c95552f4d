"""The betting of a Kuhn game with its moves named, as decision trees and tables show it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import NamedTuple, TypeAlias

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.cards.cards import RANKS
from pokermodel.game.actions import CALL, FOLD, raise_to
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, KUHN, Rules, Stakes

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
    return GAMES[choose(game, KUHN, "Kuhn game")].rules(Stakes(deck=int(deck)))


def position_after(root: Position, history: History) -> Position:
    for move in history:
        root = root.after(root.nearest(ACTIONS[move]))
    return root


def betting_tree(rules: Rules) -> Turn:
    return _turn(Position.start(rules, DEEP_STACK), ())


@cache
def kuhn_betting(game: str) -> Turn:
    return betting_tree(kuhn_rules(game))


def _turn(position: Position, history: History) -> Turn:
    moves = {
        position.move_name(action): position.after(action) for action in sorted(position.actions())[::-1]
    }
    return Turn(
        history, position.spot.actor, {move: _node(after, (*history, move)) for move, after in moves.items()}
    )


def _node(position: Position, history: History) -> Turn | End:
    spot, stake = position.spot, Fraction(position.spot.stake)
    if spot.actor != NOBODY:
        return _turn(position, history)
    return (
        End(*[stake if spot.last_actor else -stake] * 3)
        if history[-1] == "fold"
        else End(stake, Fraction(), -stake)
    )


def turns(node: Turn | End) -> Iterator[Turn]:
    if isinstance(node, Turn):
        yield node
        for below in node.moves.values():
            yield from turns(below)
