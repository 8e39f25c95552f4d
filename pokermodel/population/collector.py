"""The model's DataCollector."""

from itertools import chain
from typing import TYPE_CHECKING

import mesa

from pokermodel.population.world import OUTCOMES

if TYPE_CHECKING:
    from pokermodel.population.model import PokerModel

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

    def __init__(self, labels: list[str], *, agent_data: bool) -> None:
        super().__init__(
            model_reporters={"round": "round"},
            agent_reporters={name: name for name in _AGENT_COLUMNS} if agent_data else None,
        )
        self.model_vars["alive"] = []
        self._columns = [
            self.model_vars.setdefault(f"{outcome}_{label}", []) for label in labels for outcome in OUTCOMES
        ]

    def collect(self, model: "PokerModel") -> None:
        super().collect(model)
        self.model_vars["alive"].append(model._run.now.alive)
        for column, value in zip(
            self._columns, chain.from_iterable(model._run.census().tolist()), strict=True
        ):
            column.append(value)
