"""The model's scheduler."""

import mesa

from pokermodel.population.agents import PokerAgent


class TableScheduler:
    """Activates agents by table, not one by one: it seats the living, and plays a hand at every table."""

    def __init__(self, model: mesa.Model) -> None:
        self.model = model

    def step(self) -> None:
        """Play one round. Its five phases are in `round.py`, and run as one compiled call."""
        self.model._run.step()

    @property
    def tables(self) -> list[list[PokerAgent]]:
        """Who sat at each table in the last round, from the button's left to the button."""
        roster, run = self.model._roster, self.model._run
        roster.update()
        seated = dict(enumerate(roster.by_row))
        for index, agent in roster.replaced.items():
            if agent._row["last_round"] == run.now.round:
                seated[index] = agent
        return [[seated[index] for index in table] for table in run.tables()]
