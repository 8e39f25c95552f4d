"""Andersen's model of an opponent: the mean strength that it has shown in each context."""

from pokermodel._compile import Struct
from pokermodel.base.limits import MOST_SEATS
from pokermodel.game.actions import Kind
from pokermodel.game.hand import Move
from pokermodel.game.rules import Street

_STREETS, _LEVELS, _TABLE_SIZES = len(Street), 4, MOST_SEATS - 1
CONTEXTS = 2 * _STREETS * _LEVELS * _TABLE_SIZES


class Context(Struct):
    samples: int
    mean: float

    def add(self, strength: float) -> None:
        self.samples += 1
        self.mean += (strength - self.mean) / self.samples


def odds_level(call: int, pot: int) -> int:
    """The pot odds in four levels: nothing to call, under 20%, under 30%, and more."""
    odds = call / (pot + call)
    return int(odds > 0) + int(odds >= 0.2) + int(odds >= 0.3)


def context_of(move: Move) -> int:
    """The number of a move's context: raise or not, the street, the pot odds, and the players left."""
    number = int(move.kind == Kind.RAISE) * _STREETS + move.street
    number = number * _LEVELS + odds_level(move.call, move.pot)
    return number * _TABLE_SIZES + move.players - 2
