"""Everyone who plays one strategy at a table, as Python objects that last for each player's life."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from pokermodel.game.hand import row_of
from pokermodel.game.rules import Rules
from pokermodel.strategies.players import Prototype, pickled, unpickled
from pokermodel.strategies.strategy import Strategy


class Evolving(NamedTuple):
    """Agents' own values of some parameters: `values[row, columns[name]]`."""

    values: np.ndarray
    columns: Mapping[str, int]


class Players:
    """A player is made when it is first needed, and dropped when a newborn has taken its row.

    If `prepare` or `__init__` works something out from evolving values, each set of them has a prototype.
    """

    def __init__(self, strategy: Strategy, supplied: Mapping[str, Any], evolving: Evolving | None) -> None:
        self._strategy, self._supplied, self.evolving = strategy, dict(supplied), evolving
        self._living: dict[int, tuple[int, Strategy, Prototype]] = {}  # By row, with the agent's number.
        self._variants = WeakValueDictionary[tuple[float, ...], Prototype]()

    def restart(self, key: int) -> None:
        """Start with no players, and a prototype that is still to be prepared."""
        self._key, self.prototype = key, Prototype(self._strategy, self._supplied, key=key)
        self.forget()

    def forget(self) -> None:
        self._living.clear()
        self._variants.clear()

    def supply(self, name: str, value: object) -> None:
        """Give every player this attribute, before any has played."""
        self._supplied[name] = self.prototype.supplied[name] = vars(self.prototype.strategy)[name] = value

    def prepare(self, rules: Rules) -> None:
        self._rules = rules
        families: dict[Prototype, list[Strategy]] = {self.prototype: []}
        for _, player, prototype in self._living.values():
            families.setdefault(prototype, []).append(player)
        for prototype, players in families.items():
            is_watched = self.evolving and prototype is self.prototype
            prototype.prepare(rules, players, self.evolving.columns if is_watched else ())  # type: ignore[union-attr]

    def __iter__(self) -> Iterator[tuple[int, Strategy]]:
        """Each agent's number, and its player."""
        return ((agent, player) for agent, player, _ in self._living.values())

    def find(self, agent: int) -> tuple[int, Strategy, Prototype]:
        """An agent's number, player and prototype."""
        row, values, wanted = row_of(agent), {}, self.prototype
        if self.evolving:
            numbers, settings = self.evolving.values[row].tolist(), self._strategy._settings
            values = {name: settings[name].kind(numbers[at]) for name, at in self.evolving.columns.items()}
            wanted = self._variant(values) if wanted.derives else wanted
        known, player, prototype = self._living.get(row, (None, None, wanted))
        if player is None or known != agent:
            player = wanted.new_player(agent)
        elif prototype is not wanted:
            wanted.adopt(player, agent, prototype)
        vars(player).update(values)
        self._living[row] = agent, player, wanted
        return self._living[row]

    def _variant(self, values: dict[str, float]) -> Prototype:
        if (variant := self._variants.get(key := tuple(values.values()))) is None:
            variant = self._variants[key] = Prototype(self._strategy, self._supplied, values, self._key)
            variant.prepare(self._rules)
        return variant

    def begin_hand(self, agent: int) -> Strategy:
        """The agent's player, ready for a hand."""
        found = self._living.get(row_of(agent))
        if found is None or found[0] != agent or self.evolving:
            found = self.find(agent)
        found[2].begin_hand(found[1])
        return found[1]

    def save(self) -> bytes:
        for _, player, prototype in self._living.values():
            prototype.begin_hand(player)  # So nothing in a scratch field need be pickled.
        return pickled((self.prototype, self._living, dict(self._variants)), self.prototype.outside())

    def load(self, saved: bytes) -> None:
        self.prototype, self._living, variants = unpickled(saved, self.prototype.outside())
        self._variants = WeakValueDictionary(variants)
