"""Compiling the built-in parts in advance, so that nobody waits for them later."""

from collections.abc import Iterator

from pokermodel.game.rules import GAMES, Stakes
from pokermodel.learning.registry import BUILT_IN_RULES
from pokermodel.population.run import Run
from pokermodel.population.scenario.networks import SEATINGS
from pokermodel.population.scenario.scenario import SETTINGS, Scenario
from pokermodel.strategies.registry import strategy_classes
from pokermodel.strategies.strategy import is_built_in
from pokermodel.table.lineup import Lineup


def warm_up() -> Iterator[str]:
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
    Run(Scenario(population="rational=20", game="limit")).step()
    yield "equity after the flop"
    for kind in filter(is_built_in, strategy_classes().values()):
        Lineup([kind()], GAMES[kind.games[0]].rules(Stakes()), agents=2)
        yield kind.name
