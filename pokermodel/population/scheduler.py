"""The model's scheduler."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokermodel.population.agents import PokerAgent
    from pokermodel.population.model import PokerModel


class TableScheduler:
    """Activates agents by table, not one by one: it seats the living, and plays a hand at every table."""

    def __init__(self, model: "PokerModel") -> None:
        self.model = model

    def step(self) -> None:
        """Play one round. The compiled loop in `round.py` seats, deals, learns and buries in one call."""
        self.model._run.advance(1)

    @property
    def tables(self) -> list[list["PokerAgent"]]:
        """Who sat at each table in the last round, from the button's left to the button."""
        players = self.model._players
        return [[players[index] for index in table] for table in self.model._run.tables()]
