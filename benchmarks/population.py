"""The population model beside a plain Mesa model of the same scenario, on one core unless stated."""

from benchmarks.helpers import ceiling
from benchmarks.helpers.plain_mesa import PlainModel
from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel import PokerModel, Scenario, simulate
from pokermodel.strategies import strategy_class

STRATEGIES = ("rational", "bluffer", "one-choice-random", "forgetful-random")
SCENARIO = Scenario(
    population=dict.fromkeys(STRATEGIES, 25), learning="urn-complete", reset_stacks=True, seed=1
)
TABLES = 50


def stepping(model: PlainModel | PokerModel, steps: int) -> Stint:
    def stint() -> int:
        for _ in range(steps):
            model.step()
        return steps * TABLES

    return stint


def simulating(scenario: Scenario, runs: int, workers: int = 1) -> Stint:
    def stint() -> int:
        simulate(scenario, runs, workers=workers)
        return runs * scenario.rounds * TABLES

    return stint


def measure() -> list[Line]:
    """`simulate` records every round and builds its DataFrame. The plain model collects nothing."""
    twins = [type(f"Plain{kind.__name__}", (kind,), {}) for kind in map(strategy_class, STRATEGIES)]
    contenders = {
        "plain Mesa": (stepping(PlainModel(), 500), ""),
        "one special-purpose loop": (ceiling.stint(100), ""),
        "simulate()": (simulating(SCENARIO, 100), "120×"),
        "simulate(), two cores": (simulating(SCENARIO, 100, workers=2), ""),
        "PokerModel.step()": (stepping(PokerModel(SCENARIO), 5000), "10×"),
        "simulate(), plain Python strategies": (
            simulating(SCENARIO.replace(population=dict.fromkeys(twins, 25)), 1),
            "1.5×",
        ),
    }
    measured = rates({name: stint for name, (stint, _) in contenders.items()}, turns=21)
    return [
        against(measured, name, "plain Mesa", "hands/s", target) for name, (_, target) in contenders.items()
    ]
