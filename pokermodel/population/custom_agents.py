"""Calling the `act` and `step` methods of users' `PokerAgent` subclasses."""

import mesa

from pokermodel.population.agent_strategy import agent_failure
from pokermodel.population.agents import PokerAgent
from pokermodel.population.roster import Roster
from pokermodel.strategies.failures import FAULTS


class CustomAgents:
    """The `AgentCallbacks` of a model that has such subclasses.

    An agent of another class can learn a subclass's strategy. It cannot change its class, so a
    stand-in plays for it: an object of the subclass that shares its row and is not in `model.agents`.
    """

    def __init__(self, model: mesa.Model, roster: Roster) -> None:
        self._model, self._roster, self.agent_class = model, roster, roster.agent_class
        self._stand_ins: dict[tuple[type, int], PokerAgent] = {}

    def find_agent(self, kind: type[PokerAgent], index: int) -> PokerAgent:
        """The agent in this row if it is of this class, or else its stand-in."""
        agent = self._roster.by_row[index]
        if type(agent) is kind:
            return agent
        stand_in = self._stand_ins.get((kind, index))
        if stand_in is None or stand_in.unique_id != agent.unique_id:
            self._stand_ins[kind, index] = stand_in = self._roster.make_stand_in(kind, index)
        return stand_in

    def before_round(self, round: int) -> None:
        """Bring the agents up to date, and Mesa's clock, since `simulate` never calls the model's `step`."""
        self._roster.update()
        if self._model.steps < round:
            self._model._count_steps(round - self._model.steps)

    def after_round(self) -> None:
        """Call `step` on each living agent of a user's class."""
        self._roster.update()
        classes = tuple(self._roster.custom_classes)
        for agent in list(self._model.agents):
            if isinstance(agent, classes) and agent.alive:  # Another's step may remove it.
                try:
                    agent.step()
                except FAULTS as error:
                    raise agent_failure(type(agent), error) from error

    @property
    def stopped(self) -> bool:
        """Whether an agent has stopped the model, in Mesa's way."""
        return not self._model.running
