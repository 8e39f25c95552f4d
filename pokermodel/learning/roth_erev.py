"""Roth–Erev reinforcement, in the four forms of Foote, Gooyabadi and Addleman (2023)."""

from pokermodel.learning.experience import Lesson, Tuning


def unweighted(lesson: Lesson, tuning: Tuning) -> None:
    """A winner adds 1 to the weight of the strategy it used."""
    if lesson.gain > 0:
        lesson.weights[lesson.used] += 1


def wins(lesson: Lesson, tuning: Tuning) -> None:
    """A winner adds the chips it won to the weight of the strategy it used."""
    if lesson.gain > 0:
        lesson.weights[lesson.used] += lesson.gain


def holistic(lesson: Lesson, tuning: Tuning) -> None:
    """Everyone adds its change in stack, plus the most it could have lost, so losses count too."""
    # With no buy-in, a stack that has grown can lose more than M. A weight never falls.
    lesson.weights[lesson.used] += max(lesson.gain + tuning.most_lost, 0)


def recency(lesson: Lesson, tuning: Tuning) -> None:
    """Holistic, with old experience fading by `recency` each hand."""
    for strategy in range(len(lesson.weights)):
        lesson.weights[strategy] *= 1 - tuning.recency
    holistic(lesson, tuning)
