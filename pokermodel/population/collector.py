"""The model's DataCollector."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain, product
from operator import attrgetter
from typing import Any

import mesa

from pokermodel.base.errors import InputError, quote
from pokermodel.population.agents import PokerAgent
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
    "gain",
)


class CensusCollector(mesa.DataCollector):
    """Has the columns `round` and `alive`, and `share_`, `alive_`, `deaths_` and `chips_` for each strategy.

    An evolving parameter adds the likes of `mean_push_threshold` and `sd_push_threshold`.

    Calling and deep-copying a reporter for each column would take longer than the round itself, so
    `collect` fills these columns from one census. Users' reporters go Mesa's usual way.
    """

    def __init__(self, run: Run, model_reporters: object, agent_reporters: object, agent_data: bool) -> None:
        agent_columns: dict[str, Any] = {name: attrgetter(name) for name in _AGENT_COLUMNS if agent_data}
        for parameter in run.traits.parameters if agent_data else ():
            agent_columns.setdefault(parameter.setting.name, partial(_own_value, parameter.setting.name))
        super().__init__(
            {"round": "round"}, {**agent_columns, **_reporters(agent_reporters, "agent_reporters")}
        )
        for name, reporter in self.agent_reporters.items():
            self.agent_reporters[name] = partial(_report, reporter)
        self._run = run
        self.model_vars["alive"] = []
        self._columns: list[Any] = []  # For each number in a census.
        for place, outcome in product(range(len(run.labels)), run.census().dtype.names or ()):
            if outcome in OUTCOMES or outcome.partition("_")[2] in run.traits.columns_of(place):
                self._columns.append(self.model_vars.setdefault(f"{outcome}_{run.labels[place]}", []))
            else:
                self._columns.append(deque(maxlen=0))  # It belongs to another strategy.
        for name, reporter in _reporters(model_reporters, "model_reporters").items():
            if name in self.model_vars:
                raise InputError(f"The data already have a column {name!r}. Give your reporter another name.")
            self._new_model_reporter(name, reporter)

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


def _reporters(given: object, name: str) -> Mapping[str, Any]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(
            f"{name} must be a dict of columns, not {quote(given)}. For batch_run, put the dict in a list."
        )
    for column, reporter in given.items():
        if not (callable(reporter) or isinstance(reporter, str | list)):
            raise InputError(
                f"The reporter {quote(column)} must be a function or a name, not {quote(reporter)}."
            )
    return given


def _own_value(name: str, agent: PokerAgent) -> float | None:
    return PokerAgent.parameters.read(agent).get(name)


def _report(reporter: Callable[[mesa.Agent], Any], agent: mesa.Agent) -> Any:
    """An agent that is no player may lack what a reporter asks for. It then reports None."""
    try:
        return reporter(agent)
    except AttributeError:
        if isinstance(agent, PokerAgent):
            raise
        return None
