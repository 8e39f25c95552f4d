"""The Mesa model: a population of agents that plays poker, learns and goes broke.

One step is one round, and a round has five phases, each a function in `round.py`:

1. Seat: the living agents are put at tables.
2. Choose: each picks a strategy, by the weights that it has learned.
3. Play: every table plays one hand, or a sitting of many (`sittings.py`), and chips change owners.
4. Learn: the learning rule updates each player's weights from its result.
5. Remove the broke: whoever has run out of chips dies, buys in again or is replaced.

For speed, those phases are compiled and work on arrays, which a `Run` owns. Each agent in `agents.py`
shows its own row of the arrays, and the `Roster` adds and removes agents as rows change owners.
"""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain, product
from operator import attrgetter
from typing import Any

import mesa
import numpy as np

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.rng import LARGEST_SEED, run_key
from pokermodel.base.settings import parse_number
from pokermodel.population.agent_strategy import with_agent_class
from pokermodel.population.agents import PokerAgent, evolving_values
from pokermodel.population.roster import Roster
from pokermodel.population.run import Run, parse_run_index
from pokermodel.population.scenario.scenario import Scenario, as_scenario, parse_setting
from pokermodel.population.state import EXPLOITABILITY, OUTCOMES
from pokermodel.solving.policy import Policy
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import result_label

Seed = int | np.random.Generator | np.random.SeedSequence
_OPTIONS = ("run", "rng", "agent_class", "model_reporters", "agent_reporters", "agent_data", "compiled")
_AGENT_COLUMNS = (
    "stack",
    "previous_stack",
    "strategy",
    "strategy_used",
    "hand",
    "rank",
    "represented_hand",
    "bluffing",
    "perceived_equity",
    "last_action",
    "chips_in_pot",
    "hands_survived",
    "gain",
)


class _MesaModel(mesa.Model):
    """`mesa.Model`, behaving alike from Mesa 3.3 to 3.5."""

    def _do_step(self) -> None:
        """Mesa 3.5 schedules the next step only if this one returns, so schedule it after an error too."""
        try:
            super()._do_step()
        except BaseException:
            self._default_schedule._schedule_next(self.time + 1)
            raise

    def _wrapped_step(self) -> None:
        """Mesa 3.3's `batch_run` reports up to the step before the last, so count one more when we stop."""
        super()._wrapped_step()
        if not self.running and not hasattr(self.datacollector, "_collection_steps"):
            caller = sys._getframe(1)
            if (
                caller.f_globals["__name__"] == "mesa.batchrunner"
                and self.steps <= caller.f_locals["max_steps"]
            ):
                self.steps += 1

    def _register_as(self, agent: mesa.Agent, unique_id: int, *, listed: bool = True) -> None:
        """Give a new agent this id instead of Mesa's, and put it among `agents` if it is to be `listed`."""
        # Mesa 3.3 has just numbered it from a global counter, which would keep the model in memory.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        agent.unique_id = self.agent_id_counter = unique_id  # Later versions number it from this one.
        if listed:
            super().register_agent(agent)

    def _count_steps(self, steps: int) -> None:
        """Move Mesa's clock on, for steps that were taken without calling `step`."""
        self.steps += steps
        if hasattr(self, "time"):  # From Mesa 3.4.
            self.time += steps
        if hasattr(self, "_default_schedule"):  # From Mesa 3.5, the next step is an event with a time.
            self._default_schedule._current_event.time += steps


