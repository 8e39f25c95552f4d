"""How an agent's attributes read and write its row of the run's arrays."""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from pokermodel.base.errors import InputError
from pokermodel.learning.rule import LearningRule
from pokermodel.population import edits
from pokermodel.strategies.fields import own_fields


def field(name: str, doc: str, change: Callable[..., None] | None = None) -> Any:
    """A property that reads one field of the agent's `AgentRow`. With `change`, it can be set too."""

    def set_(agent: Any, value: object) -> None:
        agent.model._roster.edit(agent, change, value)

    return property(lambda agent: agent._row[name].item(), set_ if change else None, doc=doc)


class AgentDict(dict[str, Any]):
    """An agent's numbers as they were when it was asked. Setting an item also changes the agent."""

    def __init__(self, items: Mapping[str, Any], agent: Any, attribute: "Numbers") -> None:
        super().__init__(items)
        self._agent, self._attribute = agent, attribute

    def update(self, *given: Any, **named: Any) -> None:
        self._attribute.write(self._agent, dict(*given, **named), keep_others=True)
        super().update(self._attribute.read(self._agent))

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __ior__(self, given: Any) -> "AgentDict":  # type: ignore[override, misc]
        self.update(given)
        return self

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError(
            f"The keys of an agent's {self._attribute.name} are fixed. "
            f"Set an item, or change a copy: dict(agent.{self._attribute.name})."
        )

    __delitem__ = pop = popitem = clear = setdefault = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict."""
        return dict, (dict(self),)


class Numbers:
    """An attribute that shows some of an agent's numbers as a dict, and can be set whole or by item."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name

    def read(self, agent: Any) -> dict[str, Any]:
        raise NotImplementedError

    def write(self, agent: Any, given: object, *, keep_others: bool) -> None:
        raise NotImplementedError

    def is_free(self, agent: Any) -> bool:
        """Whether this agent's class may use the name for an attribute of its own."""
        return False

    def __get__(self, agent: Any, owner: type | None = None) -> Any:
        if agent is None:
            return self
        if self.name in vars(agent):
            return vars(agent)[self.name]
        return AgentDict({} if agent._detached_row is not None else self.read(agent), agent, self)

    def __set__(self, agent: Any, given: object) -> None:
        if self.is_free(agent):
            vars(agent)[self.name] = given
        else:
            self.write(agent, given, keep_others=False)


class Weights(Numbers):
    """The weight of each strategy. `marbles` shows whole weights as integers."""

    def __init__(self, doc: str, *, marbles: bool = False) -> None:
        super().__init__(doc)
        self._marbles = marbles

    def read(self, agent: Any) -> dict[str, Any]:
        run = agent.model._run
        weights = run.weights[agent._index].tolist()
        if self._marbles:
            weights = [int(weight) if weight.is_integer() else weight for weight in weights]
        return dict(zip(run.labels, weights, strict=True))

    def write(self, agent: Any, given: object, *, keep_others: bool) -> None:
        agent.model._roster.edit(agent, edits.set_weights, given, keep_others=keep_others)


class WeightsByRule(Weights):
    """`confidence` or `urn`, for a class that is used with any rule: the rule decides which it has."""

    def is_free(self, agent: Any) -> bool:
        return is_only_a_player(agent)

    def _check(self, agent: Any) -> None:
        if (name := "urn" if agent.model._run.learners.draws else "confidence") != self.name:
            raise AttributeError(f"Under this learning rule an agent has `{name}`, not `{self.name}`.")

    def read(self, agent: Any) -> dict[str, Any]:
        self._check(agent)
        return super().read(agent)

    def write(self, agent: Any, given: object, *, keep_others: bool) -> None:
        self._check(agent)
        super().write(agent, given, keep_others=keep_others)


class Parameters(Numbers):
    """The agent's own values of the evolving parameters of the strategy that it is counted under."""

    def is_free(self, agent: Any) -> bool:
        return not agent.model._run.traits.parameters

    def read(self, agent: Any) -> dict[str, Any]:
        traits = agent.model._run.traits
        return {
            name: traits.parameters[column].setting.kind(traits.values[agent._index, column])
            for name, column in traits.columns_of(int(agent._row["strategy"])).items()
        }

    def write(self, agent: Any, given: object, *, keep_others: bool) -> None:
        agent.model._roster.edit(agent, edits.set_parameters, given)


class Shown:
    """A property that is only read, and whose name a subclass may use for an attribute of its own."""

    def __init__(self, read: Callable[[Any], Any], doc: str) -> None:
        self._read, self.__doc__ = read, doc

    def __get__(self, agent: Any, owner: type | None = None) -> Any:
        return self if agent is None else self._read(agent)


def own_rule(agent: Any) -> Any:
    if agent._detached_row is not None:
        return None
    return _ReadOnly(agent.model._run.learners.copy_of(agent._index))


def latest_gain(agent: Any) -> int:
    """While a round is being played, as in `act`, the latest round is the one before."""
    run, row = agent.model._run, agent._row
    return row["gain"].item() if row["last_round"] >= run.now.round - run.playing else 0


class _ReadOnly:
    """A compiled rule is shown through a likeness, so a change would be lost."""

    def __init__(self, shown: object) -> None:
        vars(self)["_shown"] = shown

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _frozen(getattr(self._shown, name))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise InputError(f"Only the learning rule can change its own {name}.")

    def __repr__(self) -> str:
        if not isinstance(self._shown, LearningRule):
            return repr(self._shown)
        names = {**own_fields(type(self._shown)), **vars(self._shown)}
        fields = (f"{name}={getattr(self, name, None)!r}" for name in names if not name.startswith("_"))
        return f"{self._shown.name}({', '.join(fields)})"


def _frozen(value: Any) -> Any:
    if isinstance(value, ctypes.Array):
        return tuple(map(_frozen, value))
    return _ReadOnly(value) if isinstance(value, ctypes.Structure) else value


def is_only_a_player(agent: Any) -> bool:
    """Whether its class is in the model for its `act` alone. Such a class may have, say, a `confidence`."""
    return hasattr(agent, "act") and agent.model._roster.agent_class is None
