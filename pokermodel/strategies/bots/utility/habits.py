"""How often an opponent folds, calls and raises, and how much its choice says about its cards."""

import math

from pokermodel._compile import Array, Struct, array
from pokermodel.game.actions import Kind
from pokermodel.game.hand import NO_CARD, Move
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.hand_odds import board_on, logistic, standing
from pokermodel.strategies.view import View

# What an unknown opponent is taken to do at each price, and how many decisions that guess is worth.
_STRANGER_FOLDS = (0.01, 0.25, 0.45, 0.7)
_STRANGER_RAISES = (0.35, 0.15, 0.1, 0.05)
_GUESS = 6.0
PRICES = len(_STRANGER_FOLDS)
_FADING = 0.6  # The weight that a hint from an earlier street keeps, for each street since.
_MOST_HINTS = 8.0
_STRANGER_CANDOUR, _STEP = 0.8, 0.3


def price_of(call: float, pot: float) -> int:
    """Pot odds in four levels: nothing to call, up to 30%, up to 40%, and more."""
    odds = call / (pot + call)
    return int(odds > 0) + int(odds > 0.3) + int(odds > 0.4)


class Response(Struct):
    """The chances of a fold and a raise. The rest is a check or call."""

    folds: float
    raises: float


def hint(folds: float, raises: float, raised: bool) -> float:
    """The lead that a call or raise shows, if the worst hands fold and the best raise at these rates."""
    middle = 1 - raises / 2 if raised else (folds + 1 - raises) / 2
    return math.log(middle / (1 - middle))


class Habit(Struct):
    decisions: int
    folds: int
    raises: int


class Habits(Struct):
    """All that is known of one agent."""

    counts: Array[Array[Habit]] = array(len(Street), PRICES)
    candour_shift: float
    squares: float  # The sum of squared gradients, which slows the learning of candour.

    @property
    def candour(self) -> float:
        """How far its hints have proved true at showdowns: 0 for a player who ignores its cards."""
        return _STRANGER_CANDOUR + self.candour_shift

    def predict(self, street: int, price: int, response: Response) -> None:
        habit = self.counts[street][price]
        response.folds = (habit.folds + _GUESS * _STRANGER_FOLDS[price]) / (habit.decisions + _GUESS)
        response.raises = (habit.raises + _GUESS * _STRANGER_RAISES[price]) / (habit.decisions + _GUESS)

    def hints(self, view: View, seat: int, response: Response) -> float:
        """The sum of what this player's moves in the hand have hinted. `response` is scratch."""
        total = 0.0
        for move in view.moves:
            if move.seat == seat:
                self.predict(move.street, price_of(move.call, move.pot), response)
                told = hint(response.folds, response.raises, move.kind == Kind.RAISE)
                for _ in range(view.street - move.street):
                    told *= _FADING
                total += told
        return max(-_MOST_HINTS, min(total, _MOST_HINTS))

    def lead(self, view: View, seat: int, response: Response) -> float:
        return self.candour * self.hints(view, seat, response)

    def count(self, move: Move) -> None:
        habit = self.counts[move.street][price_of(move.call, move.pot)]
        habit.decisions += 1
        habit.folds += move.kind == Kind.FOLD
        habit.raises += move.kind == Kind.RAISE

    def check_candour(self, view: View, seat: int, response: Response) -> None:
        """If the player showed its cards, take a step of logistic regression from its hints to them."""
        first, second = view.players[seat].shown[0], view.players[seat].shown[1]
        if first != NO_CARD:
            hints = self.hints(view, seat, response)
            stood = standing(first, second, board_on(view, view.street))
            gradient = (stood - logistic(self.candour * hints)) * hints
            self.squares += gradient * gradient
            self.candour_shift += _STEP * gradient / math.sqrt(1 + self.squares)
