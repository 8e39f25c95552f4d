"""One run of a scenario: the owner of the arrays that the round loop updates."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pokermodel._compile import Rng, compiled, records
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.settings import parse_number
from pokermodel.base.slices import Slicer
from pokermodel.learning.learners import Learners
from pokermodel.population.agent_strategy import AgentCallbacks, agent_classes
from pokermodel.population.arriving import take_up
from pokermodel.population.round import play_rounds, prepare_stacks
from pokermodel.population.scenario.blinds import BlindLevel
from pokermodel.population.scenario.networks import adjacency, network_edges
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.seating import seat_at_random, seat_by_stakes, seat_on_network
from pokermodel.population.state import AgentRow, CensusRow, Counters, OpponentMemory, PlayRequest, RunState
from pokermodel.population.traits import Traits
from pokermodel.population.turnover import ON_BROKE, populate, start_founders
from pokermodel.strategies.failures import FAULTS
from pokermodel.table.lineup import Lineup

_prepare_stacks = compiled(prepare_stacks)


class Run:
    """A run without Mesa's objects. Each agent has an `AgentRow` in `rows`, and a row of `weights`."""

    def __init__(self, scenario: Scenario, index: int = 0, *, compiled: bool = True) -> None:
        self.scenario = scenario = scenario._seeded()
        self.labels = scenario._labels
        self._callbacks: AgentCallbacks | None = None
        self._rules, self._arrivals = scenario._rules_by_round(), scenario._arrivals()
        self.lineup = Lineup(scenario._strategies(), self._rules[0], scenario._agents, compiled=compiled)
        self.rows = records(AgentRow, scenario._agents)
        self.departed = records(AgentRow, scenario._agents if scenario.on_broke == "replace" else 0)
        self._starting_strategies = np.repeat(np.arange(len(self.labels)), list(scenario.population.values()))
        self._deaths, self.profits = np.zeros(len(self.labels), np.int64), np.zeros(len(self.labels))
        self.living, self._seated, self._table_ends = np.zeros((3, scenario._agents), np.int64)
        self.state = self._build_state()
        self.learners = Learners(
            scenario._rule(), self.state.learning, scenario._agents, len(self.labels), self.lineup.hooks
        )
        self.now, self.weights = self.state.now, self.learners.weights
        self.traits = Traits(scenario, self.state, self.lineup)
        self._slicer = Slicer()
        self._round_zero, self._census = np.zeros(1, np.int64), records(CensusRow, len(self.labels))
        self._moments = self.traits.new_moments(1)
        self._play_request = PlayRequest()
        self._census_request = PlayRequest(
            census_rounds=self._round_zero, censuses=self._census, moments=self._moments
        )
        self.restart(index)

    def _build_state(self) -> RunState:
        scenario, hooks = self.scenario, self.lineup.hooks
        self._memories = (OpponentMemory * len(self.lineup.memories))(
            *(
                OpponentMemory(bytes=kept.view(np.bool_), record_size=kept.itemsize)
                for kept in self.lineup.memories.values()
            )
        )
        state = RunState(
            stack=scenario.stack,
            seats=scenario.seats,
            reset_stacks=scenario.reset_stacks,
            strategy_count=len(self.labels),
            table=self.lineup.table,
            rows=self.rows,
            departed=self.departed,
            deaths=self._deaths,
            profits=self.profits,
            memories=self._memories,
            living=self.living,
            seated=self._seated,
            table_ends=self._table_ends,
        )
        for name in ("recency", "selection", "mutation"):
            setattr(state.learning.experience, name, getattr(scenario, name))
        off_network = seat_by_stakes if scenario.seating == "stakes" else seat_at_random
        hooks.bind(state.seat_agents, seat_on_network if scenario._on_network else off_network, RunState, Rng)
        hooks.bind(state.on_broke, ON_BROKE[scenario.on_broke], RunState, Rng)
        return state

    def attach(self, callbacks: AgentCallbacks | None) -> None:
        """Let the strategies that stand for PokerAgent subclasses reach their agents."""
        self._callbacks = callbacks
        for place in agent_classes(self.scenario) if callbacks else ():
            vars(self.lineup.strategies[place])["find_agent"] = callbacks and callbacks.find_agent

    def restart(self, index: int) -> None:
        """Go back to round 0, as the run of that number."""
        scenario, state = self.scenario, self.state
        self.index, self._broken, self.playing = index, False, False
        state.key, state.now = run_key(scenario.seed or 0, index), Counters()
        self._use_rules(0)
        self._deaths.fill(0)
        self.profits.fill(0)
        self.lineup.forget()
        own, self.edges = self._starting_strategies, None
        if scenario._on_network:
            seed = subkey(state.key, 0) % 2**32
            own = np.random.RandomState(seed).permutation(own)  # NumPy keeps this stream the same for ever.
            self.edges = network_edges(
                scenario.seating, len(own), scenario.neighbours, scenario.rewiring, seed
            )
            state.link_starts, state.links = self._adjacency = adjacency(self.edges, len(own))
        self.rows["strategy"], self.rows["parent_id"] = own, 0
        self.weights.fill(0)
        self.traits.restart()
        self.call(populate)
        if self.learners.needs_starting:
            self.call(start_founders)

    def _use_rules(self, start: int) -> None:
        """Put in force the blinds that begin at this round, and the numbers that follow from them."""
        scenario, state, rules = self.scenario, self.state, self._rules[start]
        if bytes(rules) != bytes(self.lineup.table.hand.rules):
            self.lineup.set_rules(rules)
            self.traits.prepare()
        state.buy_in = at_risk = scenario._buy_in(rules)
        if scenario.reset_stacks or scenario.buy_in_bb is None:
            at_risk = min(at_risk, scenario.stack)
        experience = state.learning.experience
        experience.most_lost, experience.big_blind = rules.most_lost(at_risk), rules.unit

    @property
    def agent_class(self) -> Any:
        """The `agent_class` of the model that it belongs to, if any."""
        return self._callbacks and self._callbacks.agent_class

    @property
    def all_compiled(self) -> bool:
        """Whether it plays with no call to Python."""
        return (
            self.lineup.all_compiled
            and self.learners.compiled
            and self.traits.compiled
            and not self._callbacks
        )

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
        elif rounds > 1 and (len(self._rules) > 1 or self._arrivals):
            starts = [*self._rules, *(round + 1 for round in self._arrivals)]
            rounds = min([rounds, *(start - first for start in starts if start > first)])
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
            self._play_with_agents(self._callbacks, request)
        self.call(play_rounds, request)
        self._broken = False
        return self.now.round + 1 - first

    def call(self, entry: Callable[..., None], *arguments: Any) -> None:
        """Call a `compiled` function of the state. An exception names the strategy or rule at fault."""
        self.playing = True
        try:
            self.lineup.run(entry, self.state, *arguments)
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
        census_rounds = np.ascontiguousarray(census_rounds, np.int64)
        censuses = records(CensusRow, (len(census_rounds), len(self.labels)))
        moments, last = self.traits.new_moments(len(census_rounds)), int(census_rounds[-1])
        request = PlayRequest(census_rounds=census_rounds, censuses=censuses, moments=moments)
        if last <= self.now.round:
            self.step(0, request)  # There is nothing to play, but the census is still wanted.
        for _ in self._slicer.run(lambda rounds: self.step(rounds, request), last - self.now.round):
            if self.over or self.now.round == last:
                break
            if self._callbacks and self._callbacks.stopped:
                self.census()
                censuses[request.censuses_taken :], moments[request.censuses_taken :] = (
                    self._census,
                    self._moments,
                )
                break
            if between:
                between()
        return self.traits.with_moments(censuses, moments)

    def census(self) -> np.ndarray:
        """A `CensusRow` for each strategy, as things stand. The next call reuses the array."""
        self._census_request.censuses_taken = 0
        self.lineup.hooks.run(play_rounds, self.state, self._census_request)
        return self.traits.with_moments(self._census, self._moments[0])

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round, and record that in the scenario's `blind_schedule`."""
        start = self.now.round + 1
        others = [level for level in self.scenario.blind_schedule if level.round != start]
        self.scenario = self.scenario.replace(
            blind_schedule=[*others, BlindLevel(start, small_blind, big_blind, ante)]
        )
        self._rules = self.scenario._rules_by_round()

    def tables(self) -> list[np.ndarray]:
        """The rows that sat at each table in the last round, from the button's left to the button."""
        return np.split(self._seated, self._table_ends[: self.now.table_count])[:-1]

    def reseed(self, seed: int) -> None:
        """From the next round on, draw as this run of another seed does."""
        self.state.key = run_key(seed, self.index)

    def take_departed(self, agent: int) -> Any:
        """The last state of the first agent to be replaced in this row since the last call."""
        row = self.departed[agent].copy()
        row["alive"], self.departed["unique_id"][agent] = False, 0
        return row

    def _arrays(self) -> list[np.ndarray]:
        own = [
            self.rows,
            self.departed,
            *self.learners.arrays,
            self.traits.values,
            self._deaths,
            self.profits,
            self.living,
            self._seated,
            self._table_ends,
        ]
        return [*own, *self.lineup.memories.values()]

    @property
    def nbytes(self) -> int:
        """The memory that its arrays take."""
        return sum(array.nbytes for array in self._arrays())

    def __getstate__(self) -> tuple[Any, ...]:
        """Addresses do not survive pickling, so a copy is built anew and given the same numbers."""
        return (
            self.scenario,
            self.index,
            self.lineup.hooks.compiled,
            self._callbacks,
            self.state.key,
            bytes(self.now),
            self._arrays(),
            self.learners.save_copies(),
            self.lineup.save_fields(),
        )

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        scenario, index, compiled, callbacks, key, now, arrays, copies, fields = pickled
        Run.__init__(self, scenario, index, compiled=compiled)
        self.attach(callbacks)
        self.state.key, self.state.now = key, Counters.from_buffer_copy(now)
        for own, saved in zip(self._arrays(), arrays, strict=True):
            own[...] = saved
        self.learners.load_copies(copies)
        self._use_rules(max(start for start in self._rules if start <= self.now.round))
        self.lineup.load_fields(fields)


def parse_run_index(index: object) -> int:
    return parse_number(index, "run", minimum=0, maximum=limits.RUNS.most)
