"""Losing costs confidence, in proportion to the share of the stack that was lost."""

from pokermodel._compile import Span
from pokermodel.learning.experience import NO_WINNER, Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


def _withdraw_confidence(weights: Span[float], experience: Experience) -> float:
    lost = -experience.gain / experience.stack_before * weights[experience.used]
    weights[experience.used] -= lost
    return lost


@compilable
class WeightedComplete(LearningRule):
    """A loser moves confidence to the winner's strategy, in proportion to its loss."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain < 0 and experience.winner != NO_WINNER and experience.winner != experience.used:
            lost = _withdraw_confidence(weights, experience)
            weights[experience.winner] += lost


@compilable
class WeightedIncomplete(LearningRule):
    """A loser spreads confidence over all the other strategies, in proportion to its loss."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        others = len(weights) - 1
        if experience.gain < 0 and others:
            share = _withdraw_confidence(weights, experience) / others
            for strategy in range(others + 1):
                weights[strategy] += 0.0 if strategy == experience.used else share
