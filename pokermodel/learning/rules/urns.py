"""Pólya urns: an agent plays a marble drawn from its urn, and adds one after each hand."""

from pokermodel._compile import Span
from pokermodel.learning.experience import NO_WINNER, Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


@compilable
class UrnComplete(LearningRule):
    """Winner and loser each add a marble of the winner's strategy."""

    draws = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain != 0 and experience.winner != NO_WINNER:
            weights[experience.winner] += 1


@compilable
class UrnIncomplete(LearningRule):
    """The winner adds a marble of the strategy it used, and the loser one of another."""

    draws = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain > 0:
            weights[experience.used] += 1
        elif experience.gain < 0 and len(weights) > 1:
            weights[experience.another_strategy()] += 1
