"""One run of a scenario: the owner of the arrays that the round loop updates."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pokermodel._compile import Rng, records
from pokermodel.base import limits
from pokermodel.base.errors import StrategyError
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.settings import parse_number
from pokermodel.learning.experience import Experience, Tuning
from pokermodel.learning.registry import LEARNING_RULES
from pokermodel.population.round import Orders, play_rounds
from pokermodel.population.scenario.blinds import BlindLevel
from pokermodel.population.scenario.networks import adjacency, network_edges
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.seating import seat_at_random, seat_by_stakes, seat_on_network
from pokermodel.population.turnover import ON_BROKE, populate
from pokermodel.population.world import CensusRow, Memory, Progress, Row, World
from pokermodel.table.lineup import Lineup

_SLICE_SECONDS = 0.05  # Compiled code cannot be interrupted, so it is given work in slices.


class Host(NamedTuple):
    """The model's part in a run whose population has PokerAgent subclasses."""

    find_agent: Callable[[Any, int], Any]
    after_round: Callable[[], None]


class Run:
    """A run without Mesa's objects. `rows` has a `Row` for each agent, and `weights` a row of weights."""

    def __init__(self, scenario: Scenario, index: int = 0, *, compiled: bool = True) -> None:
        self.scenario = scenario = scenario._seeded()
        self.labels = list(scenario.population)
        self.rule = LEARNING_RULES[scenario.learning]
        self.host: Host | None = None
        self._rules = scenario._rules_by_round()
        self.lineup = Lineup(scenario._strategies(), self._rules[0], scenario._agents, compiled=compiled)
        self.rows = records(Row, scenario._agents)
        self.weights = np.zeros((scenario._agents, len(self.labels)))
        self._deaths = np.zeros(len(self.labels), np.int64)
        self._living, self._seated, self._table_ends = np.zeros((3, scenario._agents), np.int64)
        self._world = self._build_world()
        self.now = self._world.now
        self._slice = 1
        self._mark, self._present = np.zeros(1, np.int64), records(CensusRow, len(self.labels))
        self._plain_orders, self._census_orders = Orders(), Orders(marks=self._mark, tallies=self._present)
        self.restart(index)

    def _build_world(self) -> World:
        scenario, hooks = self.scenario, self.lineup.hooks
        self._memories = (Memory * len(self.lineup.memories))(
            *(
                Memory(bytes=kept.view(np.bool_), record_size=kept.itemsize)
                for kept in self.lineup.memories.values()
            )
        )
        world = World(
            stack=scenario.stack,
            seats=scenario.seats,
            reset_stacks=scenario.reset_stacks,
            draws=self.rule.draws,
            compares=self.rule.compares,
            strategy_count=len(self.labels),
            tuning=Tuning(recency=scenario.recency, selection=scenario.selection, mutation=scenario.mutation),
            table=self.lineup.table,
            rows=self.rows,
            weights=self.weights,
            deaths=self._deaths,
            memories=self._memories,
            living=self._living,
            seated=self._seated,
            table_ends=self._table_ends,
        )
        off_network = seat_by_stakes if scenario.seating == "stakes" else seat_at_random
        hooks.bind(world.seat_agents, seat_on_network if scenario._on_network else off_network, World, Rng)
        hooks.bind(world.learn, self.rule.learn, Experience, Tuning)
        hooks.bind(world.on_broke, ON_BROKE[scenario.on_broke], World, Rng)
        return world

    def attach(self, host: Host | None) -> None:
        self.host = host
        for place in agent_classes(self.scenario) if host else ():
            vars(self.lineup.strategies[place])["find_agent"] = host and host.find_agent

    def restart(self, index: int) -> None:
        """Go back to round 0, as the run of that number."""
        scenario, world = self.scenario, self._world
        self.index, self._broken = index, False
        world.key, world.now = run_key(scenario.seed or 0, index), Progress()
        self._use_rules(0)
        self._deaths.fill(0)
        self.lineup.forget()
        own = np.repeat(np.arange(len(self.labels)), list(scenario.population.values()))
        self.edges = None
        if scenario._on_network:
            seed = subkey(world.key, 0) % 2**32
            own = np.random.RandomState(seed).permutation(own)  # NumPy keeps this stream the same for ever.
            self.edges = network_edges(
                scenario.seating, len(own), scenario.neighbours, scenario.rewiring, seed
            )
            world.link_starts, world.links = self._adjacency = adjacency(self.edges, len(own))
        self.rows["lead"] = own
        self.lineup.hooks.run(populate, world)

    def _use_rules(self, start: int) -> None:
        scenario, world, rules = self.scenario, self._world, self._rules[start]
        if bytes(rules) != bytes(self.lineup.table.hand.rules):
            self.lineup.set_rules(rules)
        world.buy_in = at_risk = scenario._buy_in(rules)
        if scenario.reset_stacks or scenario.buy_in_bb is None:
            at_risk = min(at_risk, scenario.stack)
        world.tuning.most_lost, world.tuning.unit = rules.most_lost(at_risk), rules.unit
        if self.rule.even_start:
            world.starting_weight = self.rule.even_start(world.tuning.most_lost, len(self.labels))

    @property
    def over(self) -> bool:
        """Whether too few agents are left to play."""
        return self.now.alive < 2

    def advance(self, rounds: int) -> None:
        """Play so many more rounds."""
        self._play(self._plain_orders, self.now.round + rounds, None)

    def census(self) -> np.ndarray:
        """A `CensusRow` for each strategy, as things stand. The next call reuses the array."""
        self._census_orders.taken = 0
        self.lineup.hooks.run(play_rounds, self._world, self._census_orders)
        return self._present

    def play_to(
        self, marks: Sequence[int] | np.ndarray, between: Callable[[], None] | None = None
    ) -> np.ndarray:
        """Play to each of these rounds in turn, and return a `CensusRow` by mark and strategy.

        `between` is called about twenty times a second, and may raise to stop.
        """
        marks = np.ascontiguousarray(marks, np.int64)
        tallies = records(CensusRow, (len(marks), len(self.labels)))
        self._play(Orders(marks=marks, tallies=tallies), int(marks[-1]), between)
        return tallies

    def _play(self, orders: Orders, last: int, between: Callable[[], None] | None) -> None:
        if self._broken:
            raise StrategyError(
                f"This run was stopped in the middle of round {self.now.round}. Start a new one."
            )
        if last > self.scenario.rounds:
            self.scenario._check_chips(last)
        while True:
            first = self.now.round + 1
            orders.new_blinds = first <= last and first in self._rules
            if orders.new_blinds:
                self._use_rules(first)
            stop = min(
                [last, first + self._slice - 1, *(start - 1 for start in self._rules if start > first)]
            )
            self._play_slice(orders, stop)
            if self.over or self.now.round >= last:
                return
            if between:
                between()

    def _play_slice(self, orders: Orders, stop: int) -> None:
        orders.stop, rounds, began = stop, stop - self.now.round, time.perf_counter()
        self._broken = True
        self.lineup.run(play_rounds, self._world, orders)
        if self.host:
            if rounds > 0:
                self.host.after_round()
        elif rounds == self._slice and time.perf_counter() - began < _SLICE_SECONDS / 4:
            self._slice *= 4
        self._broken = False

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

    def retire(self, agent: int) -> None:
        """Take a living agent out, with its chips."""
        self.now.ledger.left += int(self.rows["stack"][agent])
        self.rows["alive"][agent], self.rows["stack"][agent] = False, 0
        self.now.alive -= 1
        self._living[: self.now.alive] = np.flatnonzero(self.rows["alive"])

    def _arrays(self) -> list[np.ndarray]:
        own = [self.rows, self.weights, self._deaths, self._living, self._seated, self._table_ends]
        return [*own, *self.lineup.memories.values()]

    def __getstate__(self) -> tuple[Any, ...]:
        """Addresses do not survive pickling, so a copy is built anew and given the same numbers."""
        return (
            self.scenario,
            self.index,
            self.lineup.hooks.compiled,
            self.host,
            bytes(self.now),
            self._arrays(),
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        scenario, index, compiled, host, now, arrays = state
        Run.__init__(self, scenario, index, compiled=compiled)
        self.attach(host)
        self._world.now = Progress.from_buffer_copy(now)
        for own, saved in zip(self._arrays(), arrays, strict=True):
            own[...] = saved
        self._use_rules(max(start for start in self._rules if start <= self.now.round))


def parse_run_index(index: object) -> int:
    return parse_number(index, "run", minimum=0, maximum=limits.RUNS.most)


def agent_classes(scenario: Scenario) -> dict[int, Any]:
    """The PokerAgent subclasses in the population, by their place in it."""
    classes = (getattr(strategy, "agent_class", None) for strategy in scenario._strategies())
    return {place: kind for place, kind in enumerate(classes) if kind}
