"""Roth–Erev reinforcement, in the four forms of Foote, Gooyabadi and Addleman (2023)."""

from pokermodel.learning.experience import Experience, LearningParameters


def unweighted(experience: Experience, parameters: LearningParameters) -> None:
    """A winner adds 1 to the weight of the strategy it used."""
    if experience.gain > 0:
        experience.weights[experience.used] += 1


def wins(experience: Experience, parameters: LearningParameters) -> None:
    """A winner adds the chips it won to the weight of the strategy it used."""
    if experience.gain > 0:
        experience.weights[experience.used] += experience.gain


def holistic(experience: Experience, parameters: LearningParameters) -> None:
    """Everyone adds its change in stack, plus the most it could have lost, so losses count too."""
    # With no buy-in, a stack that has grown can lose more than M. A weight never falls.
    experience.weights[experience.used] += max(experience.gain + parameters.most_lost, 0)


def recency(experience: Experience, parameters: LearningParameters) -> None:
    """Holistic, with old experience fading by `recency` each hand."""
    for strategy in range(len(experience.weights)):
        experience.weights[strategy] *= 1 - parameters.recency
    holistic(experience, parameters)
