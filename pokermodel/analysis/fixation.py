"""Fixation probabilities in a finite population, and the long-run shares when mutation is rare.

Probabilities are kept as logarithms, since strong selection makes some too small for a float.
"""

import itertools

import numpy as np
from scipy.special import logsumexp

from pokermodel.base.errors import InputError

# Stands for the logarithm of 0. As a chance it is 0 too, but sums of it stay defined, so the long run is the
# limit as a fitness falls to 0.
_LOG_ZERO = -1e5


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
    shares = np.exp(weights - weights.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)
