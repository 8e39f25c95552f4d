"""Pairwise comparison with the Fermi rule."""

import math

from pokermodel.learning.experience import Lesson, Tuning


def fermi(advantage: float) -> float:
    """1 / (1 + exp(−advantage)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(advantage / 2)


def imitate(lesson: Lesson, tuning: Tuning) -> None:
    """An agent compares its latest winnings with another's, and tends to copy whoever did better."""
    adopted = lesson.used
    if lesson.rng.random() < fermi(tuning.selection * (lesson.peer_gain - lesson.gain) / tuning.unit):
        adopted = lesson.peer_used
    if lesson.rng.random() < tuning.mutation:
        adopted = lesson.rng.below(len(lesson.weights))
    lesson.weights[lesson.used] = 0.0
    lesson.weights[adopted] = 1.0
