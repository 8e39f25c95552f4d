"""The main page's model and its past, kept in bounded memory however long it runs."""

import gc
import itertools
import time
from collections.abc import Sequence
from typing import Any

import mesa
import numpy as np
import pandas as pd

from pokermodel.base import limits
from pokermodel.base.slices import Slicer
from pokermodel.dashboard.pages.population.learning_curves import LearningCurves
from pokermodel.experiments.simulate import tidy_frame
from pokermodel.population.model import PokerModel
from pokermodel.population.replay import Checkpoints
from pokermodel.population.run import Run
from pokermodel.population.scenario.ignored import has_learners
from pokermodel.population.scenario.scenario import Scenario

_MOST_SAMPLES = 256
_MOST_SAMPLE_BYTES = 16 * 2**20
_SAMPLE = np.dtype([("unique_id", np.int64), ("stack", np.int64)])
CHARTED = ("share", "deaths", "chips")
_MOST_KEPT = 2048
_MOST_DRAWN = 128
_BYTES_BETWEEN_COLLECTIONS = 64 * 2**20
_serials = itertools.count(1)


class LiveModel(PokerModel):
    """A `PokerModel` that can play thousands of rounds a frame, for as long as a tab stays open.

    Its DataCollector keeps only the latest row; `RunHistory` keeps the past, in bounded memory. Its
    agents are brought up to date when they are asked for, since the page draws from their arrays.
    """

    def play_to(self, census_rounds: Sequence[int]) -> np.ndarray:
        """Take every step up to the last of these rounds, and return the census at each of them."""
        try:
            return self._run.play_to(census_rounds)
        finally:
            self._count_steps(self.round - self.steps)
            self._collect()

    def set_rounds(self, rounds: int) -> None:
        """Change the round at which the model stops running."""
        self._run.scenario = self.settings.replace(rounds=rounds)
        self.running = not self._run.finished

    @property
    def agents(self) -> mesa.agent.AgentSet:
        self._roster.update()
        return super().agents

    @property
    def agents_by_type(self) -> dict[type, mesa.agent.AgentSet]:
        self._roster.update()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        return list(self.agents_by_type)

    def remove_all_agents(self) -> None:
        self._roster.update()
        super().remove_all_agents()

    def _update_agents(self) -> None:
        if self._roster.custom_classes:  # These play their own hands, so they cannot wait.
            super()._update_agents()

    def _collect(self) -> None:
        self.datacollector._clear()
        super()._collect()


