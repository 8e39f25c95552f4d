"""Finite populations: whether a mutant invades, its chance to take over, and runs of agents that imitate.

Probabilities are kept as logarithms, since strong selection makes some too small for a float.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp, softmax

from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.experiments.simulate import Progress, simulate
from pokermodel.population.scenario.scenario import Scenario

STDERRS_IN_95 = 1.96
ROUND_TIME = 0.5  # A round's replicator time, over the selection. docs/reference/evolution.md derives it.
_RECORDED = 120  # About how many rounds of a run are kept.
_POKER_STEP = 1.5  # The selection, times the most big blinds that a hand can cost.
_MATRIX_STEP = 0.2  # The selection, times the largest gap between payoffs.
# Stands for the logarithm of 0. As a chance it is 0 too, but sums of it stay defined, so the long run is the
# limit as a fitness falls to 0.
_LOG_ZERO = -1e5


def invasions(payoffs: Payoffs) -> np.ndarray:
    """By `[mutant, resident]`: `yes`, `no`, `neutral`, or `open` where the errors allow both."""
    verdicts = np.full(payoffs.exact.shape, "", object)
    for mutant, resident in itertools.permutations(range(len(verdicts)), 2):
        # A tie against the resident is broken by how each does against the mutant.
        tests = (_compare(payoffs, mutant, resident, against) for against in (resident, mutant))
        verdicts[mutant, resident] = next(filter(None, tests), "neutral")
    return verdicts


def _compare(payoffs: Payoffs, mutant: int, resident: int, against: int) -> str:
    gap = payoffs.exact[mutant, against] - payoffs.exact[resident, against]
    margin = STDERRS_IN_95 * np.hypot(*payoffs.stderrs[[mutant, resident], against])
    if abs(gap) > margin:
        return "yes" if gap > 0 else "no"
    return "open" if margin else ""


def cycles(verdicts: pd.DataFrame) -> list[list[str]]:
    """The rock-paper-scissors triples (a, b, c), in which a displaces b, b displaces c, and c displaces a."""
    displaces = (verdicts == "yes").to_numpy() & (verdicts.T == "no").to_numpy()
    trios = (trio for trio in itertools.permutations(range(len(verdicts)), 3) if trio[0] == min(trio))
    return [list(verdicts.index[[*trio]]) for trio in trios if displaces[trio, np.roll(trio, -1)].all()]


def log_fixation(tables: np.ndarray, agents: int, selection: float, process: str) -> np.ndarray:
    """Log fixation probabilities, indexed by `[table, mutant, resident]`. The diagonal is log(1/agents)."""
    mutants = np.arange(1, agents)
    logs = np.full(tables.shape, -np.log(agents))
    for one, other in itertools.combinations(range(tables.shape[1]), 2):
        pair = tables[:, [one, other]]
        # The chance that an opponent is a mutant, for a mutant and for a resident. Nobody plays itself.
        kin = np.stack([mutants - 1, mutants]) / (agents - 1)
        earned = pair[..., other, None] + (pair[..., one] - pair[..., other])[..., None] * kin
        fitness = _log_fitness(earned, selection, process)
        gaps = fitness[:, 1] - fitness[:, 0]
        for mutant, resident, steps in ((one, other, gaps), (other, one, -gaps[:, ::-1])):
            log = -np.logaddexp(0, logsumexp(steps.cumsum(axis=1), axis=1))
            if process == "moran":  # A mutant cannot pass a count at which only residents breed.
                is_barred = steps.max(axis=1) > -_LOG_ZERO / 2
                log = np.where(is_barred & (log > _LOG_ZERO / 2), _LOG_ZERO, log)
            logs[:, mutant, resident] = log
    return logs


def _log_fitness(earned: np.ndarray, selection: float, process: str) -> np.ndarray:
    if process == "fermi":
        return selection * earned
    fitness = 1 - selection + selection * earned
    fitness[abs(fitness) <= 1e-12 * abs(1 - selection)] = 0  # Rounding must not decide the sign.
    if fitness.min() < 0:
        raise InputError(
            "The Moran process needs fitness above 0 or equal to it, and 1 − selection + selection × payoff "
            f"falls to {fitness.min():.3g}. Lower the selection, or use the fermi process."
        )
    return np.log(fitness, out=np.full(fitness.shape, _LOG_ZERO), where=fitness > 0)


def long_run_shares(logs: np.ndarray) -> np.ndarray:
    """The share of time that each strategy rules, by `[table, strategy]`, from `log_fixation`.

    This is the stationary distribution of the chain of takeovers. Grassmann, Taksar and Heyman's
    elimination finds it without a subtraction, so it works on logarithms.
    """
    moves = logs.transpose(0, 2, 1).copy()
    for last in range(moves.shape[1] - 1, 0, -1):
        moves[:, :last, last] -= logsumexp(moves[:, last, :last], axis=1, keepdims=True)
        detours = moves[:, :last, last, None] + moves[:, None, last, :last]
        moves[:, :last, :last] = np.logaddexp(moves[:, :last, :last], detours)
    weights = np.zeros(moves.shape[:2])
    for state in range(1, moves.shape[1]):
        weights[:, state] = logsumexp(weights[:, :state] + moves[:, :state, state], axis=1)
    return softmax(weights, axis=1)


def usual_selection(payoffs: Payoffs, mutation: float) -> float:
    """The default selection strength: weak enough to follow the replicator, yet not swamped by drift."""
    if payoffs.measured:
        plan = payoffs.measured.plan
        selection = _POKER_STEP * plan.rules.unit / plan.rules.most_lost(plan.stack)
    else:
        selection = _MATRIX_STEP / (np.ptp(payoffs.values) or 1)
    return float(f"{min(selection, _MATRIX_STEP / mutation) if mutation else selection:.2g}")


def agent_counts(shares: np.ndarray, agents: int) -> np.ndarray:
    """Round shares to whole numbers of agents that add up to `agents`."""
    return np.diff(np.rint(np.append(0, shares.cumsum()) * agents)).astype(int)


class ImitationPlan(NamedTuple):
    """The population that the replicator describes: heads-up, well mixed, and with nobody going broke."""

    payoffs: Payoffs
    counts: np.ndarray  # The agents of each strategy.
    rounds: int
    selection: float
    mutation: float  # The chance in a round.

    def scenario(self) -> Scenario:
        if not (measured := self.payoffs.measured):
            raise InputError("A matrix has no poker strategies to seat. Analyse strategies instead.")
        if any(" #" in name for name in self.payoffs.names):
            raise InputError("A population cannot hold one strategy twice. Give each copy its own nickname.")
        return Scenario(
            population=dict(zip(measured.strategies, self.counts.tolist(), strict=True)),
            learning="imitation",
            reset_stacks=True,
            rounds=self.rounds,
            selection=self.selection,
            mutation=self.mutation,
            **measured.settings,
        )

    def run(self, runs: int, workers: int | None, progress: Progress | None) -> tuple[np.ndarray, np.ndarray]:
        """The recorded rounds, and `shares[run, round, strategy]`."""
        every = math.ceil(self.rounds / _RECORDED)
        marks = np.append(np.arange(0, self.rounds, every), self.rounds)
        if self.payoffs.measured:
            frame = simulate(self.scenario(), runs, every=every, workers=workers, progress=progress)
            return marks, frame["share"].to_numpy().reshape(runs, len(marks), -1)
        limits.MATRIX_ROUNDS.check(self.rounds * runs, advice="Shorten the time, or raise the selection.")
        rng, history = np.random.default_rng(0), [np.tile(self.counts, (runs, 1))]
        for _ in range(self.rounds):
            history.append(self._matrix_round(history[-1], rng))
        return marks, np.stack(history, axis=1)[:, marks] / self.counts.sum()

    def _matrix_round(self, counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One round in which agents earn their mean payoffs. `counts` has a row for each run."""
        shares, stay = counts / counts.sum(axis=1, keepdims=True), np.eye(len(self.counts))
        earned = shares @ self.payoffs.advantages.T
        copies = shares[:, None] * expit(self.selection * (earned[:, None] - earned[..., None]))
        moves = copies + stay * (1 - copies.sum(axis=2, keepdims=True))
        moves = moves * (1 - self.mutation) + self.mutation / len(self.counts)
        return rng.multinomial(counts, np.clip(moves, 0, 1)).sum(axis=1)
