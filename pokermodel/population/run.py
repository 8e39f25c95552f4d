"""Playing one run of a scenario, by calls to the round loop."""

import pickle
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import cloudpickle
import numpy as np

from pokermodel._compile import compiled, compiling_beside
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.base.settings import parse_number
from pokermodel.base.slices import Slicer
from pokermodel.population.agent_strategy import AgentCallbacks, agent_classes
from pokermodel.population.arriving import take_up
from pokermodel.population.census_sheet import CensusSheet
from pokermodel.population.round import play_rounds, prepare_stacks
from pokermodel.population.run_arrays import RunArrays
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.state import Counters, PlayRequest
from pokermodel.population.turnover import populate, start_founders
from pokermodel.strategies.failures import FAULTS

_prepare_stacks = compiled(prepare_stacks)


class Run(RunArrays):
    """A run without Mesa's objects."""

    def __init__(self, scenario: Scenario, index: int = 0, *, compiled: bool = True) -> None:
        with compiling_beside(play_rounds, _compile_usual_parts) if compiled else nullcontext():
            super().__init__(scenario, index, compiled=compiled)
            self._callbacks: AgentCallbacks | None = None
            self._slicer, self._play_request = Slicer(), PlayRequest()
            self._present = CensusSheet([0], len(self.labels), self.traits)
            self.restart(index)

    def attach(self, callbacks: AgentCallbacks | None) -> None:
        """Let the strategies that stand for PokerAgent subclasses reach their agents."""
        self._callbacks = callbacks
        for place in agent_classes(self.scenario) if callbacks else ():
            self.lineup.supply(place, "find_agent", callbacks and callbacks.find_agent)

    def restart(self, index: int) -> None:
        """Go back to round 0, as the run of that number."""
        self._broken, self.playing = False, False
        self._clear(index)
        self.call(populate)
        if self.learners.needs_starting:
            self.call(start_founders)

    @property
    def agent_class(self) -> Any:
        """The `agent_class` of the model that it belongs to, if any."""
        return self._callbacks and self._callbacks.agent_class

    @property
    def all_compiled(self) -> bool:
        """Whether it plays with no call to Python."""
        return self.lineup.all_compiled and self.learners.compiled and not self._callbacks

    @property
    def over(self) -> bool:
        """Whether too few agents are left to play."""
        return self.now.alive < 2

    @property
    def finished(self) -> bool:
        """Whether it is over, or has played the scenario's last round."""
        return self.over or self.now.round >= self.scenario.rounds

    def step(self, rounds: int = 1, request: PlayRequest | None = None) -> int:
        """Play up to so many rounds in one compiled call, and return how many were played.

        It stops early where Python has work to do: at new blinds or arrivals, or to step users' agents.
        """
        if self._broken:
            raise StrategyError(
                f"This run was stopped in the middle of round {self.now.round}. Start a new one."
            )
        request, first = request or self._play_request, self.now.round + 1
        if self._callbacks:
            rounds = min(rounds, 1)
        elif (coming := bisect_right(self._changes, first)) < len(self._changes):
            rounds = min(rounds, self._changes[coming] - first)
        request.last_round = last = self.now.round + rounds
        if last > self.scenario.rounds:
            self.scenario._check_chips(last)
        if rounds > 0 and first in self._rules:
            self._use_rules(first)
            self.now.may_be_broke = True
        self._broken = True  # It stays so if a user's code raises.
        if rounds > 0 and self.now.round in self._arrivals and not self.over:
            for number, (strategy, count) in enumerate(self._arrivals[self.now.round]):
                self.call(take_up, strategy, count, number)
        if self._callbacks and rounds and not self.over:
            with self.lineup.drawing():
                self._play_with_agents(self._callbacks, request)
        self.call(play_rounds, request)
        self._broken = False
        return self.now.round + 1 - first

    def call(self, entry: Callable[..., None], *arguments: Any) -> None:
        """Call a `compiled` function of the state. An exception names the strategy or rule at fault."""
        self.playing = True
        try:
            self.lineup.run(entry, self.state, *arguments, otherwise=self.learners.suspect)
        except FAULTS as error:
            if not self.learners.may_have_raised(error):
                raise
            raise self.learners.blame(error, self.labels) from error
        finally:
            self.playing = False

    def _play_with_agents(self, callbacks: AgentCallbacks, request: PlayRequest) -> None:
        """Play a round, but leave its census until after the agents' `step`, which may change things."""
        round, request.last_round = request.last_round, self.now.round
        self.call(play_rounds, request)  # Any census that is due before it.
        if self.now.may_be_broke:  # A newborn must exist before it is asked to act.
            self.call(_prepare_stacks)
        callbacks.before_round(round)
        self.call(play_rounds, PlayRequest(last_round=round))
        callbacks.after_round()

    def play_to(
        self, census_rounds: Sequence[int] | np.ndarray, between: Callable[[], None] | None = None
    ) -> np.ndarray:
        """Play to each of these rounds in turn, and return a `CensusRow` by round and strategy.

        `between` is called about twenty times a second, and may raise to stop.
        """
        sheet = CensusSheet(census_rounds, len(self.labels), self.traits)
        request, last = sheet.request, int(census_rounds[-1])
        if last <= self.now.round:
            self.step(0, request)  # There is nothing to play, but the census is still wanted.
        for _ in self._slicer.run(lambda rounds: self.step(rounds, request), last - self.now.round):
            if self.over or self.now.round == last:
                break
            if self._callbacks and self._callbacks.stopped:
                self.census()
                sheet.fill_rest(self._present)
                break
            if between:
                between()
        return sheet.table()

    def census(self) -> np.ndarray:
        """A `CensusRow` for each strategy, as things stand. The next call reuses the array."""
        self._present.request.censuses_taken = 0
        self.lineup.hooks.run(play_rounds, self.state, self._present.request)
        return self._present.table()[0]

    def save(self) -> bytes | None:
        """How it stands, for `load`. None if that cannot all be copied, as with users' agents."""
        if self._callbacks:
            return None
        try:
            return cloudpickle.dumps(self._progress())
        except Exception:
            return None

    def load(self, saved: bytes) -> None:
        """Go to a state that this run, or one of the same scenario and number, has saved."""
        self._resume(pickle.loads(saved))

    def _progress(self) -> tuple[Any, ...]:
        return (
            self.state.key,
            bytes(self.now),
            self._arrays(),
            self.learners.save_copies(),
            self.lineup.save(),
        )

    def _resume(self, progress: tuple[Any, ...]) -> None:
        key, now, arrays, copies, players = progress
        self.state.key, self.state.now = key, Counters.from_buffer_copy(now)
        for own, saved in zip(self._arrays(), arrays, strict=True):
            own[...] = saved
        self.learners.load_copies(copies)
        self._use_rules(max(start for start in self._rules if start <= self.now.round))
        self.lineup.load(players)

    def __getstate__(self) -> tuple[Any, ...]:
        """Addresses do not survive pickling, so a copy is built anew and given the same numbers."""
        return self.scenario, self.index, self.lineup.hooks.compiled, self._callbacks, self._progress()

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        scenario, index, compiled, callbacks, progress = pickled
        Run.__init__(self, scenario, index, compiled=compiled)
        self.attach(callbacks)
        self._resume(progress)


def _compile_usual_parts() -> None:
    """The default scenario's strategies, learning rule and so on. The round calls them by address."""
    Run(Scenario())


def parse_run_index(index: object) -> int:
    return parse_number(index, "run", minimum=0, maximum=limits.RUNS.most)
