"""Pólya urns: an agent plays a marble drawn from its urn, and adds one after each hand."""

from pokermodel.learning.experience import NO_WINNER, Experience, LearningParameters


def urn_complete(experience: Experience, parameters: LearningParameters) -> None:
    """Winner and loser each add a marble of the winner's strategy."""
    if experience.gain != 0 and experience.winner != NO_WINNER:
        experience.weights[experience.winner] += 1


def urn_incomplete(experience: Experience, parameters: LearningParameters) -> None:
    """The winner adds a marble of the strategy it used, and the loser one of another."""
    if experience.gain > 0:
        experience.weights[experience.used] += 1
    elif experience.gain < 0 and len(experience.weights) > 1:
        experience.weights[experience.another_strategy()] += 1
