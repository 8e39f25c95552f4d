"""Starting a run of any scenario, without Mesa where that is possible."""

from pokermodel.population.run import Run, agent_classes
from pokermodel.population.scenario.scenario import Scenario


def start_run(scenario: Scenario, index: int = 0, *, compiled: bool = True, reuse: Run | None = None) -> Run:
    """A run at round 0. `reuse` is a finished run of the same scenario, whose arrays may be used again."""
    if reuse is not None and reuse.lineup.reusable:
        reuse.restart(index)
        return reuse
    if not agent_classes(scenario):
        return Run(scenario, index, compiled=compiled)
    from pokermodel.population.model import PokerModel  # A user's agents need a model to live in.

    return PokerModel(scenario, run=index, compiled=compiled)._run
