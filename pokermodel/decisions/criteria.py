"""The seven decision criteria. Each scores an act from a summary of its utilities; the highest wins."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Self

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose, normalise
from pokermodel.files.exact import Number, exact

HALF = Fraction(1, 2)


class ActSummary(NamedTuple):
    """The statistics of an act's utilities from which every criterion computes its score."""

    worst: Fraction
    best: Fraction
    mean: Fraction
    regret: Fraction  # The largest shortfall from the best utility of a state.
    expected: Fraction  # Zero where there is no prior.


class ScoringRule(NamedTuple):
    meaning: str
    score: Callable[[ActSummary, "Criterion"], Fraction]
    needs_prior: bool = False
    needs_states: bool = False  # In a tree, the others can do without listing the joint states.


RULES = {
    "maximax": ScoringRule("its best utility", lambda act, _: act.best),
    "maximin": ScoringRule("its worst utility", lambda act, _: act.worst),
    "laplace": ScoringRule("its mean utility", lambda act, _: act.mean, needs_states=True),
    "hurwicz": ScoringRule(
        "α × worst + (1 − α) × best",
        lambda act, given: given.alpha * act.worst + (1 - given.alpha) * act.best,
    ),
    "minimax-regret": ScoringRule("minus its largest regret", lambda act, _: -act.regret, needs_states=True),
    "bernoulli": ScoringRule("its expected utility", lambda act, _: act.expected, needs_prior=True),
    "hodges-lehmann": ScoringRule(
        "λ × expected + (1 − λ) × worst",
        lambda act, given: given.lambda_ * act.expected + (1 - given.lambda_) * act.worst,
        needs_prior=True,
    ),
}
CRITERIA = tuple(RULES)


@dataclass(frozen=True)
class Criterion:
    """A scoring rule, chosen by name, with its parameters α and λ."""

    name: str
    alpha: Fraction
    lambda_: Fraction

    @classmethod
    def checked(cls, name: str, alpha: Number = HALF, lambda_: Number = HALF) -> Self:
        if normalise(str(name)) == "minimax":  # The nearest spelling, maximax, is the opposite of both.
            raise InputError("The criterion 'minimax' has two meanings. Choose maximin or minimax-regret.")
        return cls(choose(name, RULES, "criterion"), _weight(alpha, "alpha"), _weight(lambda_, "lambda"))

    @property
    def rule(self) -> ScoringRule:
        return RULES[self.name]

    def score(self, act: ActSummary) -> Fraction:
        return self.rule.score(act, self)


def _weight(value: Number, name: str) -> Fraction:
    weight = exact(value, name)
    if not 0 <= weight <= 1:
        raise InputError(f"{name} is {quote(value)}. Give a number from 0 to 1.")
    return weight
