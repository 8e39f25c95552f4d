"""Pairwise comparison with the Fermi rule."""

import math

from pokermodel.learning.experience import Experience, LearningParameters


def fermi(advantage: float) -> float:
    """1 / (1 + exp(−advantage)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(advantage / 2)


def imitate(experience: Experience, parameters: LearningParameters) -> None:
    """An agent compares its latest winnings with another's, and tends to copy whoever did better."""
    adopted = experience.used
    if experience.rng.random() < fermi(
        parameters.selection * (experience.peer_gain - experience.gain) / parameters.unit
    ):
        adopted = experience.peer_used
    if experience.rng.random() < parameters.mutation:
        adopted = experience.rng.below(len(experience.weights))
    experience.weights[experience.used] = 0.0
    experience.weights[adopted] = 1.0
