"""The memory of one run: making it, clearing it, and what is read or set in it between rounds."""

from typing import Any

import numpy as np

from pokermodel._compile import Rng, records
from pokermodel.base.rng import run_key, subkey
from pokermodel.learning.learners import Learners
from pokermodel.population.scenario.blinds import BlindLevel
from pokermodel.population.scenario.networks import adjacency, network_edges
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.seating import seat_at_random, seat_by_stakes, seat_on_network
from pokermodel.population.state import AgentRow, Counters, OpponentMemory, RunState
from pokermodel.population.traits import Traits
from pokermodel.population.turnover import ON_BROKE
from pokermodel.strategies.strategy import is_users
from pokermodel.table.lineup import Lineup


class RunArrays:
    """Owns what a `RunState` points to. Each agent has an `AgentRow` in `rows`, and a row of `weights`."""

    def __init__(self, scenario: Scenario, index: int, *, compiled: bool) -> None:
        self.scenario = scenario = scenario._seeded()
        self.labels = scenario._labels
        self._read_schedules()
        self.traits = Traits(scenario)
        self.lineup = Lineup(
            scenario._strategies(),
            self._rules[0],
            scenario._agents,
            key=run_key(scenario.seed or 0, index),
            evolving=self.traits.evolving,
            compiled=compiled,
        )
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
        self.traits.bind(scenario, self.state, self.lineup.hooks)
        if is_users(type(self.learners.rule)):
            self.lineup.expect_users_code(plain=not self.learners.compiled)

    def _read_schedules(self) -> None:
        self._rules, self._arrivals = self.scenario._rules_by_round(), self.scenario._arrivals()
        self._changes = sorted({*self._rules, *(round + 1 for round in self._arrivals)})  # First rounds.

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

    def _clear(self, index: int) -> None:
        """Make all ready for the founders of the run of that number."""
        scenario, state = self.scenario, self.state
        self.index = index
        state.key, state.now = run_key(scenario.seed or 0, index), Counters()
        self.lineup.restart(state.key, self._rules[0])
        self._use_rules(0)
        self._deaths.fill(0)
        self.profits.fill(0)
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

    def _use_rules(self, start: int) -> None:
        """Put in force the blinds that begin at this round, and the numbers that follow from them."""
        scenario, state, rules = self.scenario, self.state, self._rules[start]
        if bytes(rules) != bytes(self.lineup.table.hand.rules):
            self.lineup.set_rules(rules)
        state.buy_in = at_risk = scenario._buy_in(rules)
        if scenario.reset_stacks or scenario.buy_in_bb is None:
            at_risk = min(at_risk, scenario.stack)
        experience = state.learning.experience
        experience.most_lost, experience.big_blind = rules.most_lost(at_risk), rules.unit

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round, and record that in the scenario's `blind_schedule`."""
        start = self.now.round + 1
        others = [level for level in self.scenario.blind_schedule if level.round != start]
        self.scenario = self.scenario.replace(
            blind_schedule=[*others, BlindLevel(start, small_blind, big_blind, ante)]
        )
        self._read_schedules()

    def tables(self) -> list[np.ndarray]:
        """The rows that sat at each table in the last round, from the button's left to the button."""
        return np.split(self._seated, self._table_ends[: self.now.table_count])[:-1]

    def reseed(self, seed: int) -> None:
        """From the next round on, draw as this run of another seed does."""
        self.state.key = run_key(seed, self.index)
        self.lineup.reseed(self.state.key)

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
