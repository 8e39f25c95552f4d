"""Timing for a noisy machine: contenders take turns, and are compared turn by turn."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

# Does a stint of work, and returns how many hands (or whatever is counted) that was.
Stint = Callable[[], int]


class Line(NamedTuple):
    """A row of the table. Each benchmark module has a `measure()` that returns a list of these."""

    what: str
    figure: str
    ratio: str = ""
    target: str = ""


def rates(
    stints: Mapping[str, Stint], turns: int = 7, clock: Callable[[], float] = time.perf_counter
) -> dict[str, list[float]]:
    """Each contender's work a second on every turn, after one untimed turn to warm up."""
    measured: dict[str, list[float]] = {name: [] for name in stints}
    for turn in range(turns + 1):
        for name, stint in stints.items():
            began = clock()
            work = stint()
            if turn:
                measured[name].append(work / (clock() - began))
    return measured


def against(
    measured: Mapping[str, list[float]], name: str, baseline: str, unit: str, target: str = ""
) -> Line:
    """A contender's median rate, and the median and range of its ratio to the baseline, turn by turn."""
    ratios = [ours / theirs for ours, theirs in zip(measured[name], measured[baseline], strict=True)]
    middle, least, most = map(rounded, (statistics.median(ratios), min(ratios), max(ratios)))
    ratio = "" if name == baseline else f"{middle}× {baseline} ({least} to {most})"
    return Line(name, f"{rounded(statistics.median(measured[name]))} {unit}", ratio, target)


def rounded(number: float) -> str:
    """To three figures."""
    return f"{float(f'{number:.3g}'):,.10g}"
