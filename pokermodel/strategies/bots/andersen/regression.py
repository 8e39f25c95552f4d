"""A logistic regression, learned online, from how an opponent has bet to how its cards stand."""

import math
from enum import IntEnum

from pokermodel._compile import Array, Struct, array
from pokermodel.game.actions import Kind
from pokermodel.game.hand import Move
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.hand_odds import logistic


class Sign(IntEnum):
    """The regression's inputs. All but the last two describe the present street."""

    CONSTANT = 0
    CHECKED = 1
    CALLED = 2
    RAISED = 3
    RERAISES = 4
    SIZE = 5
    EARLIER_RAISES = 6
    EARLIER_CALLS = 7


_SIGNS = len(Sign)
_STRANGER = (0.0, -0.4, 0.2, 0.7, 0.5, 0.4, 0.25, 0.15)  # The weights before any showdown, by sign.
_MOST = 3.0  # No input grows past this.
_STEP, _STEADINESS = 0.3, 1.0


class Betting(Struct):
    """How one player has bet in a hand, as the regression's inputs."""

    street: int
    signs: Array[float] = array(_SIGNS)

    def start(self) -> None:
        for sign in range(_SIGNS):
            self.signs[sign] = 0.0
        self.street, self.signs[Sign.CONSTANT] = 0, 1.0

    def reach(self, street: int) -> None:
        if street > self.street:
            self.grow(Sign.EARLIER_RAISES, self.signs[Sign.RAISED] + self.signs[Sign.RERAISES])
            self.grow(Sign.EARLIER_CALLS, self.signs[Sign.CALLED])
            for sign in range(Sign.CHECKED.value, Sign.EARLIER_RAISES.value):
                self.signs[sign] = 0.0
            self.street = street

    def add(self, move: Move) -> None:
        self.reach(move.street)
        signs = self.signs
        if move.kind == Kind.RAISE:
            if signs[Sign.RAISED] or (move.call and move.street != Street.PREFLOP):
                self.grow(Sign.RERAISES, 1.0)
            signs[Sign.RAISED], signs[Sign.CHECKED] = 1.0, 0.0
        else:
            signs[Sign.CALLED if move.call else Sign.CHECKED] = 1.0
        signs[Sign.SIZE] = max(signs[Sign.SIZE], min(math.log(1 + move.bet / move.pot), _MOST))

    def grow(self, sign: Sign, amount: float) -> None:
        self.signs[sign] = min(self.signs[sign] + amount, _MOST)


class Regression(Struct):
    """One opponent on one street. It learns by AdaGrad (Duchi, Hazan and Singer, 2011)."""

    shifts: Array[float] = array(_SIGNS)  # How far each weight has moved from a stranger's.
    squares: Array[float] = array(_SIGNS)  # The sum of each weight's squared gradients.

    def lead(self, betting: Betting) -> float:
        """The log-odds of the standing that it expects of a player who has bet like this."""
        total = 0.0
        for sign in range(_SIGNS):
            total += (_STRANGER[sign] + self.shifts[sign]) * betting.signs[sign]
        return total

    def learn(self, betting: Betting, standing: float) -> None:
        error = standing - logistic(self.lead(betting))
        for sign in range(_SIGNS):
            gradient = error * betting.signs[sign]
            self.squares[sign] += gradient * gradient
            self.shifts[sign] += _STEP * gradient / math.sqrt(_STEADINESS + self.squares[sign])
