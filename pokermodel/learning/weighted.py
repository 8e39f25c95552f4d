"""Losing costs confidence, in proportion to the share of the stack that was lost."""

from pokermodel.learning.experience import NO_WINNER, Lesson, Tuning


def _withdraw_confidence(lesson: Lesson) -> float:
    lost = -lesson.gain / lesson.stack_before * lesson.weights[lesson.used]
    lesson.weights[lesson.used] -= lost
    return lost


def weighted_complete(lesson: Lesson, tuning: Tuning) -> None:
    """A loser moves confidence to the winner's strategy, in proportion to its loss."""
    if lesson.gain < 0 and lesson.winner != NO_WINNER and lesson.winner != lesson.used:
        lost = _withdraw_confidence(lesson)
        lesson.weights[lesson.winner] += lost


def weighted_incomplete(lesson: Lesson, tuning: Tuning) -> None:
    """A loser spreads confidence over all the other strategies, in proportion to its loss."""
    others = len(lesson.weights) - 1
    if lesson.gain < 0 and others:
        share = _withdraw_confidence(lesson) / others
        for strategy in range(others + 1):
            lesson.weights[strategy] += 0.0 if strategy == lesson.used else share