class PokerModel(_MesaModel):
    """A population of agents that plays poker, learns and goes broke. One step is one round.

    Give it a `Scenario`, a scenario's settings by name, or both. With `run=n` it repeats run n of
    `simulate`. `rng` is Mesa's name for the seed. Every agent is an `agent_class`. The reporters add
    columns, as in Mesa's `DataCollector`, and `agent_data` collects all that every agent shows.

    >>> model = PokerModel(population={"rational": 50, "bluffer": 50}, learning="urn-complete", seed=1)
    >>> model.step()
    >>> model.round, len(model.agents), sum(agent.stack for agent in model.agents)
    (1, 100, 100000)
    """

    def __init__(
        self,
        scenario: Scenario | None = None,
        *,
        run: int = 0,
        rng: Seed | None = None,
        agent_class: type[PokerAgent] | None = None,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        agent_data: bool = False,
        compiled: bool = True,
        **kwargs: Any,  # The settings. SolaraViz in Mesa 3.3 accepts them only under this name.
    ) -> None:
        scenario = with_agent_class(_scenario_from(scenario, rng, kwargs), agent_class)
        self._run = Run(scenario, parse_run_index(run), compiled=compiled)
        super().__init__(rng=(seed := self._mesa_seed(self.settings.seed or 0)))
        self._seed = seed  # Mesa 3.3 notes it only when it is given as `seed`.
        self.scheduler = TableScheduler(self)
        self.datacollector = CensusCollector(self._run, model_reporters, agent_reporters, agent_data)
        self._roster = Roster(self, self._run, agent_class)
        self._roster.update()
        if self._roster.custom_classes:
            self._run.attach(self._roster)
        self._collect()

    def step(self) -> None:
        """Play a round (seat, choose, play, learn, remove the broke), and record what came of it."""
        self.scheduler.step()
        self._roster.update()
        self._collect()

    def _play_to(self, census_rounds: list[int]) -> np.ndarray:
        """Take many steps at once, and return the census at these rounds. The `datacollector` gets none."""
        censuses = self._run.play_to(census_rounds)
        self._count_steps(self.round - self.steps)
        self._roster.update()
        self.running = not self._run.finished
        return censuses

    def _collect(self) -> None:
        """Collect the data, and stop after the last round or when fewer than two agents are left."""
        self.datacollector.collect(self)
        if self._run.finished:
            self.running = False

    @property
    def settings(self) -> Scenario:
        """The scenario that repeats this run: with its seed, and any changes of blinds."""
        return self._run.scenario

    @property
    def round(self) -> int:
        """The rounds played."""
        return self._run.now.round

    @property
    def ledger(self) -> dict[str, int]:
        """Chips that have `entered`, `left` and been `raked`. The living hold the difference."""
        ledger = self._run.now.ledger
        return {"entered": ledger.entered, "left": ledger.left, "raked": ledger.raked}

    @property
    def profit(self) -> dict[str, int]:
        """The chips won less those lost in the hands played with each strategy. Rebuys do not count."""
        return dict(zip(self._run.labels, map(int, self._run.profits), strict=True))

    def policy(self) -> Policy:
        """How its living learners play now, taken together."""
        return self._run.policy()

    def add_agent(self, strategy: Any, *, stack: int | None = None) -> PokerAgent:
        """Add an agent, between rounds or from any `step`, and return it. It plays from the next round.

        The population must list its strategy, if only with a count of 0. The usual stack is the scenario's.
        """
        run, was_over = self._run, self._run.over
        label = strategy if strategy in run.labels else result_label(parse_strategy(strategy))
        if label not in run.labels:
            raise InputError(f"{label} is not in the population. List it there with a count of 0.")
        given, least = run.scenario.stack if stack is None else stack, run.state.least_stack
        stack = parse_number(given, "stack", minimum=least, maximum=limits.STACK.most)
        if run.scenario.reset_stacks and stack != run.scenario.stack:
            raise InputError(f"With reset_stacks all have {run.scenario.stack:,} chips. Leave out stack.")
        limits.CHIPS.check(run.now.ledger.entered + stack)
        agent = self._roster.admit(run.labels.index(label), stack)
        self.running = self.running or (was_over and not run.finished)
        return agent

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round on. The change is kept in `settings.blind_schedule`."""
        self._run.set_blinds(small_blind, big_blind, ante)

    def reset_rng(self, rng: Seed | None = None) -> None:
        """Go back to the last seed, or take a new one, which also decides all play from the next round on."""
        if rng is None:  # Mesa 3.3 would take a fresh seed.
            self.rng = np.random.default_rng()
            self.rng.bit_generator.state = self._rng
        else:
            self._run.reseed(seed := _seed_from(rng))
            super().reset_rng(self._mesa_seed(seed))

    def reset_randomizer(self, seed: int | None = None) -> None:
        """As in Mesa. A new seed also decides the cards and every other draw, from the next round on."""
        if seed is not None:
            self._run.reseed(seed := _seed_from(seed))
        super().reset_randomizer(None if seed is None else self._mesa_seed(seed))

    def _mesa_seed(self, seed: int) -> int:
        """Each run of a seed has its own `random` and `rng`."""
        return run_key(seed, self._run.index) & LARGEST_SEED if self._run.index else seed

    def register_agent(self, agent: mesa.Agent) -> None:
        """A player has the id of its row. Any other agent takes the next, which no newborn will get."""
        if not isinstance(agent, PokerAgent):
            self._run.now.last_id += 1
            self._register_as(agent, self._run.now.last_id)
        else:
            self._register_as(agent, agent._row["unique_id"].item(), listed=not agent._stands_in)

    def deregister_agent(self, agent: mesa.Agent) -> None:
        """A player that is taken out of `agents` leaves the game too."""
        if isinstance(agent, PokerAgent):
            self._roster.withdraw(agent)
        super().deregister_agent(agent)

    def __getstate__(self) -> dict[str, Any]:
        """Ancestors go first, oldest first. Reached from their children, they would overflow the stack."""
        return {"_ancestors": self._roster.ancestors(), **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        del self._ancestors


def _scenario_from(scenario: Any, rng: Seed | None, settings: dict[str, Any]) -> Scenario:
    """What a model is asked to run, however Mesa's tools pass it."""
    if any(kind.__module__.startswith("mesa.") for kind in type(scenario).__mro__):
        # One of Mesa's own scenarios, which `SolaraViz` passes at a Reset from Mesa 3.5 on.
        mesas = {"seed" if name == "rng" else name: value for name, value in scenario if value is not None}
        scenario, settings = None, mesas | settings
    if rng is not None:
        if settings.get("seed") not in (None, seed := _seed_from(rng)):
            raise InputError("seed and rng are two names for one thing. Give only one.")
        settings["seed"] = seed
    return as_scenario(scenario, settings, _OPTIONS)


