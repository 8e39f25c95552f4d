"""A plain Python strategy with two workers, beside the same work with one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.helpers.timing import Line, against, rates
from pokermodel import league, match, simulate
from pokermodel.strategies import CALL, FOLD, Strategy, View, raise_to


class FirstTry(Strategy):
    """What a student might write first."""

    def act(self, view: View) -> int:
        if view.equity > 0.6:
            return raise_to(view.min_raise)
        return CALL if view.equity > view.pot_odds else FOLD


POPULATION = {FirstTry: 50, "rational": 50}
# Each job, and its hands. One core takes about half a minute over each.
JOBS: dict[str, tuple[Callable[..., Any], int]] = {
    "simulate": (partial(simulate, population=POPULATION, reset_stacks=True, rounds=1000, runs=200), 10**7),
    "match of 20 sessions": (partial(match, FirstTry, "rational", hands=200_000, sessions=20), 4 * 10**6),
    "league": (partial(league, FirstTry, "rational", "bluffer", "basic", "medium", hands=10**6), 10**7),
}


def playing(job: Callable[..., Any], hands: int, workers: int) -> int:
    job(workers=workers, seed=1)
    return hands


def measure() -> list[Line]:
    """The time includes starting and ending the workers."""
    lines = []
    for name, (job, hands) in JOBS.items():
        two = f"{name}, plain Python, two workers"
        stints = {"one worker": partial(playing, job, hands, 1), two: partial(playing, job, hands, 2)}
        lines.append(against(rates(stints, turns=3), two, "one worker", "hands/s", "1.6×"))
    return lines
