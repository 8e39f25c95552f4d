"""Users' `PokerAgent` subclasses as a run sees them. One with an `act` takes a strategy's place."""

from typing import Any, ClassVar, TypeAlias

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.game.actions import Action
from pokermodel.game.hand import row_of
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.strategies.failures import failure, locate_error
from pokermodel.strategies.registry import check_needs_no_model
from pokermodel.strategies.strategy import Strategy
from pokermodel.strategies.view import View

AgentCallbacks: TypeAlias = Any  # A model's `Roster`, by which a run reaches users' agents. It imports Mesa.


class _AgentsOwnPlay(Strategy):
    """Passes each decision to the agent in the seat. The run supplies `find_agent`."""

    agent_class: ClassVar[type]

    def act(self, view: View) -> Action:
        if "find_agent" not in vars(self):
            check_needs_no_model(self)
        return vars(self)["find_agent"](self.agent_class, row_of(view.players[view.seat].agent)).act(view)


def strategy_for(agent_class: Any) -> type[Strategy]:
    """A strategy with the name, games and description of an agent class, which plays by its `act`."""
    members = {
        "agent_class": agent_class,
        "games": agent_class.games,
        "__doc__": agent_class.__doc__,
        "__module__": agent_class.__module__,
    }
    return type(agent_class.__name__, (_AgentsOwnPlay,), members)


def with_agent_class(scenario: Scenario, agent_class: Any) -> Scenario:
    """The scenario to run with this `agent_class`. One that has an `act` plays it where it is listed."""
    if "_strategy" not in getattr(agent_class, "__dict__", ()):
        return scenario
    if "population" not in scenario.model_fields_set:
        return scenario.replace(population={agent_class: scenario._agents})
    if not agent_classes(scenario):
        name = agent_class.__name__
        raise InputError(
            f"{name}.act would not be used, because the population does not list {name}. "
            f"Add it to the population, or remove `act`."
        )
    return scenario


def agent_failure(agent_class: type, error: BaseException) -> StrategyError:
    """An exception in a user's agent, with its name and the line."""
    if strategy := vars(agent_class).get("_strategy"):
        return failure(strategy.name, error)
    return StrategyError(f"The agent {agent_class.__name__} failed: {locate_error(error)}")


def agent_classes(scenario: Scenario) -> dict[int, Any]:
    """The PokerAgent subclasses in the population, by their place in it."""
    classes = (getattr(strategy, "agent_class", None) for strategy in scenario._strategies())
    return {place: kind for place, kind in enumerate(classes) if kind}
