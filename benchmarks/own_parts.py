"""A user's compiled learning rule and evolving parameters, beside the same runs without them, on one core."""

import math
import time

import numpy as np

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel import Scenario, simulate
from pokermodel.game.rules import Rules
from pokermodel.learning import Experience, LearningRule, Span, compilable
from pokermodel.strategies import FOLD, Action, Strategy, View, parameter, raise_to

URNS = Scenario(learning="urn-complete", reset_stacks=True, seed=1)
PUSH_FOLD, KUHN = {"game": "push-fold", "buy_in_bb": 10}, {"game": "kuhn-two-raises"}
HEREDITY = {
    "imitation": {"learning": "imitation", "reset_stacks": True},
    "births": {"learning": "none", "on_broke": "replace", "stack": 20},
}
EVOLVING = {
    "threshold": (PUSH_FOLD, "push call"),
    "hurwicz": (KUHN, "alpha"),
    "bernoulli": (KUHN, "raises checks folds"),
    "hodges-lehmann": (KUHN, "raises checks folds lambda"),
    "prepared-sum": (PUSH_FOLD, "nerve"),
    "prepared-array": (PUSH_FOLD, "nerve"),
}


@compilable
class OwnUrn(LearningRule):
    draws = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain != 0 and experience.winner >= 0:
            weights[experience.winner] += 1


@compilable
class PreparedSum(Strategy):
    """Its `prepare` can be compiled."""

    nerve: float = parameter(0.3, minimum=0, maximum=1)
    least: float = 0.0

    def prepare(self, rules: Rules) -> None:
        self.least = math.sqrt(self.nerve)

    def act(self, view: View) -> Action:
        return raise_to(view.max_raise) if view.equity > self.least else FOLD


@compilable
class PreparedArray(Strategy):
    """Its `prepare` needs Python."""

    nerve: float = parameter(0.3, minimum=0, maximum=1)
    chances: Span[float]

    def prepare(self, rules: Rules) -> None:
        self.chances = np.arange(170) * self.nerve / 100

    def act(self, view: View) -> Action:
        return raise_to(view.max_raise) if view.random() > self.chances[view.rank] else FOLD


def simulating(scenario: Scenario, runs: int) -> Stint:
    def stint() -> int:
        simulate(scenario, runs, workers=1)
        return runs * scenario.rounds * sum(scenario.population.values()) // 2

    return stint


def evolving(strategy: str, heredity: str) -> Line:
    game, names = EVOLVING[strategy]
    fixed = Scenario(population={strategy: 2000}, seed=1, **game, **HEREDITY[heredity])
    own = fixed.replace(evolve=[f"{strategy}.{name}" for name in names.split()])
    what = f"{strategy} evolving, by {heredity}"
    measured = rates({"fixed": simulating(fixed, 3), what: simulating(own, 3)}, clock=time.process_time)
    return against(measured, what, "fixed", "hands/s", "0.7×")


def measure() -> list[Line]:
    """Every round is recorded. Push-fold and Kuhn have the cheapest hands, so evolving costs most there."""
    own = "a user's compiled copy of urn-complete"
    measured = rates(
        {"urn-complete": simulating(URNS, 100), own: simulating(URNS.replace(learning=OwnUrn), 100)}
    )
    return [
        against(measured, own, "urn-complete", "hands/s", "0.9×"),
        *(evolving(strategy, heredity) for strategy in EVOLVING for heredity in HEREDITY),
    ]
