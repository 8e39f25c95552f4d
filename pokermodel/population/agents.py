"""The Mesa agents: one for each living player.

An agent has a stack of chips and a weight for each strategy. The compiled round keeps those in
arrays, with a row for each agent, so the attributes here read and write the agent's own row.
"""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NoReturn

import mesa

from pokermodel._compile import compiled
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.rng import subkey
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.cards.preflop import hand_rank, rank_name
from pokermodel.game.actions import Kind
from pokermodel.game.deck import card_face
from pokermodel.game.hand import NO_CARD
from pokermodel.game.rules import HOLDEM
from pokermodel.learning.rule import LearningRule
from pokermodel.population.agent_strategy import strategy_for
from pokermodel.population.run import Run
from pokermodel.population.state import Stream, weigh_again
from pokermodel.solving.policy import Policy
from pokermodel.strategies.strategy import Strategy, own_fields

_Read = Callable[[Any], Any]
_weigh_again = compiled(weigh_again)


def _set_stack(run: Run, agent: int, given: object) -> None:
    """The difference enters or leaves the ledger. An agent left too poor goes broke before the next deal."""
    stack = parse_number(given, "stack", minimum=0)
    change, ledger = stack - int(run.rows["stack"][agent]), run.now.ledger
    limits.CHIPS.check(ledger.entered + change)
    ledger.entered += max(change, 0)
    ledger.left += max(-change, 0)
    run.rows["stack"][agent] = stack
    run.now.may_be_broke = True


def _set_weights(run: Run, agent: int, given: Mapping[str, Any], *, keep_others: bool) -> None:
    """Set the weights that are named. The agent is then counted under its heaviest strategy."""
    weights = run.weights[agent].tolist() if keep_others else [0.0] * len(run.labels)
    for label, weight in match_keys(given, run.labels, "strategy").items():
        weights[run.labels.index(label)] = parse_number(
            weight, f"The weight of {label}", whole=False, minimum=None if run.learners.chooses else 0
        )
    if not (keep_others or run.learners.chooses or any(weights)):
        raise InputError("The weights are all 0. Give at least one strategy a weight.")
    run.weights[agent] = weights
    key = subkey(subkey(subkey(run.state.key, run.now.round), Stream.EDITS), agent)
    run.call(_weigh_again, agent, key)


def _set_parameters(run: Run, agent: int, given: Mapping[str, Any], *, keep_others: bool) -> None:
    """Set the agent's own values of some evolving parameters of its strategy. The others always stay."""
    columns, values = run.traits.columns_of(int(run.rows["strategy"][agent])), run.traits.values[agent].copy()
    for name, value in match_keys(given, columns, "evolving parameter").items():
        parameter = run.traits.parameters[columns[name]]
        low, high = parameter.bounds
        whole = parameter.setting.kind is int
        values[columns[name]] = parse_number(value, name, whole=whole, minimum=low, maximum=high)
    run.traits.values[agent] = values


def _field(name: str, doc: str, change: Callable[..., None] | None = None) -> Any:
    """A property that reads one field of the agent's `AgentRow`. With `change`, it can be set too."""

    def set_(agent: Any, value: object) -> None:
        agent.model._roster.edit(agent, change, value)

    return property(lambda agent: agent._row[name].item(), set_ if change else None, doc=doc)


class _Numbers:
    """An attribute that shows some of an agent's numbers as a dict, and can be set whole or by item.

    Where `is_free(agent)`, the agent's class may use the name for an attribute of its own.
    """

    def __init__(
        self, read: _Read, change: Callable[..., None], doc: str, is_free: _Read | None = None
    ) -> None:
        self.read, self._change, self.__doc__, self._is_free = read, change, doc, is_free

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, agent: Any, owner: type | None = None) -> Any:
        if agent is None:
            return self
        if self.name in vars(agent):
            return vars(agent)[self.name]
        return _AgentDict({} if agent._detached_row is not None else self.read(agent), agent, self)

    def __set__(self, agent: Any, given: object) -> None:
        if self._is_free and self._is_free(agent):
            vars(agent)[self.name] = given
        else:
            self.write(agent, given, keep_others=False)

    def write(self, agent: Any, given: object, *, keep_others: bool) -> None:
        now = self.read(agent)  # It raises if this agent has no such numbers.
        if not isinstance(given, Mapping):
            raise InputError(f"{self.name} must be a dict, such as {quote(now)}, not {quote(given)}.")
        agent.model._roster.edit(agent, self._change, given, keep_others=keep_others)


class _AgentDict(dict[str, Any]):
    """An agent's numbers as they were when it was asked. Setting an item also changes the agent."""

    def __init__(self, items: Mapping[str, Any], agent: Any, attribute: "_Numbers") -> None:
        super().__init__(items)
        self._agent, self._attribute = agent, attribute

    def update(self, *given: Any, **named: Any) -> None:
        self._attribute.write(self._agent, dict(*given, **named), keep_others=True)
        super().update(self._attribute.read(self._agent))

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __ior__(self, given: Any) -> "_AgentDict":  # type: ignore[override, misc]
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


class _Overridable:
    """A property that is only read, and whose name a subclass may use for an attribute of its own."""

    def __init__(self, read: _Read) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, agent: Any, owner: type | None = None) -> Any:
        return self if agent is None else self._read(agent)


def _weights(agent: Any) -> dict[str, Any]:
    run = agent.model._run
    return dict(zip(run.labels, run.weights[agent._index].tolist(), strict=True))


