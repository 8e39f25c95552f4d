"""Looking back at a run. Its hands are not stored, so a second run with the same seed deals them again."""

from collections.abc import Callable
from typing import NamedTuple

from pokermodel.population.checkpoints import Checkpoints
from pokermodel.population.run import Run
from pokermodel.population.start import start_run
from pokermodel.table.dealer import EVERYONE
from pokermodel.table.recording import HandRecord, Recorder


class LastHand(NamedTuple):
    """An agent's hand, and what it learned from it."""

    round: int
    hand: HandRecord
    seat: int
    weights_before: dict[str, float]
    weights_after: dict[str, float]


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
        """The run as it stood after that round."""
        if self.run.now.round > round or self.run.scenario != self._live.scenario:
            self._start()
        if saved := self._checkpoints.latest(self.run.now.round + 1, round):
            self.run.load(saved)
        self.run.play_to([round], between)
        return self.run

    def hands(
        self, round: int, agent: int = EVERYONE, between: Callable[[], None] | None = None
    ) -> list[HandRecord]:
        """The hands of a round: all of them, or the one that an agent played."""
        run = self.go_to(round - 1, between)
        with self._recorder.watching(agent) as hands:
            run.step()
        return hands

    def last_hand(self, agent: int, between: Callable[[], None] | None = None) -> LastHand | None:
        """The last hand of the agent in this row of the live run, if it has played one."""
        if not (round := int(self._live.rows["last_round"][agent])):
            return None
        self.go_to(round - 1, between)
        before = self._weights(agent)
        (hand,) = self.hands(round, agent)
        seat = [player.agent for player in hand.players].index(agent)
        return LastHand(round, hand, seat, before, self._weights(agent))

    def _weights(self, agent: int) -> dict[str, float]:
        return dict(zip(self.run.labels, self.run.weights[agent].tolist(), strict=True))
