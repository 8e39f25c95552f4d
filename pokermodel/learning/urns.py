"""Pólya urns: an agent plays a marble drawn from its urn, and adds one after each hand."""

from pokermodel.learning.experience import NO_WINNER, Lesson, Tuning


def urn_complete(lesson: Lesson, tuning: Tuning) -> None:
    """Winner and loser each add a marble of the winner's strategy."""
    if lesson.gain != 0 and lesson.winner != NO_WINNER:
        lesson.weights[lesson.winner] += 1


def urn_incomplete(lesson: Lesson, tuning: Tuning) -> None:
    """The winner adds a marble of the strategy it used, and the loser one of another."""
    if lesson.gain > 0:
        lesson.weights[lesson.used] += 1
    elif lesson.gain < 0 and len(lesson.weights) > 1:
        lesson.weights[lesson.another_strategy()] += 1
