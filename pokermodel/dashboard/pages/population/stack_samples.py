"""Every agent's stack at evenly spaced rounds, in bounded memory however long the run."""

import numpy as np

from pokermodel.population.run import Run

_MOST = 256
_MOST_BYTES = 16 * 2**20
_SAMPLE = np.dtype([("unique_id", np.int64), ("stack", np.int64)])


class StackSamples:
    """Keeps every `stride`th round. When full, it drops every other one."""

    def __init__(self, run: Run) -> None:
        self._run, self._stride = run, 1
        self.most = min(_MOST, _MOST_BYTES // (len(run.rows) * _SAMPLE.itemsize))
        self._kept: dict[int, np.ndarray] = {}  # By round. It is replaced whole, since other threads read it.
        self.take_if_due()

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
            if round < end and sample[agent]["unique_id"] == unique_id:
                stacks[round] = int(sample[agent]["stack"])
            elif round < end:  # The row was still another's.
                start = round
        return start, stacks
