"""Saved states of a run, from which a replay can start in place of round 0."""

import time

from pokermodel.population.run import Run

_MOST = 256
_MOST_BYTES = 32 * 2**20
_SECONDS_APART = 0.1  # Of play, which is about what it takes to replay from one to the next.
_PLAY_PER_SAVE = 20  # At least so many times as long is spent playing as saving.
_LATEST = 2  # So many are always kept, since the last hand of a living agent follows one of them.


class Checkpoints:
    """Keeps the latest states, and as many earlier ones as fit, evenly spread."""

    def __init__(self, run: Run) -> None:
        self._run, self._seconds_left = run, _SECONDS_APART
        self._saved: dict[int, bytes] = {}  # By round. It is replaced whole, since other threads read it.
        self._possible = True

    def after_play(self, seconds: float) -> None:
        """Say that the run has played for so long, which may make it time to save."""
        self._seconds_left -= seconds
        if self._seconds_left > 0 or not self._possible:
            return
        began, state = time.thread_time(), self._run.save()
        self._seconds_left = max(_SECONDS_APART, _PLAY_PER_SAVE * (time.thread_time() - began))
        if state is None or len(state) * _LATEST > _MOST_BYTES:
            self._possible = False
            return
        saved = {**self._saved, self._run.now.round: state}
        while len(saved) > _MOST or (len(saved) > _LATEST and sum(map(len, saved.values())) > _MOST_BYTES):
            rounds = [0, *saved]
            places = range(1, len(rounds) - _LATEST)
            del saved[rounds[min(places, key=lambda place: rounds[place + 1] - rounds[place - 1])]]
        self._saved = saved

    def latest(self, first: int, last: int) -> bytes | None:
        """The last state that was saved from one round to another, if any."""
        saved = self._saved
        return next((saved[round] for round in reversed(saved) if first <= round <= last), None)
