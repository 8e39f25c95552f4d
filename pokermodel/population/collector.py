"""The model's DataCollector."""

from itertools import chain

import mesa

from pokermodel.population.run import Run
from pokermodel.population.state import OUTCOMES

_AGENT_COLUMNS = (
    "stack",
    "previous_stack",
    "strategy",
    "strategy_used",
    "hand",
    "rank",
    "represented_hand",
    "bluffing",
    "perceived_equity",
    "last_action",
    "chips_in_pot",
    "hands_survived",
)


class CensusCollector(mesa.DataCollector):
    """Has the columns `round` and `alive`, and `share_`, `alive_`, `deaths_` and `chips_` for each strategy.

    Calling and deep-copying a reporter for each column would take longer than the round itself, so
    `collect` fills these columns from one census. Reporters that are added later go Mesa's usual way.
    """

    def __init__(self, run: Run, *, agent_data: bool) -> None:
        super().__init__(
            model_reporters={"round": "round"},
            agent_reporters={name: name for name in _AGENT_COLUMNS} if agent_data else None,
        )
        self._run = run
        self.model_vars["alive"] = []
        self._columns = [
            self.model_vars.setdefault(f"{outcome}_{label}", [])
            for label in run.labels
            for outcome in OUTCOMES
        ]

    def collect(self, model: mesa.Model) -> None:
        super().collect(model)
        self.model_vars["alive"].append(self._run.now.alive)
        for column, value in zip(
            self._columns, chain.from_iterable(self._run.census().tolist()), strict=True
        ):
            column.append(value)

    def _clear(self) -> None:
        """Forget the model's rows that have been collected so far."""
        for column in self.model_vars.values():
            column.clear()
        getattr(self, "_collection_steps", []).clear()  # Mesa 3.5 also lists when it collected.
