"""The model that the main page shows."""

from collections.abc import Sequence

import mesa
import numpy as np

from pokermodel.population.model import PokerModel


class LiveModel(PokerModel):
    """A `PokerModel` that can play thousands of rounds a frame, for as long as a tab stays open.

    Its DataCollector keeps only the latest row; `RunHistory` keeps the past, in bounded memory. Its
    agents are brought up to date when they are asked for, since the page draws from their arrays.
    """

    def play_to(self, census_rounds: Sequence[int]) -> np.ndarray:
        """Take every step up to the last of these rounds, and return the census at each of them."""
        try:
            return self._run.play_to(census_rounds)
        finally:
            self._count_steps(self.round - self.steps)
            self._collect()

    def set_rounds(self, rounds: int) -> None:
        """Change the round at which the model stops running."""
        self._run.scenario = self.settings.replace(rounds=rounds)
        self.running = not self._run.finished

    @property
    def agents(self) -> mesa.agent.AgentSet:
        self._roster.update()
        return super().agents

    @property
    def agents_by_type(self) -> dict[type, mesa.agent.AgentSet]:
        self._roster.update()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        return list(self.agents_by_type)

    def remove_all_agents(self) -> None:
        self._roster.update()
        super().remove_all_agents()

    def _update_agents(self) -> None:
        if self._roster.custom_classes:  # These play their own hands, so they cannot wait.
            super()._update_agents()

    def _collect(self) -> None:
        self.datacollector._clear()
        super()._collect()
