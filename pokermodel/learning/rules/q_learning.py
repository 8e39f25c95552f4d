"""Q-learning (Watkins, 1989) in a game of one state, with a softmax choice."""

import math

from pokermodel._compile import Span
from pokermodel.base.settings import parameter
from pokermodel.learning.experience import Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


@compilable
class QLearning(LearningRule):
    """A weight is a running mean of what its strategy has won, in big blinds, and the choice is a softmax."""

    rate: float = parameter(0.05, "How far a weight moves towards the latest result.", minimum=0, maximum=1)
    temperature: float = parameter(
        2.0, "The lead, in big blinds, that multiplies a strategy's odds by e.", minimum=1e-6, maximum=10**6
    )
    _ignores_mix = True

    def start(self, weights: Span[float], experience: Experience) -> None:
        weights[experience.used] = 0.0

    def update(self, weights: Span[float], experience: Experience) -> None:
        won = experience.gain / experience.big_blind
        weights[experience.used] += self.rate * (won - weights[experience.used])

    def choose(self, weights: Span[float], chances: Span[float]) -> None:
        best = weights[0]  # It is taken from every weight, so that no power can overflow.
        for weight in weights:
            best = max(best, weight)
        for strategy in range(len(weights)):
            chances[strategy] = math.exp((weights[strategy] - best) / self.temperature)
