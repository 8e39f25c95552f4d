"""Who won chips from whom in a run, and what each starting hand cost, counted round by round."""

import numpy as np

from pokermodel.cards.cards import CLASS_COUNT, DECK_SIZE, hand_class
from pokermodel.population.run import Run

_CLASSES = np.array([[hand_class(one, other) for other in range(DECK_SIZE)] for one in range(DECK_SIZE)])


class Accounts:
    """A hand counts for the strategy that played it, whichever strategy its agent began with.

    Where several players win a pot, each loser pays them in proportion to their gains.
    """

    def __init__(self, strategies: int) -> None:
        self.paid = np.zeros((strategies, strategies))  # Chips, by payer and winner.
        self.met = np.zeros((strategies, strategies), np.int64)
        # By strategy and class of starting hand: chips won, deals, and the round and agent of the worst deal.
        self.gains, self.deals, self.worst, self.worst_round, self.worst_agent = np.zeros(
            (5, strategies, CLASS_COUNT), np.int64
        )

    def add_round(self, run: Run) -> None:
        """Count the round that was just played."""
        seats, tables = run.scenario.seats, run.now.table_count
        agents = run._seated[: run._table_ends[tables - 1] if tables else 0]
        used, gain, cards = (run.rows[name][agents] for name in ("strategy_used", "gain", "cards"))
        full = len(agents) // seats * seats  # Only the last table can be short.
        self._add_tables(used[:full].reshape(-1, seats), gain[:full].reshape(-1, seats))
        if full < len(agents):
            self._add_tables(used[None, full:], gain[None, full:])
        classes = _CLASSES[cards[:, 0], cards[:, 1]]
        np.add.at(self.gains, (used, classes), gain)
        np.add.at(self.deals, (used, classes), 1)
        for seat in np.flatnonzero(gain < self.worst[used, classes]):
            if gain[seat] < self.worst[cell := (used[seat], classes[seat])]:
                self.worst[cell], self.worst_agent[cell] = gain[seat], agents[seat]
                self.worst_round[cell] = run.now.round

    def _add_tables(self, used: np.ndarray, gain: np.ndarray) -> None:
        won, lost = gain.clip(min=0), (-gain).clip(min=0)
        parts = won / won.sum(axis=1, keepdims=True).clip(min=1)
        pairs = (used[:, :, None] * len(self.paid) + used[:, None, :]).ravel()
        np.add.at(self.paid.reshape(-1), pairs, (lost[:, :, None] * parts[:, None, :]).ravel())
        np.add.at(self.met.reshape(-1), pairs, 1)

    def net(self, strategy: int) -> np.ndarray:
        """The chips that it won from each strategy, less those that it lost to it."""
        return self.paid[:, strategy] - self.paid[strategy]

    def costliest(self, strategy: int) -> int | None:
        """The class that lost it the most, if any lost."""
        worst = int(self.gains[strategy].argmin())
        return worst if self.gains[strategy, worst] < 0 else None
