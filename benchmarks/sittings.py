"""A hand at a table that lasts, beside a lone hand, in processor time."""

import time

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel import Scenario
from pokermodel.population.run import Run

# They never raise, so a hand has the same decisions however the stacks have drifted.
CALLERS = Scenario(population="always-call=1200", learning="none", reset_stacks=True, seed=1)


def playing(scenario: Scenario, rounds: int) -> Stint:
    """It counts the hands of each player, since a freeze-out's tables shrink."""
    run = Run(scenario)

    def stint() -> int:
        before = run.rows["hands_survived"].sum()
        run.step(rounds)
        return int(run.rows["hands_survived"].sum() - before)

    return stint


def measure() -> list[Line]:
    lines = []
    for name, scenario in {"heads-up": CALLERS, "six seats": CALLERS.replace(seats=6, game="limit")}.items():
        stints = {
            f"lone hands, {name}": playing(scenario, 200),
            f"sittings of 20 hands, {name}": playing(scenario.replace(table_hands=20), 10),
            f"freeze-outs, {name}": playing(scenario.replace(table_hands="freeze-out"), 3),
        }
        measured = rates(stints, turns=21, clock=time.process_time)
        lone, *lasting = stints
        lines.append(against(measured, lone, lone, "players' hands/s"))
        lines += [against(measured, each, lone, "players' hands/s", "1×") for each in lasting]
    return lines
