"""Places that say no more than the figures: entries that cannot be told apart share one.

A line is drawn across the standings only where every entry above it is clearly better than every entry
below. So a place is shared by a whole chain of close entries, even if its two ends differ.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokermodel.experiments.intervals import half_width

_RISK = 0.05  # The most often that any equally good entries are parted, however many entries there are.
_ROUNDING = 1e-9
PLACES_NOTE = "Players that these hands cannot tell apart share a place, as does a whole chain of them."


class Places(NamedTuple):
    """Each array has the entries in the order given. Identical entries have their figures in common."""

    place: np.ndarray  # 1 is the best, and two that share it are followed by 3.
    mean: np.ndarray
    stderr: np.ndarray
    margin: np.ndarray  # Half the width of the mean's 95% interval.
    beats: np.ndarray  # Whether each row is clearly better than each column.
    most_lead: np.ndarray  # The most by which each row may really be better than each column.


def places(
    means: ArrayLike,
    covariance: ArrayLike,
    samples: int,
    *,
    same: Sequence[Hashable] | None = None,
    looks: int = 1,
) -> Places:
    """Places by mean, highest first.

    Args:
        means: Each entry's figure.
        covariance: That of the means. For independent ones it is `np.diag(stderrs**2)`.
        samples: How many samples each mean rests on. With one, all share first place.
        same: A key for each entry. Those with equal keys are identical, and always share a place.
        looks: The most times that the caller asks, if it adds samples until places are settled.

    >>> places([0.5, 0.1, 0.52], np.diag([0.02, 0.02, 0.02]) ** 2, 1000).place.tolist()
    [1, 3, 1]
    """
    keys = range(np.size(means)) if same is None else same
    alike = np.array([[key == other for other in keys] for key in keys], float).reshape(len(keys), len(keys))
    pool = alike / alike.sum(axis=1, keepdims=True)
    mean, spread = pool @ np.asarray(means, float), pool @ np.asarray(covariance, float) @ pool.T
    variance = np.maximum(spread.diagonal(), 0)
    gap_stderr = np.sqrt(np.maximum(variance[:, None] + variance - 2 * spread, 0))
    # Bonferroni's correction, for each line that could be drawn at each look.
    risk = _RISK / (max(len(set(keys)) - 1, 1) * looks)
    lead, doubt = mean[:, None] - mean, half_width(gap_stderr, samples, risk)
    beats = lead > doubt + _ROUNDING
    order, place = np.argsort(-mean), np.ones(len(mean), int)
    for above in range(1, len(mean)):
        if beats[np.ix_(order[:above], order[above:])].all():
            place[order[above:]] = above + 1
    stderr = np.sqrt(variance)
    return Places(place, mean, stderr, half_width(stderr, samples), beats, lead + doubt)


def paired_places(scores: ArrayLike, **options: Any) -> Places:
    """`places` from a row for each run and a column for each entry. Luck that a run's entries share cancels.

    >>> paired_places([[10, 11], [50, 51], [-30, -29]]).place.tolist()
    [2, 1]
    """
    table = np.asarray(scores, float)
    runs, mean = len(table), table.mean(axis=0)
    covariance = (table - mean).T @ (table - mean) / (runs * (runs - 1) or np.nan)
    return places(mean, covariance, runs, **options)


def round_robin_places(
    payoffs: ArrayLike, stderrs: ArrayLike, samples: int, *, ranked: int | None = None, **options: Any
) -> Places:
    """`places` by the mean of what each row wins from each other column, in matches with cards of their own.

    One player's luck in a match is the other's bad luck, which widens the doubt about the gap between them.
    With `ranked`, only the first so many get a place, and the rest are just opponents.
    """
    opponents = len(np.asarray(payoffs)) - 1
    played = ~np.eye(opponents + 1, dtype=bool)
    won, errors = (np.where(played, table, 0) / opponents for table in (payoffs, stderrs))
    covariance = np.diag((errors**2).sum(axis=1)) - errors * errors.T
    return places(won.sum(axis=1)[:ranked], covariance[:ranked, :ranked], samples, **options)
