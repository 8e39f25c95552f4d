"""Looking back at a run. Its hands are not stored, so a second run with the same seed deals them again."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from pokermodel.game.records import HandRecord, PlayerRecord
from pokermodel.population.run import Run
from pokermodel.population.start import start_run
from pokermodel.table.dealer import EVERYONE
from pokermodel.table.recording import Recorder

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

    def after_play(self, seconds: float) -> None:
        """Say that the run has played for so long, which may make it time to save."""
        self._seconds_left -= seconds
        if self._seconds_left > 0:
            return
        began, state = time.thread_time(), self._run.save()
        self._seconds_left = max(_SECONDS_APART, _PLAY_PER_SAVE * (time.thread_time() - began))
        if state is None or len(state) * _LATEST > _MOST_BYTES:
            self._seconds_left = math.inf  # It is never tried again.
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


class LastSitting(NamedTuple):
    """An agent's hands in the last round that it played, and what it gained and learned by them."""

    round: int
    agent: int
    hands: list[HandRecord]
    gain: int
    place: str  # In a freeze-out: "2", or "2 to 3" where they are shared.
    learned: dict[str, float]  # The change in each strategy's weight.

    def own(self, hand: int) -> PlayerRecord:
        return next(player for player in self.hands[hand].players if player.agent == self.agent)


class Replay:
    """A second run that repeats a live one. To go back, it starts again from a checkpoint or round 0."""

    def __init__(self, live: Run, checkpoints: Checkpoints | None = None) -> None:
        self._live, self._checkpoints = live, checkpoints or Checkpoints(live)
        self._start()

    def _start(self) -> None:
        live = self._live
        self.run = start_run(
            live.scenario, live.index, compiled=live.lineup.hooks.compiled, agent_class=live.agent_class
        )
        self._recorder = Recorder(self.run.lineup)

    def go_to(self, round: int, between: Callable[[], None] | None = None) -> Run:
        """The run as it stood after that round, with those who then joined or were removed."""
        if self.run.now.round > round or self.run.scenario != self._live.scenario:
            self._start()
        if saved := self._checkpoints.latest(self.run.now.round + 1, round):
            self.run.load(saved)
        for made, change, numbers in self._live.journal[len(self.run.journal) :]:
            if made <= round:
                self.run.play_to([made], between)
                self.run.redo(change, numbers)
        self.run.play_to([round], between)
        return self.run

    def hands(
        self, round: int, agent: int = EVERYONE, between: Callable[[], None] | None = None
    ) -> list[HandRecord]:
        """The hands of a round: all of them, table by table, or those that an agent played."""
        run = self.go_to(round - 1, between)
        with self._recorder.watching(agent) as hands:
            run.step()
        tables = {row: at for at, rows in enumerate(run.tables() if hands[1:] else ()) for row in rows}
        return sorted(hands, key=lambda hand: tables.get(hand.players[0].agent, 0))

    def last_sitting(self, agent: int, between: Callable[[], None] | None = None) -> LastSitting | None:
        """That of the agent in this row of the live run, if it has played."""
        if not (round := int(self._live.rows["last_round"][agent])):
            return None
        before = self.go_to(round - 1, between).weights[agent].copy()
        hands, place = self.hands(round, agent), ""
        if self.run.scenario._freezes_out:
            chair = self.run.state.sittings.chairs[int((self.run._seated == agent).argmax())]
            place = str(chair.place) + f" to {chair.place + chair.equals - 1}" * (chair.equals > 1)
        learned = dict(zip(self.run.labels, (self.run.weights[agent] - before).tolist(), strict=True))
        return LastSitting(round, agent, hands, int(self.run.rows["gain"][agent]), place, learned)
