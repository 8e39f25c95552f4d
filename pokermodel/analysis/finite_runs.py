"""Finite populations that imitate, to set beside the replicator's path.

Under weak selection, a round of imitation moves the shares as `selection / 2` of replicator time does.
"""

import math

import numpy as np
from scipy.special import expit

from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.experiments.simulate import Progress, simulate
from pokermodel.population.scenario.scenario import Scenario

_RECORDED = 120  # About how many rounds of a run are kept.
_POKER_STEP = 1.5  # The selection, times the most big blinds that a hand can cost.
_MATRIX_STEP = 0.2  # The selection, times the largest gap between payoffs.


def round_time(selection: float) -> float:
    """The replicator time that passes in a round. docs/reference/evolution.md derives it."""
    return selection / 2


def usual_selection(payoffs: Payoffs, mutation: float) -> float:
    """The default selection strength: weak enough to follow the replicator, yet not swamped by drift."""
    if payoffs.measured:
        plan = payoffs.measured.plan
        selection = _POKER_STEP * plan.rules.unit / plan.rules.most_lost(plan.stack)
    else:
        selection = _MATRIX_STEP / (np.ptp(payoffs.values) or 1)
    return float(f"{min(selection, _MATRIX_STEP / mutation) if mutation else selection:.2g}")


def rounds_in(time: float, selection: float) -> int:
    return max(1, round(min(time / round_time(selection), 1e31)))


def agent_counts(shares: np.ndarray, agents: int) -> np.ndarray:
    """Round shares to whole numbers of agents that add up to `agents`."""
    return np.diff(np.rint(np.append(0, shares.cumsum()) * agents)).astype(int)


def imitation_scenario(
    payoffs: Payoffs, counts: np.ndarray, rounds: int, selection: float, mutation: float
) -> Scenario:
    """The population that the replicator describes: heads-up, well mixed, and with nobody going broke."""
    if not payoffs.measured:
        raise InputError("A matrix has no poker strategies to seat. Analyse strategies instead.")
    if any(" #" in name for name in payoffs.names):
        raise InputError("A population cannot hold one strategy twice. Give each copy its own nickname.")
    return Scenario(
        population=dict(zip(payoffs.measured.strategies, counts.tolist(), strict=True)),
        learning="imitation",
        reset_stacks=True,
        rounds=rounds,
        selection=selection,
        mutation=min(1, mutation * round_time(selection)),
        **payoffs.measured.settings,
    )


def imitate(
    payoffs: Payoffs,
    counts: np.ndarray,
    rounds: int,
    selection: float,
    mutation: float,
    *,
    runs: int,
    workers: int | None,
    progress: Progress | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Simulate runs of imitation. Return the recorded rounds and `shares[run, round, strategy]`."""
    every = math.ceil(rounds / _RECORDED)
    marks = np.append(np.arange(0, rounds, every), rounds)
    if payoffs.measured:
        scenario = imitation_scenario(payoffs, counts, rounds, selection, mutation)
        frame = simulate(scenario, runs, every=every, workers=workers, progress=progress)
        return marks, frame["share"].to_numpy().reshape(runs, len(marks), -1)
    limits.MATRIX_ROUNDS.check(rounds * runs, advice="Shorten the time, or raise the selection.")
    rng, history = np.random.default_rng(0), [np.tile(counts, (runs, 1))]
    for _ in range(rounds):
        history.append(_matrix_round(payoffs.advantages, history[-1], selection, mutation, rng))
    return marks, np.stack(history, axis=1)[:, marks] / counts.sum()


def _matrix_round(
    payoffs: np.ndarray, counts: np.ndarray, selection: float, mutation: float, rng: np.random.Generator
) -> np.ndarray:
    """One round of imitation in which agents earn their mean payoffs. `counts` has a row for each run."""
    shares, stay = counts / counts.sum(axis=1, keepdims=True), np.eye(len(payoffs))
    earned = shares @ payoffs.T
    copies = shares[:, None] * expit(selection * (earned[:, None] - earned[..., None]))
    moves = copies + stay * (1 - copies.sum(axis=2, keepdims=True))
    strays = min(1, mutation * round_time(selection))
    return rng.multinomial(counts, np.clip(moves * (1 - strays) + strays / len(payoffs), 0, 1)).sum(axis=1)
