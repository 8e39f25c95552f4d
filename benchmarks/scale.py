"""Time a hand and memory, as the population grows."""

import tracemalloc

from benchmarks.helpers.timing import Line, Stint, against, rates, rounded
from benchmarks.population import SCENARIO, STRATEGIES
from pokermodel import Scenario, simulate

HANDS = 10_000_000


def scenario_of(agents: int) -> Scenario:
    return SCENARIO.replace(population=dict.fromkeys(STRATEGIES, agents // 4), rounds=2 * HANDS // agents)


def playing(agents: int) -> Stint:
    def stint() -> int:
        simulate(scenario_of(agents))
        return HANDS

    return stint


def memory(agents: int) -> Line:
    tracemalloc.start()
    simulate(scenario_of(agents), rounds=2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Line(
        f"peak allocation, {agents:,} agents", f"{rounded(peak / agents)} bytes an agent", target="linear"
    )


def measure() -> list[Line]:
    measured = rates(
        {f"{agents:,} agents": playing(agents) for agents in (1_000, 100_000, 1_000_000)}, turns=5
    )
    targets = {"100,000 agents": "0.5×"}
    speeds = [against(measured, name, "1,000 agents", "hands/s", targets.get(name, "")) for name in measured]
    return speeds + [memory(agents) for agents in (10_000, 100_000, 1_000_000)]
