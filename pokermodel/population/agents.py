"""The Mesa agents: one for each living player.

An agent has a stack of chips and a weight for each strategy. The compiled round keeps those in
arrays, with a row for each agent, so the attributes here read and write the agent's own row.
"""

from typing import Any, ClassVar

import mesa

from pokermodel.base.errors import InputError
from pokermodel.cards.preflop import hand_rank, rank_name
from pokermodel.game.actions import Kind
from pokermodel.game.hand import NO_CARD
from pokermodel.game.rules import HOLDEM_GAMES
from pokermodel.game.small_decks import card_face
from pokermodel.population import edits
from pokermodel.population.agent_strategy import strategy_for
from pokermodel.population.attributes import (
    Parameters,
    Shown,
    Weights,
    WeightsByRule,
    field,
    latest_gain,
    own_rule,
)
from pokermodel.strategies.strategy import Strategy


class PokerAgent(mesa.Agent):
    """A player. The model makes them. Their stacks, weights and parameters can be set.

    Pass a subclass as `agent_class`, and its `step` is called after every round. A subclass with a
    method `act(self, view)` can also be listed in a population, like any strategy.
    """

    games: ClassVar[tuple[str, ...]] = HOLDEM_GAMES
    _strategy: ClassVar[type[Strategy]]
    model: mesa.Model
    _detached_row: Any = None  # Set once it has died and a newborn has taken its row.

    stack = field("stack", "Its chips.", edits.set_stack)
    previous_stack = field("previous_stack", "Its chips before its last hand.")
    gain = Shown(latest_gain, "What it won or lost in the latest round: 0 if it sat out. A rebuy is no gain.")
    chips_in_pot = field("in_pot", "What it put into its last hand, less any bet that nobody matched.")
    perceived_equity = field("perceived_equity", "The equity behind its last decision; NaN if it used none.")
    bluffing = field("bluffing", "Whether it was bluffing.")
    hands_survived = field("hands_survived", "The hands that it has played without going broke.")
    alive = field("alive", "False once it has died or been replaced.")
    weights = Weights("Its confidence, marbles or weight for each strategy.")
    confidence: Weights = WeightsByRule("Its weights, under a rule that plays the heaviest.")
    urn: Weights = WeightsByRule("Its weights, under a rule that draws.", marbles=True)
    parameters = Parameters("Its own values of its strategy's evolving parameters.")
    rule = Shown(own_rule, "Its copy of the learning rule, which has its memory; None once it is replaced.")

    def __init__(self, model: mesa.Model) -> None:
        if not hasattr(model, "_roster") or model._roster.being_made is None:
            raise InputError(
                "A PokerModel makes its own players. Pass the class as agent_class, or in the population."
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
        self.model._roster.retire(self)
        super().remove()


class ConfidenceAgent(PokerAgent):
    """An agent that plays the strategy it has most confidence in."""

    confidence = Weights("Its confidence in each strategy. The built-in rules keep the sum, at first 1.")


class UrnAgent(PokerAgent):
    """An agent that draws its strategy from an urn."""

    urn = Weights("Its marbles of each strategy; under a Roth–Erev rule, its weights.", marbles=True)
