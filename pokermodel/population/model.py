"""The Mesa model: a population of agents that plays poker, learns and goes broke.

One step is one round, and a round has five phases, each a function in `round.py`:

1. Seat: the living agents are put at tables.
2. Choose: each picks a strategy, by the weights that it has learned.
3. Play: every table plays one hand, and chips change owners.
4. Learn: the learning rule updates each player's weights from its result.
5. Remove the broke: whoever cannot pay for another hand dies, buys in again or is replaced.

For speed, those phases are compiled and work on arrays, which a `Run` owns. Each agent in `agents.py`
shows its own row of the arrays, and the `Roster` adds and removes agents as rows change owners.
"""

from collections.abc import Mapping
from typing import Any

from pokermodel.population.agent_strategy import with_agent_class
from pokermodel.population.agents import PokerAgent
from pokermodel.population.collector import CensusCollector
from pokermodel.population.custom_agents import CustomAgents
from pokermodel.population.mesa_methods import ModelOfRun, Seed, scenario_from
from pokermodel.population.roster import Roster
from pokermodel.population.run import Run, parse_run_index
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.population.scheduler import TableScheduler


class PokerModel(ModelOfRun):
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
        scenario = with_agent_class(scenario_from(scenario, rng, kwargs), agent_class)
        super().__init__(Run(scenario, parse_run_index(run), compiled=compiled))
        self.scheduler = TableScheduler(self)
        self.datacollector = CensusCollector(self._run, model_reporters, agent_reporters, agent_data)
        self._roster = Roster(self, self._run, agent_class)
        self._update_agents()
        if self._roster.custom_classes:
            self._run.attach(CustomAgents(self, self._roster))
        self._collect()

    def step(self) -> None:
        """Play a round (seat, choose, play, learn, remove the broke), and record what came of it."""
        self.scheduler.step()
        self._update_agents()
        self._collect()

    def _update_agents(self) -> None:
        """Make `agents` hold exactly the living."""
        self._roster.update()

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

    def set_blinds(self, small_blind: int, big_blind: int, ante: int | None = None) -> None:
        """Change the blinds from the next round on. The change is kept in `settings.blind_schedule`."""
        self._run.set_blinds(small_blind, big_blind, ante)
