"""A user's compiled learning rule and evolving parameters, beside the same runs without them, on one core."""

import time

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel import Scenario, simulate
from pokermodel.learning import Experience, LearningRule, Span, compilable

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
}


@compilable
class OwnUrn(LearningRule):
    draws = True

    def update(self, weights: Span[float], experience: Experience) -> None:
        if experience.gain != 0 and experience.winner >= 0:
            weights[experience.winner] += 1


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
