"""Keeping a model's Mesa agents in step with the rows of its run, as agents die and are born."""

import mesa
import numpy as np

from pokermodel.population.agent_strategy import agent_classes
from pokermodel.population.agents import ConfidenceAgent, PokerAgent, UrnAgent
from pokermodel.population.mesa_versions import drop_id_counter
from pokermodel.population.run import Run
from pokermodel.strategies.failures import failure


class Roster:
    """Makes and removes a model's agents. `by_row` has the latest agent of each row, living or dead."""

    def __init__(self, model: mesa.Model, run: Run) -> None:
        self._model, self._run = model, run
        self.custom_classes = agent_classes(run.scenario)
        self.by_row: list[PokerAgent] = []
        self.row_to_fill: int | None = None  # Tells an agent that is being made which row is its own.
        self._busts_seen = 0

    def update(self) -> None:
        """Remove the dead from `model.agents`, and add the newborn. The first call adds everyone."""
        run = self._run
        if not self.by_row:
            self.by_row = [self.make_agent(index) for index in range(len(run.rows))]
            self._ids = run.rows["unique_id"].copy()  # By row, with 0 for the dead.
        if run.now.busts == self._busts_seen:
            return
        self._busts_seen, ids = run.now.busts, run.rows["unique_id"] * run.rows["alive"]
        for index in np.flatnonzero(ids != self._ids).tolist():
            dead = self.by_row[index]
            if ids[index]:
                _detach(dead)
                self.by_row[index] = self.make_agent(index)
            dead.remove()
        self._ids = ids

    def make_agent(self, index: int, custom: type[PokerAgent] | None = None) -> PokerAgent:
        """An agent for a row: of the user's class if its strategy has one, or else a built-in one."""
        if self.custom_classes and custom is None:
            custom = self.custom_classes.get(int(self._run.rows["strategy"][index]))
        self.row_to_fill = index
        try:
            agent = (custom or (UrnAgent if self._run.rule.draws else ConfidenceAgent))(self._model)
        except Exception as error:
            if custom is None:
                raise
            raise failure(custom._strategy.name, error) from error
        finally:
            self.row_to_fill = None
        drop_id_counter(self._model)
        return agent

    def retire(self, index: int) -> None:
        """Take a living agent out of the run, because the user has removed it from the model."""
        self._run.retire(index)
        self._ids[index] = 0


def _detach(dead: PokerAgent) -> None:
    """Give a dead agent a copy of its row, marked as dead, because a newborn now uses the row itself."""
    dead._detached_row = dead._row.copy()
    dead._detached_row["alive"] = dead._detached_row["stack"] = 0
