"""One run of a scenario: its memory, and the calls to the round loop that play it."""

import math
import pickle
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Self

import cloudpickle
import numpy as np

from pokermodel._compile import Rng, compiled, grown, records
from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.rng import run_key, subkey
from pokermodel.base.settings import parse_number
from pokermodel.base.slices import Slicer
from pokermodel.game.position import Position
from pokermodel.game.rules import Rules
from pokermodel.learning.learners import Learners
from pokermodel.population.agent_strategy import AgentCallbacks, agent_classes
from pokermodel.population.heredity import Traits
from pokermodel.population.round import (
    ON_BROKE,
    play_rounds,
    populate,
    prepare_stacks,
    seat_at_random,
    seat_by_stakes,
    seat_on_network,
    start_founders,
    start_newcomer,
    switch_strategy,
)
from pokermodel.population.scenario.lists import BlindLevel
from pokermodel.population.scenario.networks import adjacency, network_edges
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.sittings import play_sittings
from pokermodel.population.state import (
    EXPLOITABILITY,
    AgentRow,
    AgentTables,
    CensusRow,
    Chair,
    Counters,
    Moments,
    OpponentMemory,
    PlayRequest,
    RunState,
    Sitting,
)
from pokermodel.solving.behaviour import Known
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.policy import Policy
from pokermodel.strategies.bots.learner import Learner, learned_policy
from pokermodel.strategies.failures import FAULTS
from pokermodel.strategies.strategy import is_users
from pokermodel.table.lineup import Lineup

_prepare_stacks = compiled(prepare_stacks)


