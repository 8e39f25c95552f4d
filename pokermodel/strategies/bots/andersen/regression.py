"""A logistic regression, learned online, from how an opponent has bet to how its cards stand."""

import math
from enum import IntEnum

from pokermodel._compile import Array, Struct, array
from pokermodel.game.actions import Kind
from pokermodel.game.hand import Move
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.hand_odds import logistic


class Feature(IntEnum):
    """The regression's inputs. All but the last two describe the present street."""

    CONSTANT = 0
    CHECKED = 1
    CALLED = 2
    RAISED = 3
    RERAISES = 4
    SIZE = 5
    EARLIER_RAISES = 6
    EARLIER_CALLS = 7


_FEATURES = len(Feature)
_STRANGER = (0.0, -0.4, 0.2, 0.7, 0.5, 0.4, 0.25, 0.15)  # The weights before any showdown, by feature.
_MOST = 3.0  # No input grows past this.
_STEP, _STEADINESS = 0.3, 1.0


class Betting(Struct):
    """How one player has bet in a hand, as the regression's inputs."""

    street: int
    features: Array[float] = array(_FEATURES)

    def start(self) -> None:
        for feature in range(_FEATURES):
            self.features[feature] = 0.0
        self.street, self.features[Feature.CONSTANT] = 0, 1.0

    def reach(self, street: int) -> None:
        if street > self.street:
            self.grow(Feature.EARLIER_RAISES, self.features[Feature.RAISED] + self.features[Feature.RERAISES])
            self.grow(Feature.EARLIER_CALLS, self.features[Feature.CALLED])
            for feature in range(Feature.CHECKED.value, Feature.EARLIER_RAISES.value):
                self.features[feature] = 0.0
            self.street = street

    def add(self, move: Move) -> None:
        self.reach(move.street)
        features = self.features
        if move.kind == Kind.RAISE:
            if features[Feature.RAISED] or (move.call and move.street != Street.PREFLOP):
                self.grow(Feature.RERAISES, 1.0)
            features[Feature.RAISED], features[Feature.CHECKED] = 1.0, 0.0
        else:
            features[Feature.CALLED if move.call else Feature.CHECKED] = 1.0
        features[Feature.SIZE] = max(features[Feature.SIZE], min(math.log(1 + move.bet / move.pot), _MOST))

    def grow(self, feature: Feature, amount: float) -> None:
        self.features[feature] = min(self.features[feature] + amount, _MOST)


class Regression(Struct):
    """One opponent on one street. It learns by AdaGrad (Duchi, Hazan and Singer, 2011)."""

    shifts: Array[float] = array(_FEATURES)  # How far each weight has moved from a stranger's.
    squares: Array[float] = array(_FEATURES)  # The sum of each weight's squared gradients.

    def lead(self, betting: Betting) -> float:
        """The log-odds of the standing that it expects of a player who has bet like this."""
        total = 0.0
        for feature in range(_FEATURES):
            total += (_STRANGER[feature] + self.shifts[feature]) * betting.features[feature]
        return total

    def learn(self, betting: Betting, standing: float) -> None:
        error = standing - logistic(self.lead(betting))
        for feature in range(_FEATURES):
            gradient = error * betting.features[feature]
            self.squares[feature] += gradient * gradient
            self.shifts[feature] += _STEP * gradient / math.sqrt(_STEADINESS + self.squares[feature])
