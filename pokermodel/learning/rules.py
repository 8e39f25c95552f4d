"""The built-in learning rules."""

import math

from pokermodel._compile import Span
from pokermodel.base.settings import parameter
from pokermodel.learning.rule import NO_WINNER, Experience, LearningRule
from pokermodel.strategies.strategy import compilable


@compilable
class NoLearning(LearningRule):
    """Nobody changes strategy: only death changes the population."""

    name = "none"

    def update(self, weights: Span[float], experience: Experience) -> None:
        pass


def _withdraw_confidence(weights: Span[float], experience: Experience) -> float:
    lost = -experience.gain / experience.stack_before * weights[experience.used]
    weights[experience.used] -= lost
    return lost


@compilable
class WeightedComplete(LearningRule):
    """A loser moves confidence to the winner's strategy, in proportion to its loss."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain < 0 and experience.winner != NO_WINNER and experience.winner != experience.used:
            lost = _withdraw_confidence(weights, experience)
            weights[experience.winner] += lost


@compilable
class WeightedIncomplete(LearningRule):
    """A loser spreads confidence over all the other strategies, in proportion to its loss."""

    def update(self, weights: Span[float], experience: Experience) -> None:
        others = len(weights) - 1
        if experience.gain < 0 and others:
            share = _withdraw_confidence(weights, experience) / others
            for strategy in range(others + 1):
                weights[strategy] += 0.0 if strategy == experience.used else share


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


def fermi(advantage: float) -> float:
    """1 / (1 + exp(−advantage)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(advantage / 2)


def _copy_or_keep(weights: Span[float], experience: Experience, copies: bool) -> None:
    """Put all the weight on the peer's strategy, or its own, or by mutation on any."""
    adopted = experience.used
    if copies:
        adopted = experience.peer_used
        experience.imitate()
    if experience.random() < experience.mutation:
        adopted = int(experience.random() * len(weights))
    for strategy in range(len(weights)):
        weights[strategy] = 1.0 if strategy == adopted else 0.0


@compilable
class Imitation(LearningRule):
    """An agent compares its latest winnings with another's, and tends to copy whoever did better."""

    compares = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        lead = experience.peer_gain - experience.gain
        chance = fermi(experience.selection * lead / experience.big_blind)
        _copy_or_keep(weights, experience, experience.random() < chance)


@compilable
class CopyWinner(LearningRule):
    """Whoever lost takes up the strategy of its table's winner."""

    compares = _peer_is_winner = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        _copy_or_keep(weights, experience, experience.gain < 0 and experience.winner != NO_WINNER)


@compilable
class QLearning(LearningRule):
    """A weight is a running mean of what its strategy has won, in big blinds, and the choice is a softmax."""

    rate: float = parameter(0.05, "How far a weight moves towards the latest result.", minimum=0, maximum=1)
    temperature: float = parameter(
        2.0, "The lead, in big blinds, that multiplies a strategy's odds by e.", minimum=1e-6, maximum=10**6
    )
    _ignores_mix = True

    def start(self, weights: Span[float], experience: Experience) -> None:
        weights[experience.used] = 0.0

    def update(self, weights: Span[float], experience: Experience) -> None:
        won = experience.gain / experience.big_blind
        weights[experience.used] += self.rate * (won - weights[experience.used])

    def choose(self, weights: Span[float], chances: Span[float]) -> None:
        best = weights[0]  # It is taken from every weight, so that no power can overflow.
        for weight in weights:
            best = max(best, weight)
        for strategy in range(len(weights)):
            chances[strategy] = math.exp((weights[strategy] - best) / self.temperature)
