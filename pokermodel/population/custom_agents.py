"""Calling the `act` and `step` methods of users' `PokerAgent` subclasses."""

import mesa

from pokermodel.population.agents import PokerAgent
from pokermodel.population.roster import Roster
from pokermodel.strategies.failures import FAULTS, failure


class CustomAgents:
    """The `AgentCallbacks` of a model whose population lists such subclasses.

    An agent of another class can learn a subclass's strategy. It cannot change its class, so a
    stand-in plays for it: an object of the subclass that shares its row and is not in `model.agents`.
    """

    def __init__(self, model: mesa.Model, roster: Roster) -> None:
        self._model, self._roster = model, roster
        self._stand_ins: dict[tuple[type, int], PokerAgent] = {}

    def find_agent(self, kind: type[PokerAgent], index: int) -> PokerAgent:
        """The agent in this row if it is of this class, or else its stand-in."""
        agent = self._roster.by_row[index]
        if type(agent) is kind:
            return agent
        if (kind, agent.unique_id) not in self._stand_ins:
            self._stand_ins[kind, agent.unique_id] = stand_in = self._roster.make_agent(index, kind)
            self._model.deregister_agent(stand_in)
        return self._stand_ins[kind, agent.unique_id]

    def after_round(self) -> None:
        """Call `step` on each living agent of a user's class."""
        self._roster.update()
        classes = tuple(self._roster.custom_classes.values())
        self._model.agents.select(lambda agent: isinstance(agent, classes)).do(_step_agent)


def _step_agent(agent: PokerAgent) -> None:
    try:
        agent.step()
    except FAULTS as error:
        raise failure(agent._strategy.name, error) from error
