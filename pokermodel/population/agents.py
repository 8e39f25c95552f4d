"""The Mesa agents: one for each living player.

An agent has a stack of chips and a weight for each strategy. The compiled round keeps those in
arrays, with a row for each agent, so the properties here read the agent's own row.
"""

from typing import Any, ClassVar

import mesa

from pokermodel.base.errors import InputError
from pokermodel.cards.preflop import hand_rank, rank_name
from pokermodel.game.actions import Kind
from pokermodel.game.hand import NO_CARD
from pokermodel.game.rules import HOLDEM_GAMES
from pokermodel.game.small_decks import card_face
from pokermodel.population.agent_strategy import strategy_for
from pokermodel.strategies.strategy import Strategy


def _field(name: str, doc: str) -> Any:
    """A property that reads one field of the agent's `AgentRow`."""
    return property(lambda agent: agent._row[name].item(), doc=doc)


class PokerAgent(mesa.Agent):
    """A player. The model makes them; what they show is read-only, and describes their last hand.

    A subclass with a method `act(self, view)` can be listed in a population like any strategy.
    Its `step` is called after every round.
    """

    games: ClassVar[tuple[str, ...]] = HOLDEM_GAMES
    _strategy: ClassVar[type[Strategy]]
    model: mesa.Model
    _detached_row: Any = None  # Set once it has died and a newborn has taken its row.

    stack = _field("stack", "Its chips.")
    previous_stack = _field("previous_stack", "Its chips before its last hand.")
    chips_in_pot = _field("in_pot", "What it put into its last hand, less any bet that nobody matched.")
    perceived_equity = _field("perceived_equity", "The equity behind its last decision; NaN if it used none.")
    bluffing = _field("bluffing", "Whether it was bluffing.")
    hands_survived = _field("hands_survived", "The hands that it has played without going broke.")
    alive = _field("alive", "False once it has died or been replaced.")

    def __init__(self, model: mesa.Model) -> None:
        if not hasattr(model, "_roster") or (index := model._roster.row_to_fill) is None:
            raise InputError("A PokerModel makes its own agents. List the class in its population instead.")
        self._index: int = index
        super().__init__(model)
        self.unique_id = self._row["unique_id"].item()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if hasattr(cls, "act"):
            cls._strategy = strategy_for(cls)

    @property
    def _row(self) -> Any:
        return self.model._run.rows[self._index] if self._detached_row is None else self._detached_row

    @property
    def strategy(self) -> str:
        """The strategy that it is most likely to play next."""
        return self.model._run.labels[self._row["strategy"]]

    @property
    def strategy_used(self) -> str:
        """The strategy of its last hand; before the first, its own."""
        return self.model._run.labels[self._row["strategy_used"]]

    @property
    def weights(self) -> dict[str, float]:
        """Its confidence, marbles or weight for each strategy."""
        if self._detached_row is not None:
            return {}
        run = self.model._run
        return dict(zip(run.labels, run.weights[self._index].tolist(), strict=True))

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
        if self.alive:
            self.model._roster.retire(self._index)
        super().remove()


class ConfidenceAgent(PokerAgent):
    """An agent that plays the strategy it has most confidence in."""

    @property
    def confidence(self) -> dict[str, float]:
        """Its confidence in each strategy. They sum to 1."""
        return self.weights


class UrnAgent(PokerAgent):
    """An agent that draws its strategy from an urn."""

    @property
    def urn(self) -> dict[str, float]:
        """Its marbles of each strategy; under a Roth–Erev rule, its weights."""
        return {
            label: int(weight) if weight.is_integer() else weight for label, weight in self.weights.items()
        }
