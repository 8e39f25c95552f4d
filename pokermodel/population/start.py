"""Starting a run of any scenario, without Mesa where that is possible."""

from typing import Any

from pokermodel.population.agent_strategy import agent_classes
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario


def start_run(
    scenario: Scenario,
    index: int = 0,
    *,
    compiled: bool = True,
    reuse: Run | None = None,
    agent_class: Any = None,
) -> Run:
    """A run at round 0. `reuse` is a finished run of the same scenario, whose arrays may be used again."""
    if reuse is not None and agent_class is None and not agent_classes(scenario):
        reuse.restart(index)
        return reuse
    if agent_class is not None or agent_classes(scenario):
        # A user's agents need a model. It is imported only now, because Mesa is slow to import.
        from pokermodel.population.model import PokerModel

        return PokerModel(scenario, run=index, agent_class=agent_class, compiled=compiled)._run
    return Run(scenario, index, compiled=compiled)
