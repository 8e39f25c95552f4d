"""Leduc hold'em to an exploitability of 0.001, beside OpenSpiel's C++ CFR+. Both build their tree."""

import pyspiel

from benchmarks.helpers.timing import Line, against, rates
from pokermodel.analysis import solve

_TOLERANCE = 0.001
_BASELINE, _OURS = "OpenSpiel's CFR+", "`solve`"
_REPEATS = 20


def _iterations_needed() -> int:
    """Found beforehand, so that OpenSpiel is not charged for measuring itself."""
    game = pyspiel.load_game("leduc_poker")
    solver, done = pyspiel.CFRPlusSolver(game), 0
    while done % 20 or not done or pyspiel.exploitability(game, solver.average_policy()) > _TOLERANCE:
        solver.evaluate_and_update_policy()
        done += 1
    return done


def measure() -> list[Line]:
    iterations = _iterations_needed()

    def theirs() -> int:
        solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        return 1

    def ours() -> int:
        return len([solve("leduc", tolerance=_TOLERANCE) for _ in range(_REPEATS)])

    measured = rates({_BASELINE: theirs, _OURS: ours}, turns=3)
    return [
        against(measured, _BASELINE, _BASELINE, "solutions/s"),
        against(measured, _OURS, _BASELINE, "solutions/s", target="100×"),
    ]
