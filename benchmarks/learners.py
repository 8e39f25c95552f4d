"""Learners beside fixed strategies, and their time to 0.4 in Leduc beside OpenSpiel's outcome sampling."""

import time
from functools import partial

import pyspiel

from benchmarks.helpers.timing import Line, against, rates
from pokermodel import simulate

_GOAL, _ROUNDS = 0.4, 20_000
_BASELINE = "OpenSpiel's outcome sampling"
_SETTINGS = {"reset_stacks": True, "learning": "none", "seed": 1, "workers": 1}


def _play(strategy: str, game: str, rounds: int) -> int:
    simulate(population={strategy: 100}, game=game, rounds=rounds, every=rounds, **_SETTINGS)
    return 50 * rounds


def _sample(iterations: int, goal: float = 0) -> int:
    """Stops at the goal, if it is given one, and returns the iterations that it took."""
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.OutcomeSamplingMCCFRSolver(game, seed=1)
    for done in range(1, iterations + 1):
        solver.run_iteration()
        if goal and done % 5_000 == 0 and pyspiel.exploitability(game, solver.average_policy()) <= goal:
            break
    return done


def _rounds_needed(strategy: str) -> int:
    steps = {"rounds": 50_000, "every": 500, "measure_every": 500}
    frame = simulate(population={strategy: 100}, game="leduc", **steps, **_SETTINGS)
    return int(frame["round"][frame["exploitability"] <= _GOAL].iloc[0])


def measure() -> list[Line]:
    """The work needed is found beforehand, so that neither side is charged for measuring itself."""
    lines = []
    for game in ("kuhn", "leduc"):
        stints = {
            f"`{name}`, {game}": partial(_play, name, game, _ROUNDS) for name in ("learner", "equilibrium")
        }
        lines.append(against(rates(stints, 5, time.process_time), *stints, "hands/s", "0.33×"))
    work = {
        name: partial(_play, name, "leduc", _rounds_needed(name))
        for name in ("learner", "learner(shared=true)")
    }
    work[_BASELINE] = partial(_sample, _sample(2_000_000, _GOAL))
    once = {name: partial(lambda job: min(job(), 1), job) for name, job in work.items()}
    measured = rates(once, 3, time.process_time)
    return lines + [against(measured, name, _BASELINE, "runs to 0.4/s", "1×") for name in measured]
