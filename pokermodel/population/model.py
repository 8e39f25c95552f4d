"""The Mesa model."""

from typing import Any

import mesa
import numpy as np

from pokermodel.base.errors import InputError
from pokermodel.base.rng import LARGEST_SEED
from pokermodel.population.agents import ConfidenceAgent, PokerAgent, UrnAgent
from pokermodel.population.collector import CensusCollector
from pokermodel.population.run import Host, Run, agent_classes, parse_run_index
from pokermodel.population.scenario.scenario import Scenario, as_scenario
from pokermodel.population.scheduler import TableScheduler
from pokermodel.strategies.failures import failure


class PokerModel(mesa.Model):
    """A population of agents that plays poker, learns and goes broke. One step is one round.

    Give it a `Scenario`, a scenario's settings by name, or both. With `run=n` it repeats run n of
    `simulate`. `rng` is Mesa's name for the seed. `agent_data` collects a row for every agent too.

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
        rng: int | np.random.Generator | np.random.SeedSequence | None = None,
        agent_data: bool = False,
        compiled: bool = True,
        **settings: Any,
    ) -> None:
        if isinstance(rng, np.random.Generator | np.random.SeedSequence):
            rng = int(np.random.default_rng(rng).integers(LARGEST_SEED))
        if rng is not None:
            if settings.get("seed") not in (None, rng):
                raise InputError("seed and rng are two names for one thing. Give only one.")
            settings["seed"] = rng
        scenario = as_scenario(scenario, settings, ("run", "rng", "agent_data", "compiled"))
        self._run = Run(scenario, parse_run_index(run), compiled=compiled)
        super().__init__(rng=self.settings.seed)
        self.scheduler = TableScheduler(self)
        self._add_agents()
        self.datacollector = CensusCollector(self._run.labels, agent_data=agent_data)
        self._close_round()

    def step(self) -> None:
        """Play a round, bring the agents up to date, and collect the data."""
        self.scheduler.step()
        self._follow_turnover()
        self._close_round()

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

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round on. The change is kept in `settings.blind_schedule`."""
        self._run.set_blinds(small_blind, big_blind, ante)

    def _do_step(self) -> None:
        """Mesa 3.5 books the next step only if this one returns. After an error, `step` would do nothing."""
        try:
            super()._do_step()
        except BaseException:
            self._default_schedule._schedule_next(self.time + 1)
            raise

    def _close_round(self) -> None:
        self.datacollector.collect(self)
        self.running = self._run.now.round < self.settings.rounds and not self._run.over

    def _add_agents(self) -> None:
        self._own_classes = agent_classes(self.settings)
        self._stand_ins: dict[tuple[type, int], PokerAgent] = {}
        self._busts_followed = 0
        self._players = [self._new_agent(index) for index in range(len(self._run.rows))]
        self._ids = self._run.rows["unique_id"].copy()
        if self._own_classes:
            self._run.attach(Host(self._agent_as, self._step_own_agents))

    def _new_agent(self, index: int, kind: type[PokerAgent] | None = None) -> PokerAgent:
        if self._own_classes and kind is None:
            kind = self._own_classes.get(int(self._run.rows["lead"][index]))
        self._vacancy: int | None = index
        try:
            agent = (kind or (UrnAgent if self._run.rule.draws else ConfidenceAgent))(self)
        except Exception as error:
            if kind is None:
                raise
            raise failure(kind._strategy.name, error) from error
        finally:
            self._vacancy = None
        getattr(mesa.Agent, "_ids", {}).pop(self, None)  # Mesa 3.3 would keep every model alive through this.
        return agent

    def _follow_turnover(self) -> None:
        """Remove the dead from `agents`, and add the newborn."""
        run = self._run
        if run.now.busts == self._busts_followed:
            return
        self._busts_followed, ids = run.now.busts, run.rows["unique_id"] * run.rows["alive"]
        for index in np.flatnonzero(ids != self._ids).tolist():
            gone = self._players[index]
            if ids[index]:
                gone._make_way()
                self._players[index] = self._new_agent(index)
            gone.remove()
        self._ids = ids

    def _retire(self, index: int) -> None:
        self._run.retire(index)
        self._ids[index] = 0

    def _step_own_agents(self) -> None:
        self._follow_turnover()
        own = tuple(self._own_classes.values())
        self.agents.select(lambda agent: isinstance(agent, own)).do(_step_agent)

    def _agent_as(self, kind: type[PokerAgent], index: int) -> PokerAgent:
        """The agent itself; or, if it has only learned this class's way to play, a stand-in of that class."""
        agent = self._players[index]
        if type(agent) is kind:
            return agent
        if (kind, agent.unique_id) not in self._stand_ins:
            self._stand_ins[kind, agent.unique_id] = stand_in = self._new_agent(index, kind)
            self.deregister_agent(stand_in)
        return self._stand_ins[kind, agent.unique_id]


def _step_agent(agent: PokerAgent) -> None:
    try:
        agent.step()
    except Exception as error:
        raise failure(agent._strategy.name, error) from error