class StackSamples:
    """Keeps every `stride`th round. When full, it drops every other one."""

    def __init__(self, run: Run) -> None:
        self._run, self._stride = run, 1
        self._kept: dict[int, np.ndarray] = {}  # By round. It is replaced whole, since other threads read it.
        self.take_if_due()

    @property
    def most(self) -> int:
        return min(_MOST_SAMPLES, _MOST_SAMPLE_BYTES // (len(self._run.rows) * _SAMPLE.itemsize))

    @property
    def rounds_until_due(self) -> int:
        return self._stride - self._run.now.round % self._stride

    def take_if_due(self) -> None:
        if self._run.now.round % self._stride:
            return
        kept = {**self._kept, self._run.now.round: self._run.rows[list(_SAMPLE.names or ())].astype(_SAMPLE)}
        if len(kept) > self.most:
            self._stride *= 2
            kept = {round: sample for round, sample in kept.items() if round % self._stride == 0}
        self._kept = kept

    def life(self, agent: int, unique_id: int, end: int) -> tuple[int, dict[int, int]]:
        """The last round known to precede the birth of the agent in a row, and its stacks before `end`."""
        start, stacks = 0, {}
        for round, sample in self._kept.items():
            if round < end and agent < len(sample) and sample[agent]["unique_id"] == unique_id:
                stacks[round] = int(sample[agent]["stack"])
            elif round < end:  # The row was still another's.
                start = round
        return start, stacks


class RunHistory:
    """Plays a model, and keeps a census of every `stride`th round. When full, it drops every other one."""

    _bytes_since_collection = 0

    def __init__(self, scenario: Scenario) -> None:
        self.model = LiveModel(scenario)
        self.run = self.model._run  # The arrays behind the model, which the page draws from.
        self._free_old_models()
        self.serial = next(_serials)
        self.stride = 1
        self.present = self.run.census().copy()
        self._kept = np.zeros((_MOST_KEPT + 1, len(self.present)), self.present.dtype)
        self._kept[0] = self.present
        self._slicer = Slicer()
        self.stacks, self.checkpoints = StackSamples(self.run), Checkpoints(self.run)
        self.curves = LearningCurves(self.run) if has_learners(scenario) else None

    def _free_old_models(self) -> None:
        """A Mesa model refers to itself, so one dropped at a Reset holds its arrays until a collection."""
        RunHistory._bytes_since_collection += self.run.nbytes
        if RunHistory._bytes_since_collection > _BYTES_BETWEEN_COLLECTIONS:
            RunHistory._bytes_since_collection = 0
            gc.collect()

    @property
    def round(self) -> int:
        return self.model.round

    def advance(self, goal: int, seconds: float) -> None:
        """Play towards a round, for no more than about so long."""
        if self.run.over:
            return
        for _ in self._slicer.run(self._play, goal - self.round, seconds):
            if self.run.over:
                break

    def _play(self, rounds: int) -> int:
        """Play up to so many rounds, keep the censuses that are due, and return how many were played."""
        limits.LIVE_AGENTS.check(self.run.now.alive, advice="So many have joined that play cannot go on.")
        began, start = time.perf_counter(), self.round
        stop = start + min(rounds, self.stacks.rounds_until_due)
        while stop // self.stride > _MOST_KEPT:
            self._kept[: _MOST_KEPT // 2 + 1] = self._kept[::2]
            self.stride *= 2
        first, last = self.round // self.stride + 1, stop // self.stride
        due = [place * self.stride for place in range(first, last + 1)]
        censuses = self.model.play_to(due if stop in due[-1:] else [*due, stop])
        self._kept[first : last + 1], self.present = censuses[: len(due)], censuses[-1].copy()
        self.stacks.take_if_due()
        self.checkpoints.after_play(time.perf_counter() - began)
        return self.round - start

    def _since(self, start: int, step: int) -> tuple[list[int], np.ndarray]:
        """Every `step`th past round from `start` on, and then the present one."""
        rounds = list(range(start, self.round, step))
        past = self._kept[start // self.stride :: step // self.stride][: len(rounds)]
        return [*rounds, self.round], np.concatenate([past, self.present[None]], dtype=past.dtype)

    def table(self, *, profit: bool = False) -> pd.DataFrame:
        """The columns of `simulate`, for the rounds that are kept."""
        rounds, censuses = self._since(0, self.stride)
        return tidy_frame(censuses[None], [0], rounds, self.run.labels, profit=profit)

    def new_points(self, seen: Any, measures: Sequence[str] = CHARTED) -> dict[str, Any]:
        """The chart points that a browser lacks. It passes back the `seen` entry of its last answer."""
        step = self.stride
        while self.round > step * _MOST_DRAWN:
            step *= 2
        keep = int(seen[2]) if seen and seen[:2] == [self.serial, step] else 0
        rounds, censuses = self._since(keep * step, step)
        return {
            "seen": [self.serial, step, keep + len(rounds) - 1],
            "keep": keep,
            "labels": self.run.labels,
            "rounds": rounds,
            **{name: _plain(censuses[name]) for name in measures if name in (censuses.dtype.names or ())},
        }


def _plain(numbers: np.ndarray) -> Any:
    """As lists for JSON, which has no NaN."""
    return np.where(np.isnan(numbers), np.array(None), numbers.round(4)).tolist()
