"""Whether a rare mutant strategy can invade a resident one, in a large population."""

import itertools

import numpy as np

from pokermodel.analysis.payoffs import Payoffs

STDERRS_IN_95 = 1.96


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


def cycles(verdicts: np.ndarray) -> list[tuple[int, ...]]:
    """The rock-paper-scissors triples (a, b, c), in which a displaces b, b displaces c, and c displaces a."""
    displaces = (verdicts == "yes") & (verdicts.T == "no")
    return [
        trio
        for trio in itertools.permutations(range(len(verdicts)), 3)
        if trio[0] == min(trio) and displaces[trio, np.roll(trio, -1)].all()
    ]
