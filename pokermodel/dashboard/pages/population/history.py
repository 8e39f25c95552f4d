"""A run with its past, kept in bounded memory however long it goes on."""

import itertools
import time
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.experiments.simulate import tidy_frame
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.start import start_run

CHARTED = ("share", "deaths", "chips")
_MOST_KEPT = 2048
_MOST_DRAWN = 128
_serials = itertools.count(1)


class Track:
    """Keeps a census of every `stride`th round. When it is full, it drops every other one."""

    def __init__(self, scenario: Scenario) -> None:
        self.run = start_run(scenario)
        self.serial = next(_serials)
        self.stride = 1
        self.present = self.run.census().copy()
        self._kept = np.zeros((_MOST_KEPT + 1, len(self.present)), self.present.dtype)
        self._kept[0] = self.present
        self._pace = 1.0  # Rounds a second, as last measured.

    @property
    def round(self) -> int:
        return self.run.now.round

    def advance(self, goal: int, seconds: float) -> None:
        """Play towards a round, for no more than about so long."""
        deadline = time.perf_counter() + seconds
        while self.round < goal and not self.run.over and (began := time.perf_counter()) < deadline:
            rounds = min(goal - self.round, max(1, int(self._pace * (deadline - began))))
            self._play_to(self.round + rounds)
            self._pace = rounds / (time.perf_counter() - began)

    def _play_to(self, stop: int) -> None:
        while stop // self.stride > _MOST_KEPT:
            self._kept[: _MOST_KEPT // 2 + 1] = self._kept[::2]
            self.stride *= 2
        first, last = self.round // self.stride + 1, stop // self.stride
        marks = [place * self.stride for place in range(first, last + 1)]
        tallies = self.run.play_to(marks if stop in marks[-1:] else [*marks, stop])
        self._kept[first : last + 1], self.present = tallies[: len(marks)], tallies[-1].copy()

    def _since(self, start: int, step: int) -> tuple[list[int], np.ndarray]:
        """Every `step`th past round from `start` on, and then the present one."""
        rounds = list(range(start, self.round, step))
        past = self._kept[start // self.stride :: step // self.stride][: len(rounds)]
        return [*rounds, self.round], np.concatenate([past, self.present[None]], dtype=past.dtype)

    def table(self) -> pd.DataFrame:
        """The columns of `simulate`, for the rounds that are kept."""
        rounds, tallies = self._since(0, self.stride)
        return tidy_frame(tallies[None], [0], rounds, self.run.labels)

    def news(self, seen: Any) -> dict[str, Any]:
        """The points to draw that a browser lacks. `seen` is what the last news gave it under that name."""
        step = self.stride
        while self.round > step * _MOST_DRAWN:
            step *= 2
        keep = int(seen[2]) if seen and seen[:2] == [self.serial, step] else 0
        rounds, tallies = self._since(keep * step, step)
        return {
            "seen": [self.serial, step, keep + len(rounds) - 1],
            "keep": keep,
            "labels": self.run.labels,
            "rounds": rounds,
            **{measure: tallies[measure].round(4).tolist() for measure in CHARTED},
        }
