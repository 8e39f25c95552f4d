"""How a user's `PokerAgent` subclass with an `act` method takes a strategy's place in a population."""

from typing import Any, ClassVar

from pokermodel.game.actions import Action
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies.registry import check_needs_no_model
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View


class _AgentsOwnPlay(Strategy):
    """Passes each decision to the agent in the seat. The run supplies `find_agent`."""

    agent_class: ClassVar[type]

    def act(self, view: View) -> Action:
        if "find_agent" not in vars(self):
            check_needs_no_model(self)
        return vars(self)["find_agent"](self.agent_class, view.players[view.seat].agent).act(view)


def strategy_for(agent_class: Any) -> type[Strategy]:
    """A strategy with the name, games and description of an agent class, which plays by its `act`."""
    members = {
        "agent_class": agent_class,
        "games": agent_class.games,
        "__doc__": agent_class.__doc__,
        "__module__": agent_class.__module__,
    }
    return type(agent_class.__name__, (_AgentsOwnPlay,), members)


def agent_classes(scenario: Scenario) -> dict[int, Any]:
    """The PokerAgent subclasses in the population, by their place in it."""
    classes = (getattr(strategy, "agent_class", None) for strategy in scenario._strategies())
    return {place: kind for place, kind in enumerate(classes) if kind}
