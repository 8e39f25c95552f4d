"""The runs behind the lessons on the cycle.

`python -m tests.dashboard.lessons.evolution_runs` prints their figures for 500.
"""

from typing import NamedTuple

import numpy as np

from pokermodel import Scenario
from pokermodel.population.scenario.networks import network_edges
from pokermodel.population.start import start_run

ROUNDS = np.arange(0, 601, 25)
STEALER, CALLER, MANIAC = range(3)


class Runs(NamedTuple):
    shares: np.ndarray  # By run, round and strategy.
    alike: np.ndarray  # By run: the share of the lattice's links whose two ends finish with one strategy.

    @property
    def chased(self):
        """For each run, whether the lead went to the maniac, and after that to the caller."""
        leaders = self.shares.argmax(axis=2)
        return ((np.cumsum(leaders == MANIAC, axis=1) > 0) & (leaders == CALLER)).any(axis=1)


def play(preset, runs):
    scenario = Scenario.preset(preset).replace(seed=2024)
    links, shares, alike, run = network_edges("lattice", scenario._agents, 4, 0, 0), [], [], None
    for number in range(runs):
        run = start_run(scenario, number, reuse=run)
        shares.append(run.play_to(ROUNDS)["share"].copy())
        alike.append(np.equal(*run.rows["strategy"][links.T]).mean())
    return Runs(np.array(shares), np.array(alike))


if __name__ == "__main__":
    for name in ("cycle", "lattice"):
        result = play(name, 500)
        print(f"{name}: chased {result.chased.mean():.1%}, alike {result.alike.mean():.1%}")
        print(f"alike if shuffled {np.square(result.shares[:, -1]).sum(axis=1).mean():.1%}")
        print(np.column_stack([ROUNDS, 100 * result.shares.mean(axis=0)]).round(1))
