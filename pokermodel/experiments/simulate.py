"""Many runs of one scenario."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base import limits
from pokermodel.base.settings import parse_number
from pokermodel.experiments.workers import Workload, play_tasks
from pokermodel.files.writing import RECORD, provenance_text
from pokermodel.population.agent_strategy import with_agent_class
from pokermodel.population.run import Run
from pokermodel.population.scenario.scenario import Scenario, as_scenario
from pokermodel.population.start import start_run
from pokermodel.population.state import PROFIT
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import classes_behind

Progress = Callable[[int, int], None]
FEWER_ROWS = "Raise `every`, to record fewer rounds."


def simulate(
    scenario: Scenario | None = None,
    runs: int = 1,
    *,
    workers: int | None = None,
    every: int = 1,
    profit: bool = False,
    progress: Progress | None = None,
    agent_class: type | None = None,
    compiled: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Run a scenario many times. The result has a row for each run, recorded round and strategy.

    Its columns are `run, round, strategy, share, alive, deaths, chips`, with the likes of `mean_push`
    and `sd_push` for each parameter in `evolve`. `attrs["seed"]` is the seed.
    Round 0, every `every`th round and the last are recorded; a run that ends early keeps its
    last values. `progress(done, total)` is told of finished runs, and may raise to cancel.
    `profit=True` adds the chips won less those lost so far with each strategy, which rebuys do not swell.
    `agent_class` is as in `PokerModel`. `workers` is the number of cores to share the runs among. By
    default compiled code uses them all, and plain Python stays in this process.

    >>> simulate(Scenario(rounds=100, seed=1), runs=3, every=50).shape
    (45, 7)
    """
    options = ("runs", "workers", "every", "profit", "progress", "agent_class", "compiled")
    scenario = with_agent_class(as_scenario(scenario, settings, options), agent_class)._seeded()
    runs = parse_number(runs, "runs", minimum=1, maximum=limits.RUNS.most)
    every = parse_number(every, "every", minimum=1)
    workload = _RunsToPlay(scenario, range(runs), every, agent_class=agent_class, compiled=compiled)
    frame = workload.play_all(workers if compiled else 1, progress, profit=profit)
    made_by = {"scenario": scenario.to_dict(), "runs": runs, "every": every, "profit": profit}
    if agent_class is not None:
        made_by["agent_class"] = agent_class.__name__
    frame.attrs |= {"seed": scenario.seed, RECORD: provenance_text("simulate", made_by)}
    return frame


def rows_per_run(scenario: Scenario, every: int) -> int:
    return (-(-scenario.rounds // every) + 1) * len(scenario.population)


def recorded_rounds(scenario: Scenario, every: int) -> np.ndarray:
    return np.append(np.arange(0, scenario.rounds, int(every)), scenario.rounds)


def simulate_runs(
    scenario: Scenario, runs: Sequence[int], every: int, progress: Progress | None = None
) -> pd.DataFrame:
    """The runs of these numbers, of a scenario that has its seed, in this thread and with their profit."""
    return _RunsToPlay(scenario, runs, every).play_all(1, progress, profit=True)


def tidy_frame(
    censuses: np.ndarray,
    runs: Sequence[int],
    rounds: Sequence[int] | np.ndarray,
    labels: list[str],
    *,
    profit: bool = False,
) -> pd.DataFrame:
    """The table of results, from `CensusRow[run, round, strategy]`."""
    columns = {
        "run": np.repeat(np.asarray(runs, np.int64), len(rounds) * len(labels)),
        "round": np.tile(np.repeat(rounds, len(labels)), len(runs)),
        "strategy": pd.Index(labels).take(np.tile(np.arange(len(labels)), len(runs) * len(rounds))),
    }
    names = [name for name in censuses.dtype.names or () if profit or name != PROFIT]
    return pd.DataFrame(columns | {name: censuses[name].flatten() for name in names}, copy=False)


class _RunsToPlay(Workload):
    """Its tasks are places in a list of runs. Each thread plays its next run in the arrays of its last."""

    def __init__(self, scenario: Scenario, runs: Sequence[int], every: int, **how: Any) -> None:
        """`how` is for `start_run`."""
        super().__init__(len(runs))
        limits.ROWS.check(len(runs) * rows_per_run(scenario, every), advice=FEWER_ROWS)
        self._scenario, self._runs, self._every, self._how = scenario, runs, every, how
        self._rounds, self._started = recorded_rounds(scenario, every), dict[int, Run]()

    def play_all(self, workers: int | None, progress: Progress | None, *, profit: bool) -> pd.DataFrame:
        self.progress = progress
        self.report()
        self._started[0] = start_run(self._scenario, self._runs[0], **self._how)
        census = self._started[0].census()  # This compiles, here where Ctrl-C is heard.
        self._censuses = np.zeros((len(self._runs), len(self._rounds), len(census)), census.dtype)
        play_tasks(self, range(len(self._runs)), workers, compiled=self._started[0].all_compiled)
        return tidy_frame(self._censuses, self._runs, self._rounds, self._scenario._labels, profit=profit)

    def play(self, task: int) -> np.ndarray:
        started, last = self._started.pop(task, None), getattr(self.own, "run", None)
        self.own.run = started or start_run(self._scenario, self._runs[task], reuse=last, **self._how)
        return self.own.run.play_to(self._rounds, self.report)

    def take(self, task: int, result: np.ndarray) -> None:
        self._censuses[task] = result
        self.done += 1

    def recipe(self) -> tuple[list[type[Component]], Callable[[], Workload]]:
        settings, runs, every, how = self._scenario.to_dict(), self._runs, self._every, self._how
        return classes_in(self._scenario), lambda: _RunsToPlay(Scenario(**settings), runs, every, **how)


def classes_in(scenario: Scenario) -> list[type[Component]]:
    return [*classes_behind(scenario._strategies()), type(scenario._rule())]
