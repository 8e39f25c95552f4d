"""No learning at all."""

from pokermodel._compile import Span
from pokermodel.learning.experience import Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


@compilable
class NoLearning(LearningRule):
    """Nobody learns: only death changes the population."""

    name = "none"

    def update(self, weights: Span[float], experience: Experience) -> None:
        pass
