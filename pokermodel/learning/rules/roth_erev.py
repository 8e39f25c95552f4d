"""Roth–Erev reinforcement, in the four forms of Foote, Gooyabadi and Addleman (2023)."""

from pokermodel._compile import Span
from pokermodel.learning.experience import Experience
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.strategy import compilable


class _RothErev(LearningRule):
    draws = _ignores_mix = True

    def start(self, weights: Span[float], experience: Experience) -> None:
        for strategy in range(len(weights)):
            weights[strategy] = self.first_weight(experience.most_lost, len(weights))

    def first_weight(self, most_lost: int, strategies: int) -> float:
        return most_lost


def _add_holistically(weights: Span[float], experience: Experience) -> None:
    # With no buy-in, a stack that has grown can lose more than `most_lost`. A weight never falls.
    weights[experience.used] += max(experience.gain + experience.most_lost, 0)


@compilable
class RothErevUnweighted(_RothErev):
    """A winner adds 1 to the weight of the strategy it used."""

    def first_weight(self, most_lost: int, strategies: int) -> float:
        return 1

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain > 0:
            weights[experience.used] += 1


@compilable
class RothErevWins(_RothErev):
    """A winner adds the chips it won to the weight of the strategy it used."""

    def first_weight(self, most_lost: int, strategies: int) -> float:
        return most_lost / strategies

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain > 0:
            weights[experience.used] += experience.gain


@compilable
class RothErevHolistic(_RothErev):
    """Everyone adds its change in stack, plus the most it could have lost, so losses count too."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        _add_holistically(weights, experience)


@compilable
class RothErevRecency(_RothErev):
    """Holistic, with old experience fading by `recency` each hand."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        for strategy in range(len(weights)):
            weights[strategy] *= 1 - experience.recency
        _add_holistically(weights, experience)