def _seed_from(rng: Seed) -> int:
    """The seed that Mesa's `rng` argument stands for."""
    if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        return int(np.random.default_rng(rng).integers(LARGEST_SEED))
    return parse_setting("seed", rng)


class TableScheduler:
    """Activates agents by table, not one by one: it seats the living, and has every table play."""

    def __init__(self, model: mesa.Model) -> None:
        self.model = model

    def step(self) -> None:
        """Play one round. Its five phases are in `round.py`, and run as one compiled call."""
        self.model._run.step()

    @property
    def tables(self) -> list[list[PokerAgent]]:
        """Who sat at each table in the last round, from the button's left to the button."""
        roster, run = self.model._roster, self.model._run
        roster.update()
        seated = dict(enumerate(roster.by_row))
        for index, agent in roster.replaced.items():
            if agent._row["last_round"] == run.now.round:
                seated[index] = agent
        return [[seated[index] for index in table] for table in run.tables()]


class CensusCollector(mesa.DataCollector):
    """Has the columns `round` and `alive`, and `share_`, `alive_`, `deaths_` and `chips_` for each strategy.

    An evolving parameter adds the likes of `mean_push_threshold` and `sd_push_threshold`, a rake
    adds `raked_`, `measure_every` adds `exploitability_`, and freeze-outs add `place_1_` and so on.

    Calling and deep-copying a reporter for each column would take longer than the round itself, so
    `collect` fills these columns from one census. Users' reporters go Mesa's usual way.
    """

    def __init__(self, run: Run, model_reporters: object, agent_reporters: object, agent_data: bool) -> None:
        agent_columns: dict[str, Any] = {name: attrgetter(name) for name in _AGENT_COLUMNS if agent_data}
        for parameter in run.traits.parameters if agent_data else ():
            agent_columns.setdefault(parameter.setting.name, partial(_evolving_value, parameter.setting.name))
        super().__init__(
            {"round": "round"}, {**agent_columns, **_reporters(agent_reporters, "agent_reporters")}
        )
        for name, reporter in self.agent_reporters.items():
            self.agent_reporters[name] = partial(_report, reporter)
        self._run = run
        self.model_vars["alive"] = []
        self._columns: list[Any] = []  # For each number in a census.
        for place, outcome in product(range(len(run.labels)), run.census().dtype.names or ()):
            is_common = outcome in (*OUTCOMES, *run.scenario._tallies, EXPLOITABILITY)
            if is_common or outcome.partition("_")[2] in run.traits.columns_of(place):
                self._columns.append(self.model_vars.setdefault(f"{outcome}_{run.labels[place]}", []))
            else:
                self._columns.append(deque(maxlen=0))  # It belongs to another strategy.
        for name, reporter in _reporters(model_reporters, "model_reporters").items():
            if name in self.model_vars:
                raise InputError(f"The data already have a column {name!r}. Give your reporter another name.")
            self._new_model_reporter(name, reporter)

    def collect(self, model: mesa.Model) -> None:
        super().collect(model)
        self.model_vars["alive"].append(self._run.now.alive)
        values = chain.from_iterable(self._run.census(measuring=True).tolist())
        for column, value in zip(self._columns, values, strict=True):
            column.append(value)


def _reporters(given: object, name: str) -> Mapping[str, Any]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(
            f"{name} must be a dict of columns, not {quote(given)}. For batch_run, put the dict in a list."
        )
    for column, reporter in given.items():
        if not (callable(reporter) or isinstance(reporter, str | list)):
            raise InputError(
                f"The reporter {quote(column)} must be a function or a name, not {quote(reporter)}."
            )
    return given


def _evolving_value(name: str, agent: PokerAgent) -> float | None:
    return evolving_values(agent).get(name)


def _report(reporter: Callable[[mesa.Agent], Any], agent: mesa.Agent) -> Any:
    """An agent that is no player may lack what a reporter asks for. It then reports None."""
    try:
        return reporter(agent)
    except AttributeError:
        if isinstance(agent, PokerAgent):
            raise
        return None
