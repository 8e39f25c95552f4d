"""What must not grow with the length of a run: opening an agent, and the cost of a level of blinds."""

import statistics
import time

from benchmarks.helpers.timing import Line, Stint, against, rates, rounded
from benchmarks.population import SCENARIO
from pokermodel import Scenario, simulate
from pokermodel.dashboard.pages.population.agent import agent_history
from pokermodel.dashboard.pages.population.history import RunHistory

ROUNDS = 100_000
RUNS = {
    "100 agents": SCENARIO,
    "100 agents, with births": SCENARIO.replace(reset_stacks=False, on_broke="replace"),
    "1,000 agents": SCENARIO.replace(population=dict.fromkeys(SCENARIO.population, 250)),
}


def opening(name: str, scenario: Scenario) -> Line:
    history = RunHistory(scenario.replace(rounds=ROUNDS))
    while history.round < ROUNDS:
        history.advance(ROUNDS, 0.05)
    seconds = []
    for agent in range(0, 100, 5):
        began = time.perf_counter()
        agent_history(history, agent, lambda *_: None)
        seconds.append(time.perf_counter() - began)
    figure = f"{rounded(statistics.median(seconds))} s; the slowest of 20, {rounded(max(seconds))} s"
    return Line(f"Opening an agent at round {ROUNDS:,}, {name}", figure, target="under 1 s")


def scheduling(levels: int) -> Stint:
    schedule = [(level + 1, 1, 2 + level % 3) for level in range(levels)]

    def stint() -> int:
        simulate(SCENARIO, rounds=levels, blind_schedule=schedule)
        return 1

    return stint


def measure() -> list[Line]:
    few, many = "1,000 levels of blinds", "10,000 levels of blinds"
    measured = rates({few: scheduling(1_000), many: scheduling(10_000)})
    seconds = {name: [1 / rate for rate in turns] for name, turns in measured.items()}
    return [
        *(opening(name, scenario) for name, scenario in RUNS.items()),
        against(seconds, few, few, "s"),
        against(seconds, many, few, "s", "about 10×"),
    ]