def _weights_called(name: str, doc: str) -> _Numbers:
    """The learning rule decides whether an agent has `confidence`, or an `urn` of whole marbles."""

    def read(agent: Any) -> dict[str, Any]:
        if (has := "urn" if agent.model._run.learners.draws else "confidence") != name:
            raise AttributeError(f"Under this learning rule an agent has `{has}`, not `{name}`.")
        return {key: int(n) if name == "urn" and n.is_integer() else n for key, n in _weights(agent).items()}

    def is_only_a_player(agent: Any) -> bool:
        """A class that is in the model for its `act` alone may have a `confidence` of its own."""
        return hasattr(agent, "act") and agent.model._roster.agent_class is None

    return _Numbers(read, _set_weights, doc, is_only_a_player)


def evolving_values(agent: Any) -> dict[str, Any]:
    """The agent's values of the evolving parameters of the strategy that it is counted under."""
    traits = agent.model._run.traits
    return {
        name: traits.parameters[column].setting.kind(traits.values[agent._index, column])
        for name, column in traits.columns_of(int(agent._row["strategy"])).items()
    }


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


class PokerAgent(mesa.Agent):
    """A player. The model makes them. Their stacks, weights and parameters can be set.

    Pass a subclass as `agent_class`, and its `step` is called after every round. A subclass with a
    method `act(self, view)` can also be listed in a population, like any strategy.
    """

    games: ClassVar[Any] = HOLDEM
    _strategy: ClassVar[type[Strategy]]
    model: mesa.Model
    _detached_row: Any = None  # Set once it has died and a newborn has taken its row.

    stack = _field("stack", "Its chips.", _set_stack)
    previous_stack = _field("previous_stack", "Its chips before its last hand or sitting.")
    chips_in_pot = _field("in_pot", "What it put into its last hand, less any bet that nobody matched.")
    perceived_equity = _field("perceived_equity", "The equity behind its last decision; NaN if it used none.")
    bluffing = _field("bluffing", "Whether it was bluffing.")
    hands_survived = _field("hands_survived", "The hands that it has played without going broke.")
    alive = _field("alive", "False once it has died or been replaced.")
    weights = _Numbers(_weights, _set_weights, "Its confidence, marbles or weight for each strategy.")
    confidence = _weights_called("confidence", "Its weights, under a rule that plays the heaviest.")
    urn = _weights_called("urn", "Its weights, under a rule that draws.")
    parameters = _Numbers(
        evolving_values,
        _set_parameters,
        "Its own values of its strategy's evolving parameters.",
        lambda agent: not agent.model._run.traits.parameters,
    )

    def __init__(self, model: mesa.Model) -> None:
        if not hasattr(model, "_roster") or model._roster.being_made is None:
            raise InputError(
                "A PokerModel makes its own players. Pass the class as agent_class, or in the population, "
                "and have more join by model.add_agent."
            )
        self._index, parent, self._stands_in = model._roster.being_made
        self.parent: PokerAgent | None = parent  # The agent whose weights it was born with.
        model._roster.being_made = None
        super().__init__(model)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if hasattr(cls, "act"):
            cls._strategy = strategy_for(cls)

    @property
    def _row(self) -> Any:
        return self.model._run.rows[self._index] if self._detached_row is None else self._detached_row

    @_Overridable
    def gain(self) -> int:
        """What it won or lost in the latest round: 0 if it sat out. A rebuy is no gain."""
        run, row = self.model._run, self._row  # During a round, as in `act`, the latest is the one before.
        return row["gain"].item() if row["last_round"] >= run.now.round - run.playing else 0

    @_Overridable
    def rule(self) -> Any:
        """Its copy of the learning rule, which has its memory; None once it is replaced."""
        if self._detached_row is not None:
            return None
        return _ReadOnly(self.model._run.learners.copy_of(self._index))

    def policy(self) -> Policy:
        """How it plays now, if it is a learner."""
        if self._detached_row is not None:
            raise InputError("This agent has been replaced, and its table with it.")
        return self.model._run.policy(self._index)

    @property
    def strategy(self) -> str:
        """The strategy that it is most likely to play next."""
        return self.model._run.labels[self._row["strategy"]]

    @property
    def strategy_used(self) -> str:
        """The strategy of its last hand; before the first, its own."""
        return self.model._run.labels[self._row["strategy_used"]]

    @property
    def hand(self) -> str | None:
        """Its cards, such as "AsKd"; None before its first hand."""
        if not self._row["last_round"]:
            return None
        cards = sorted(self._row["cards"].tolist(), reverse=True)
        rules = self.model._run.lineup.table.hand.rules
        return "".join(card_face(card, rules) for card in cards if card != NO_CARD)

    @property
    def rank(self) -> int | None:
        """Its hold'em hand's place by equity, from 1 (AA) to 169."""
        first, second = self._row["cards"].tolist()
        return hand_rank(first, second) if self._row["last_round"] and second != NO_CARD else None

    @property
    def represented_hand(self) -> str | None:
        """The class that it pretended to hold, such as "AA", or else its real hand."""
        rank = self._row["represented_rank"]
        return rank_name(rank) if 1 <= rank <= 169 else self.hand

    @property
    def last_action(self) -> str | None:
        """One of "fold", "check", "call" and "raise"; None if it had no turn."""
        kind = Kind(self._row["last_action"])
        return kind.name.lower() if kind else None

    def remove(self) -> None:
        """Leave the population, taking its chips along."""
        self.model._roster.withdraw(self)
        super().remove()


class ConfidenceAgent(PokerAgent):
    """An agent that plays the strategy it has most `confidence` in. The built-in rules keep the sum at 1."""


class UrnAgent(PokerAgent):
    """An agent that draws its strategy from an `urn`. Under a Roth–Erev rule, the marbles are its weights."""
