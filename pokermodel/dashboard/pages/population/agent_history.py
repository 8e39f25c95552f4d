"""One agent's past. Nothing is stored for it during play: a replay deals it all again."""

import threading
from typing import Any, NamedTuple

import numpy as np

from pokermodel.dashboard.widgets import ProgressReporter
from pokermodel.population.replay import LastHand, Replay
from pokermodel.population.run import Run

_POINTS = 200


class AgentHistory(NamedTuple):
    row: Any  # Its `AgentRow`, now.
    weights: np.ndarray
    chances: np.ndarray  # What it draws by: the weights again, unless its rule chooses.
    stacks: dict[int, int]  # By round.
    last: LastHand | None


class AgentReplay:
    """Replays the run for one agent at a time. For the same agent again, it plays only new rounds."""

    def __init__(self, live: Run) -> None:
        self._live = live
        self._lock = threading.Lock()
        self._replay: Replay | None = None
        self._unique_id = 0
        self._stacks: dict[int, int] = {}

    def history_of(self, agent: int, report: ProgressReporter) -> AgentHistory:
        with self._lock:
            replay = self._replay = self._replay or Replay(self._live)
            row, weights = self._live.rows[agent].copy(), self._live.weights[agent].copy()
            chances = self._live.learners.chances[agent].copy()
            end = int(row["last_round"]) or self._live.now.round
            if row["unique_id"] != self._unique_id:
                self._unique_id, self._stacks = row["unique_id"], {}

            def between() -> None:
                report(replay.run.now.round, end)

            for round in range(max(self._stacks, default=-1) + 1, end, end // _POINTS + 1):
                then = replay.go_to(round, between).rows[agent]
                if then["unique_id"] == self._unique_id:  # Before its birth, the row was another's.
                    self._stacks[round] = int(then["stack"])
                between()
            self._stacks[end] = int(row["stack"])
            return AgentHistory(row, weights, chances, dict(self._stacks), replay.last_hand(agent, between))
