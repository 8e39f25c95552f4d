"""Keeping a model's Mesa agents in step with the rows of its run, as agents die, are born and join."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import mesa
import numpy as np

from pokermodel.base.errors import InputError, quote
from pokermodel.population.agent_strategy import agent_classes, agent_failure
from pokermodel.population.agents import ConfidenceAgent, PokerAgent, UrnAgent
from pokermodel.population.run import Run
from pokermodel.strategies.failures import FAULTS


class Roster:
    """Makes and removes a model's agents. `by_row` has the latest agent of each row, living or dead.

    Where users have subclasses of `PokerAgent`, the run calls the roster to reach them.
    """

    def __init__(self, model: mesa.Model, run: Run, agent_class: type[PokerAgent] | None = None) -> None:
        self._model, self._run, self.agent_class = model, run, agent_class
        self._players = agent_classes(run.scenario)
        if agent_class is not None:
            if not (isinstance(agent_class, type) and issubclass(agent_class, PokerAgent)):
                raise InputError(f"agent_class must be a subclass of PokerAgent, not {quote(agent_class)}.")
            for kind in self._players.values():
                if not issubclass(kind, agent_class):
                    need = f"it must be a subclass of the agent_class, {agent_class.__name__}"
                    raise InputError(f"{kind.__name__} is in the population, so {need}.")
        self.custom_classes = {*self._players.values(), *filter(None, [agent_class])}
        if self.custom_classes:
            run.lineup.expect_users_code(plain=True)
        self.by_row: list[PokerAgent] = []
        self.replaced: dict[int, PokerAgent] = {}  # By row, those whom the latest newborns replaced.
        self.being_made: tuple[int, PokerAgent | None, bool] | None = None  # For `PokerAgent.__init__`.
        self._making: tuple[int, PokerAgent | None, bool] | None = None  # The same, until `__init__` ends.
        self._by_id: dict[int, PokerAgent] = {}
        self._stand_ins: dict[tuple[type, int], PokerAgent] = {}
        self._ids = np.zeros(0, np.int64)  # By row, with 0 for the dead.
        self._started, self._busts_seen = False, 0

    def update(self) -> None:
        """Remove the dead from `model.agents`, and add the newborn. The first call adds everyone."""
        run = self._run
        if not self._started:
            self._start()
        if run.now.busts == self._busts_seen:
            return
        self._busts_seen, ids = run.now.busts, run.rows["unique_id"] * run.rows["alive"]
        changed = np.flatnonzero(ids != self._ids).tolist()
        dead, self._ids = [self.by_row[index] for index in changed], ids
        self.replaced = {agent._index: agent for agent in dead if agent._row["unique_id"] != agent.unique_id}
        for index, agent in self.replaced.items():
            agent._detached_row = run.take_departed(index)
        for agent in dead:
            agent.remove()
        for index in sorted(self.replaced, key=lambda index: ids[index]):  # A parent comes before its child.
            self._add(index)
        for agent in dead:
            del self._by_id[agent.unique_id]

    def _start(self) -> None:
        run = self._run
        self._started, self._busts_seen = True, run.now.busts
        self._ids = run.rows["unique_id"] * run.rows["alive"]
        run.departed["unique_id"] = 0
        for index in range(len(run.rows)):
            self._add(index)

    def _add(self, index: int) -> None:
        """Make the agent of a row: of its strategy's class if that has one, or else of the usual class."""
        run = self._run
        usual = self.agent_class or (UrnAgent if run.learners.draws else ConfidenceAgent)
        agent = self._make(self._players.get(int(run.rows["strategy"][index]), usual), index)
        self.by_row[index : index + 1] = [agent]
        self._by_id[agent.unique_id] = agent
        if not self._ids[index]:  # It died before anyone asked for it.
            agent.remove()

    def admit(self, strategy: int, stack: int) -> PokerAgent:
        """A new agent joins, in a dead one's row if there is any."""
        run = self._run
        if run.playing or self._making:
            raise InputError("An agent cannot join during a hand, or from an `__init__`. Add it in `step`.")
        self.update()
        if (index := run.free_row()) < len(self.by_row):
            former = self.by_row[index]
            former._detached_row = run.rows[index].copy()
            if former._row["last_round"] == run.now.round:
                self.replaced[index] = former
        run.admit(strategy, stack)
        self._ids = run.rows["unique_id"] * run.rows["alive"]
        self._add(index)
        return self.by_row[index]

    def _make(self, kind: type[PokerAgent], index: int, *, stands_in: bool = False) -> PokerAgent:
        parent = self._by_id.get(int(self._run.rows["parent_id"][index]))
        self.being_made = self._making = index, parent, stands_in
        try:
            with self._run.lineup.drawing() if self.custom_classes else nullcontext():
                agent = kind(self._model)
            if self.being_made:
                raise TypeError("its __init__ must call super().__init__(model)")
        except FAULTS as error:
            raise agent_failure(kind, error) from error
        finally:
            self.being_made = self._making = None
        return agent

    def edit(self, agent: PokerAgent, change: Callable[..., None], *given: Any, **options: Any) -> None:
        """Call `change` with the run and the agent's row, if this agent can be changed now."""
        if self._making and self._making[-1]:  # A stand-in's `__init__` may set a stack, but nobody is born.
            return
        if self._run.playing:
            raise InputError("An agent cannot be changed during a hand. Do it in `step`.")
        if not agent.alive:
            raise InputError(f"Agent {agent.unique_id} is dead, and cannot be changed.")
        change(self._run, agent._index, *given, **options)

    def withdraw(self, agent: PokerAgent) -> None:
        """Take an agent out of the run, if it is alive, because the user is removing it from the model."""
        if agent.alive:
            self.edit(agent, Run.retire)
            self._ids[agent._index] = 0
            self._by_id.pop(agent.unique_id, None)

    def ancestors(self) -> list[PokerAgent]:
        """Every parent, grandparent and so on that can still be reached, oldest first."""
        found: dict[PokerAgent, None] = {}
        for agent in (*self.by_row, *self.replaced.values()):
            while isinstance(agent := getattr(agent, "parent", None), PokerAgent) and agent not in found:  # type: ignore[assignment]
                found[agent] = None
        return sorted(found, key=lambda agent: agent.unique_id)

    def find_agent(self, kind: type[PokerAgent], index: int) -> PokerAgent:
        """The agent in this row if it is of this class.

        An agent of another class can learn a subclass's strategy. It cannot change its class, so a
        stand-in plays for it: an object of the subclass that shares its row and is not in `model.agents`.
        """
        if type(agent := self.by_row[index]) is kind:
            return agent
        stand_in = self._stand_ins.get((kind, index))
        if stand_in is None or stand_in.unique_id != agent.unique_id:
            self._stand_ins[kind, index] = stand_in = self._make(kind, index, stands_in=True)
        return stand_in

    def before_round(self, round: int) -> None:
        """Bring the agents up to date, and Mesa's clock, since `simulate` never calls the model's `step`."""
        self.update()
        if self._model.steps < round:
            self._model._count_steps(round - self._model.steps)

    def after_round(self) -> None:
        """Call `step` on each living agent of a user's class."""
        self.update()
        classes = tuple(self.custom_classes)
        for agent in list(self._model.agents):
            if isinstance(agent, classes) and agent.alive:  # Another's step may remove it.
                try:
                    agent.step()
                except FAULTS as error:
                    raise agent_failure(type(agent), error) from error

    def retire(self, index: int) -> None:
        """Repeat a removal, in a replay."""
        PokerAgent.remove(self.by_row[index])

    @property
    def stopped(self) -> bool:
        """Whether an agent has stopped the model, in Mesa's way."""
        return not self._model.running
