"""One agent's past: its stack from the run's samples, and its last hand from a replay."""

import threading
from typing import Any, NamedTuple

import numpy as np

from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.widgets import ProgressReporter
from pokermodel.population.replay import LastHand, Replay

_POINTS = 200
_SHORT_LIFE = 1 / 16  # Of the samples. A life that has fewer is dealt again, for a finer chart.


class AgentHistory(NamedTuple):
    row: Any  # Its `AgentRow`, now.
    weights: np.ndarray
    chances: np.ndarray  # What it draws by: the weights again, unless its rule chooses.
    stacks: dict[int, int]  # By round.
    last: LastHand | None


class AgentReplay:
    """Looks back at one agent at a time."""

    def __init__(self, history: RunHistory) -> None:
        self._history, self._live = history, history.run
        self._lock = threading.Lock()
        self._replay: Replay | None = None

    def history_of(self, agent: int, report: ProgressReporter) -> AgentHistory:
        with self._lock:
            replay = self._replay = self._replay or Replay(self._live, self._history.checkpoints)
            row, weights = self._live.rows[agent].copy(), self._live.weights[agent].copy()
            chances = self._live.learners.chances[agent].copy()
            end, samples = int(row["last_round"]) or self._live.now.round, self._history.stacks

            def between() -> None:
                report(replay.run.now.round, end)

            start, stacks = samples.life(agent, row["unique_id"], end)
            if len(stacks) < samples.most * _SHORT_LIFE:
                for round in range(start, end, (end - start) // _POINTS + 1):
                    then = replay.go_to(round, between).rows[agent]
                    if then["unique_id"] == row["unique_id"]:
                        stacks[round] = int(then["stack"])
                    between()
            stacks = dict(sorted({**stacks, end: int(row["stack"])}.items()))
            return AgentHistory(row, weights, chances, stacks, replay.last_hand(agent, between))