class Run:
    """A run without Mesa's objects. It owns all that its `RunState` points to.

    Each agent has an `AgentRow` in `rows`, and a row of `weights`. The arrays are replaced when they grow.
    """

    def __init__(self, scenario: Scenario, index: int = 0, *, compiled: bool = True) -> None:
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
        self.rows, self.departed = records(AgentRow, 0), records(AgentRow, 0)
        self.living = self._seated = self._table_ends = np.zeros(0, np.int64)
        self._starting_strategies = np.repeat(np.arange(len(self.labels)), list(scenario.population.values()))
        self._deaths, self.profits = np.zeros(len(self.labels), np.int64), np.zeros(len(self.labels))
        self._tallies = np.zeros((len(self.labels), 1 + scenario.seats))
        self.state = self._build_state()
        self.learners = Learners(
            scenario._rule(), self.state.learning, scenario._agents, len(self.labels), self.lineup.hooks
        )
        self.now = self.state.now
        # A sitting often takes a whole stack, and if its losers did not learn, nobody would.
        learns_from_ruin = scenario.table_hands != 1 or self.learners.rule._peer_is_winner
        self.state.broke_learn = learns_from_ruin and scenario.on_broke == "rebuy"
        if scenario.table_hands != 1:
            self._bind_sittings()
        self._allocate(scenario._agents)
        if is_users(type(self.learners.rule)):
            self.lineup.expect_users_code(plain=not self.learners.compiled)
        self._callbacks: AgentCallbacks | None = None
        self._slicer, self._play_request = Slicer(), PlayRequest()
        self._present = _CensusSheet([0], self)
        self.restart(index)

    def _read_schedules(self) -> None:
        self._rules, self._arrivals = self.scenario._rules_by_round(), self.scenario._arrivals()
        self._changes = sorted({*self._rules, *(round + 1 for round in self._arrivals)})  # First rounds.
        steps = pairwise(self._rules.items())
        self._first_rise = next((at for (_, old), (at, new) in steps if new.entry > old.entry), math.inf)

    def _build_state(self) -> RunState:
        scenario, hooks = self.scenario, self.lineup.hooks
        state = RunState(
            stack=scenario.stack,
            seats=scenario.seats,
            reset_stacks=scenario.reset_stacks,
            strategy_count=len(self.labels),
            table=self.lineup.table,
            deaths=self._deaths,
            profits=self.profits,
            tallies=self._tallies,
        )
        for name in ("recency", "selection", "mutation"):
            setattr(state.learning.experience, name, getattr(scenario, name))
        off_network = seat_by_stakes if scenario.seating == "stakes" else seat_at_random
        hooks.bind(state.seat_agents, seat_on_network if scenario._on_network else off_network, RunState, Rng)
        hooks.bind(state.on_broke, ON_BROKE[scenario.on_broke], RunState, Rng)
        return state

    def _allocate(self, agents: int) -> None:
        """Give its own arrays so many rows, and point the state at them and at those of its parts."""
        scenario, state = self.scenario, self.state
        state.rows = self.rows = grown(self.rows, agents)
        state.departed = self.departed = grown(self.departed, agents * (scenario.on_broke == "replace"))
        state.living = self.living = grown(self.living, agents)
        state.seated = self._seated = grown(self._seated, agents)
        state.table_ends = self._table_ends = grown(self._table_ends, agents)
        chairs = agents * (scenario.table_hands != 1)
        state.sittings.chairs, state.sittings.going = records(Chair, chairs), records(Sitting, chairs // 2)
        kept = self.lineup.memories.values()
        memories = [OpponentMemory(bytes=each.view(np.bool_), record_size=each.itemsize) for each in kept]
        state.memories = self._memories = (OpponentMemory * len(memories))(*memories)
        own = [each.view(np.int64) for each in self.lineup.tables.values() if len(each) == len(self.rows)]
        state.tables = self._tables = (AgentTables * len(own))(
            *(AgentTables(words=each.ravel(), size=each.shape[1]) for each in own)
        )
        self.weights = self.learners.weights
        self.traits.bind(scenario, state, self.lineup.hooks)

    def _grow(self, agents: int) -> None:
        limits.RUN_BYTES.check(self.scenario._memory_bytes(agents))
        self.scenario._check_chips(self.scenario.rounds, agents)
        self.learners.grow(agents)
        self.traits.grow(agents)
        self.lineup.grow(agents, self.traits.evolving)
        self._allocate(agents)

    def _bind_sittings(self) -> None:
        scenario, sittings, lineup = self.scenario, self.state.sittings, self.lineup
        lineup.hooks.bind(sittings.play, play_sittings, RunState, Rng)
        sittings.freeze_out, sittings.level_hands = scenario._freezes_out, scenario.level_hands
        sittings.hands = 0 if scenario._freezes_out else int(scenario.table_hands)
        sittings.house_rules = Rules(rake=scenario.rake, rake_cap=scenario.rake_cap or 0)
        for place, percent in enumerate(scenario._prizes):
            sittings.prizes[place] = round(10_000 * percent)
        # The built-in strategies read the present blinds from their view, and so need no call to Python.
        places = [place for place, each in enumerate(lineup.strategies) if _has_users_prepare(type(each))]
        if places:
            lineup.hooks.bind_python(sittings.new_blinds, lambda *_: lineup.prepare_again(places))

    def restart(self, index: int) -> None:
        """Go back to round 0, as the run of that number."""
        scenario, state = self.scenario, self.state
        self.index, self._broken, self.playing = index, False, False
        self.journal: list[tuple[int, str, tuple[int, ...]]] = []  # See `_note`.
        state.key, state.now = run_key(scenario.seed or 0, index), Counters()
        self.lineup.restart(state.key, self._rules[0])
        self._use_rules(0)
        self._deaths.fill(0)
        self.profits.fill(0)
        self._tallies.fill(0)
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
        # Once the blinds have risen, a short stack goes all in for what it has, as in a tournament.
        state.least_stack = 0 if scenario.reset_stacks else 1 if start >= self._first_rise else rules.entry
        state.buy_in = at_risk = scenario._buy_in(rules)
        if scenario.reset_stacks or scenario.buy_in_bb is None:
            at_risk = min(at_risk, scenario.stack)
        experience = state.learning.experience
        if not scenario._freezes_out:
            at_risk = min(at_risk, int(scenario.table_hands) * rules.most_lost(at_risk))
        experience.most_lost, experience.big_blind = at_risk, rules.unit

    def attach(self, callbacks: AgentCallbacks | None) -> None:
        """Let the strategies that stand for PokerAgent subclasses reach their agents."""
        self._callbacks = callbacks
        for place in agent_classes(self.scenario) if callbacks else ():
            self.lineup.supply(place, "find_agent", callbacks and callbacks.find_agent)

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
            self.scenario._check_chips(last, len(self.rows))
        if rounds > 0 and first in self._rules:
            self._use_rules(first)
        self._broken = True  # It stays so if a user's code raises.
        if rounds > 0 and self.now.round in self._arrivals and not self.over:
            for number, (strategy, count) in enumerate(self._arrivals[self.now.round]):
                self.call(switch_strategy, strategy, count, number)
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
        sheet = _CensusSheet(census_rounds, self)
        for line in sheet.measured_lines:
            self._play_until(int(census_rounds[line]), sheet, between)
            sheet.exploitability[line] = self._exploitabilities()
        self._play_until(int(census_rounds[-1]), sheet, between)
        return sheet.table()

    def _play_until(self, last: int, sheet: "_CensusSheet", between: Callable[[], None] | None) -> None:
        request = sheet.request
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

    def census(self, *, measuring: bool = False) -> np.ndarray:
        """A `CensusRow` for each strategy, as things stand. The next call reuses the array."""
        self._present.request.censuses_taken = 0
        self.lineup.hooks.run(play_rounds, self.state, self._present.request)
        if every := self.scenario.measure_every:
            is_due = measuring and (self.now.round % every == 0 or self.finished)
            self._present.exploitability[0] = self._exploitabilities() if is_due else math.nan
        return self._present.table()[0]

    def policy(self, agent: int | None = None) -> Policy:
        """How the living learners play now, taken together; or how the agent of this row does."""
        rows = self.living[: self.now.alive] if agent is None else np.array([agent])
        if not (tables := self._learners_among(rows)):
            whose = "No living agent plays" if agent is None else "This agent does not play"
            raise InputError(f"{whose} `learner`, so there is no policy that was learned.")
        return learned_policy(self.lineup.table.hand.rules, list(tables.values()))

    def _learners_among(self, rows: np.ndarray) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """For each learning strategy that any of them plays: its tables, and their rows."""
        return {
            place: (tables, players)
            for place, tables in self.lineup.tables.items()
            if isinstance(self.lineup.strategies[place], Learner)
            and len(players := rows[self.rows["strategy"][rows] == place])
        }

    def _exploitabilities(self) -> list[float]:
        """That of each strategy's living agents together, if they are learners."""
        rules, found = Rules.from_buffer_copy(self.lineup.table.hand.rules), [math.nan] * len(self.labels)
        for place, tables in self._learners_among(self.living[: self.now.alive]).items():
            behaviour = Known.of(learned_policy(rules, [tables]), Position.start(rules, rules.usual_stack))
            found[place] = max(float(best_reply(behaviour).exploitability) / rules.unit, 0.0)
        return found

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round, and record that in the scenario's `blind_schedule`."""
        start = self.now.round + 1
        others = [level for level in self.scenario.blind_schedule if level.round != start]
        self.scenario = self.scenario.replace(
            blind_schedule=[*others, BlindLevel(start, small_blind, big_blind, ante)]
        )
        self._read_schedules()

    def reseed(self, seed: int) -> None:
        """From the next round on, draw as this run of another seed does."""
        self.state.key = run_key(seed, self.index)
        self.lineup.reseed(self.state.key)

    def tables(self) -> list[np.ndarray]:
        """The rows that sat at each table in the last round, from the button's left to the button."""
        return np.split(self._seated, self._table_ends[: self.now.table_count])[:-1]

    @property
    def rows_used(self) -> int:
        """The rows after these are spare."""
        return int(np.count_nonzero(self.rows["unique_id"]))

    def free_row(self) -> int:
        """The first row with no living agent. If there is none, the arrays double."""
        if (full := len(self.rows)) == self.now.alive:
            if self.scenario._on_network:
                raise InputError("On a network an agent can join only at a free node, and there is none.")
            limits.AGENTS.check(full + 1)
            self._grow(min(2 * full, limits.AGENTS.most))
        return int(self.rows["alive"].argmin())

    def admit(self, strategy: int, stack: int) -> None:
        """Put a new agent in the `free_row`."""
        self.traits.restart(agent := self.free_row())
        self.call(start_newcomer, agent, strategy, stack)
        self._note("admit", strategy, stack)

    def retire(self, agent: int) -> None:
        """Take a living agent out, with its chips."""
        self.now.ledger.left += int(self.rows["stack"][agent])
        self.rows["alive"][agent], self.rows["removed"][agent], self.rows["stack"][agent] = False, True, 0
        self._note("retire", agent)

    def _note(self, change: str, *numbers: int) -> None:
        """List the living. A change from outside a round goes in the `journal`, for a replay to `redo`."""
        living = self.rows["alive"].nonzero()[0]
        self.now.alive, self.living[: len(living)] = len(living), living
        if not self._broken:
            self.journal.append((self.now.round, change, numbers))

    def redo(self, change: str, numbers: tuple[int, ...]) -> None:
        getattr(self._callbacks or self, change)(*numbers)

    def take_departed(self, agent: int) -> Any:
        """The last state of the first agent to be replaced in this row since the last call."""
        row = self.departed[agent].copy()
        row["alive"], self.departed["unique_id"][agent] = False, 0
        return row

    def _arrays(self) -> list[np.ndarray]:
        agents = [self.rows, self.departed, self.living, self.traits.values, *self.learners.arrays]
        learned = [*self.lineup.memories.values(), *self.lineup.tables.values()]
        return [*agents, *learned, self._seated, self._table_ends, self._deaths, self.profits, self._tallies]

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
        copies, players = self.learners.save_copies(), self.lineup.save()
        return self.state.key, bytes(self.now), list(self.journal), self._arrays(), copies, players

    def _resume(self, progress: tuple[Any, ...]) -> None:
        key, now, journal, arrays, copies, players = progress
        self.journal = list(journal)
        if len(arrays[0]) > len(self.rows):
            self._grow(len(arrays[0]))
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


class _CensusSheet:
    """Owns the arrays of a `request` for a census at each of these rounds."""

    def __init__(self, rounds: Sequence[int] | np.ndarray, run: Run) -> None:
        self._rounds, self._traits = np.ascontiguousarray(rounds, np.int64), run.traits
        self._censuses = records(CensusRow, (len(rounds), len(run.labels)))
        self._moments = records(Moments, (len(rounds), len(run.traits.parameters)))
        self._tallied = run.scenario._tallies
        self._tallies = np.zeros((len(rounds), *(run._tallies.shape if self._tallied else (0,))))
        self.request = PlayRequest(
            census_rounds=self._rounds, censuses=self._censuses, moments=self._moments, tallies=self._tallies
        )
        # The learners are measured at the first census on or after each multiple, and at the last.
        every = run.scenario.measure_every
        self.exploitability = np.full(self._censuses.shape if every else 0, np.nan)
        stretches: Any = self._rounds[:-1] // every if every else []
        firsts = np.flatnonzero(np.diff(stretches, prepend=-1)).tolist()
        self.measured_lines = [*firsts, len(self._rounds) - 1] if every else []

    def fill_rest(self, present: Self) -> None:
        """Repeat one census for all the rounds that were not reached."""
        taken = self.request.censuses_taken
        self._censuses[taken:], self._moments[taken:] = present._censuses, present._moments
        self._tallies[taken:] = present._tallies

    def table(self) -> np.ndarray:
        """A `CensusRow` by round and strategy, with any moments of evolving parameters, and tallies."""
        if not (self._traits.parameters or self._tallied or self.measured_lines):
            return self._censuses
        columns = {name: self._censuses[name] for name in CensusRow._layout}
        columns |= self._traits.moment_columns(self._moments, self._censuses.shape[1])
        columns |= {name: self._tallies[..., place] for name, place in self._tallied.items()}
        columns |= {EXPLOITABILITY: self.exploitability} if self.measured_lines else {}
        wide = np.empty(self._censuses.shape, [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            wide[name] = column
        return wide


def _has_users_prepare(kind: type) -> bool:
    return is_users(next(base for base in kind.__mro__ if "prepare" in vars(base)))


def parse_run_index(index: object) -> int:
    return parse_number(index, "run", minimum=0, maximum=limits.RUNS.most)
