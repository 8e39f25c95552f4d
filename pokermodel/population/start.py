"""Starting a run of any scenario, without Mesa where that is possible."""

from collections.abc import Iterator
from typing import Any

from pokermodel.game.rules import GAMES, Stakes
from pokermodel.learning.registry import BUILT_IN_RULES
from pokermodel.population.agent_strategy import agent_classes
from pokermodel.population.run import Run
from pokermodel.population.scenario.networks import SEATINGS
from pokermodel.population.scenario.scenario import SETTINGS, Scenario
from pokermodel.strategies.registry import strategy_classes
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.lineup import Lineup


def start_run(
    scenario: Scenario,
    index: int = 0,
    *,
    compiled: bool = True,
    reuse: Run | None = None,
    agent_class: Any = None,
) -> Run:
    """A run at round 0. `reuse` is a finished run of the same scenario, whose arrays may be used again."""
    if agent_class is not None or agent_classes(scenario):
        # A user's agents need a model. It is imported only now, because Mesa is slow to import.
        from pokermodel.population.model import PokerModel

        return PokerModel(scenario, run=index, agent_class=agent_class, compiled=compiled)._run
    if reuse is None:
        return Run(scenario, index, compiled=compiled)
    reuse.restart(index)
    return reuse


def compile_built_ins() -> Iterator[str]:
    """Compile or load every built-in part, the default scenario first. Yields each name when it is ready."""
    Run(Scenario()).step()
    yield "the default scenario"
    choices = {"learning": BUILT_IN_RULES, "on_broke": SETTINGS["on_broke"].choices, "seating": SEATINGS}
    for setting, names in choices.items():
        for name in names:
            Run(Scenario(**{setting: name}))
            yield name
    Run(Scenario(arrivals="1: rational=1")).play_to([2])
    yield "arrivals"
    Run(Scenario(table_hands=2))
    yield "sittings"
    Run(Scenario(population="rational=20", game="limit")).step()
    yield "equity after the flop"
    for kind in filter(is_built_in, strategy_classes().values()):
        Lineup([kind()], GAMES[next(iter(kind.games))].rules(Stakes()), agents=2)
        yield kind.name
