"""Pairwise comparison with the Fermi rule."""

import math

from pokermodel._compile import Span
from pokermodel.learning.experience import Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


def fermi(advantage: float) -> float:
    """1 / (1 + exp(−advantage)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(advantage / 2)


@compilable
class Imitation(LearningRule):
    """An agent compares its latest winnings with another's, and tends to copy whoever did better."""

    compares = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        adopted, lead = experience.used, experience.peer_gain - experience.gain
        if experience.random() < fermi(experience.selection * lead / experience.big_blind):
            adopted = experience.peer_used
            experience.imitate()
        if experience.random() < experience.mutation:
            adopted = int(experience.random() * len(weights))
        for strategy in range(len(weights)):
            weights[strategy] = 1.0 if strategy == adopted else 0.0
