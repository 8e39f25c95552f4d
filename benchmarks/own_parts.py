"""A user's compiled learning rule and evolving parameters, beside the same runs without them, on one core."""

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel import Scenario, simulate
from pokermodel.learning import Experience, LearningRule, Span, compilable

URNS = Scenario(learning="urn-complete", reset_stacks=True, seed=1)
THRESHOLDS = Scenario(
    population="threshold=2000",
    game="push-fold",
    buy_in_bb=10,
    learning="imitation",
    reset_stacks=True,
    seed=1,
)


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


def measure() -> list[Line]:
    """Every round is recorded. Push-fold has the cheapest hands, so evolving costs the most there."""
    evolving = THRESHOLDS.replace(evolve="threshold.push, threshold.call")
    measured = rates(
        {
            "urn-complete": simulating(URNS, 100),
            "a user's copy of it": simulating(URNS.replace(learning=OwnUrn), 100),
            "fixed thresholds": simulating(THRESHOLDS, 5),
            "evolving thresholds": simulating(evolving, 5),
        }
    )
    return [
        against(measured, "a user's copy of it", "urn-complete", "hands/s", "0.9×")._replace(
            what="a user's compiled copy of urn-complete"
        ),
        against(measured, "evolving thresholds", "fixed thresholds", "hands/s", "0.7×"),
    ]
