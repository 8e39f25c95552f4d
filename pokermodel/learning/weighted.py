"""Losing costs confidence, in proportion to the share of the stack that was lost."""

from pokermodel.learning.experience import NO_WINNER, Experience, LearningParameters


def _withdraw_confidence(experience: Experience) -> float:
    lost = -experience.gain / experience.stack_before * experience.weights[experience.used]
    experience.weights[experience.used] -= lost
    return lost


def weighted_complete(experience: Experience, parameters: LearningParameters) -> None:
    """A loser moves confidence to the winner's strategy, in proportion to its loss."""
    if experience.gain < 0 and experience.winner != NO_WINNER and experience.winner != experience.used:
        lost = _withdraw_confidence(experience)
        experience.weights[experience.winner] += lost


def weighted_incomplete(experience: Experience, parameters: LearningParameters) -> None:
    """A loser spreads confidence over all the other strategies, in proportion to its loss."""
    others = len(experience.weights) - 1
    if experience.gain < 0 and others:
        share = _withdraw_confidence(experience) / others
        for strategy in range(others + 1):
            experience.weights[strategy] += 0.0 if strategy == experience.used else share
