"""`analyze` and its result, `Analysis`: equilibria, invasion, fixation and dynamics from payoffs."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokermodel.analysis import finite
from pokermodel.analysis.payoffs import Payoffs, given_payoffs, measure_payoffs
from pokermodel.analysis.replicator import fastest_start, natural_time, parse_start, trajectory
from pokermodel.analysis.rest_points import (
    RestPoint,
    continua,
    describe_rest,
    find_rest_points,
    interval,
    likely_equilibria,
    mutation_rest_points,
)
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.settings import Setting, match_keys, parse_number
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.experiments.matches.result import terms_of
from pokermodel.experiments.simulate import Progress
from pokermodel.population.scenario.scenario import SETTINGS, Scenario

DEFAULT_HANDS = 100_000
RUN_AGENTS = 9_000
_USUAL_ROUNDS = 1_000  # The most that a run takes, unless a time is given.
_PATH_POINTS = 201
_TINY = 1e-200
_PROCESS_HELP = "Fixation: imitation by the Fermi rule, or Moran's births and deaths."


class EvolutionOptions(NamedTuple):
    """The parameters of the replicator equation (`mutation`) and of fixation (the others)."""

    mutation: float = 0.0
    agents: int = 100
    selection: float = SETTINGS["selection"].default
    process: str = "fermi"


_DESCRIPTIONS: dict[str, tuple[Any, ...]] = {
    "mutation": ("Replicator: the rate of change to a random strategy.", 0, 1000),
    "agents": ("Fixation: the size of the population.", 2, limits.FIXATION_AGENTS.most),
    "selection": ("Fixation: how much a unit of payoff counts.", 0, 1000),
    "process": (_PROCESS_HELP, None, None, ("fermi", "moran")),
}
OPTIONS = {
    name: Setting(name, type(default), default, *_DESCRIPTIONS[name])
    for name, default in EvolutionOptions._field_defaults.items()
}


def parse_evolution(given: Mapping[str, Any]) -> EvolutionOptions:
    return EvolutionOptions(**{name: OPTIONS[name].parse(value) for name, value in given.items()})


class Analysis:
    """What `analyze` returns. In every table, a row is the player or mutant and a column its opponent.

    `stderrs` are zero, and `hands_won` is None, for a matrix. `invasion` holds `yes`, `no`, `neutral` or
    `open`. `long_run` has each strategy's `share` of the time under rare mutation, from `low` to `high`.
    """

    def __init__(self, payoffs: Payoffs, evolution: EvolutionOptions) -> None:
        self._payoffs, self._evolution = payoffs, evolution
        self.strategies = list(payoffs.names)
        self.payoffs, self.stderrs = self._table(payoffs.values), self._table(payoffs.stderrs)
        self.hands_won = self._table(payoffs.measured.hands_won) if payoffs.measured else None
        self.invasion = self._table(finite.invasions(payoffs))
        self.cycles = finite.cycles(self.invasion)

        tables = np.concatenate([payoffs.values[None], payoffs.plausible])
        logs = finite.log_fixation(tables, evolution.agents, evolution.selection, evolution.process)
        self.fixation = self._table(np.exp(logs[0]))
        least, most = interval(np.exp(logs[1:])) * evolution.agents  # As multiples of what drift alone gives.
        self._may_equal_drift = (least < 1 - 1e-9) & (most > 1 + 1e-9)
        shares = finite.long_run_shares(logs)
        low, high = interval(shares[1:])
        self.long_run = pd.DataFrame({"share": shares[0], "low": low, "high": high}, self.payoffs.index)

        self._exact_points = find_rest_points(payoffs.exact)
        self._nash = [point for point in self._exact_points if point.nash]
        self.equilibria = [describe_rest(payoffs, point) for point in self._nash]
        self.equilibrium_continua = continua(self._nash)

    @cached_property
    def rest_points(self) -> list[RestPoint]:
        """With mutation, those that a numerical search finds. Without it, all of them."""
        if self._evolution.mutation:
            return mutation_rest_points(self._payoffs, self._evolution.mutation, self.equilibria)
        return [describe_rest(self._payoffs, point) for point in self._exact_points]

    @cached_property
    def rest_continua(self) -> list[list[int]]:
        """Groups of places in `rest_points`. Every blend of a group's points is at rest too."""
        return [] if self._evolution.mutation else continua(self._exact_points)

    @cached_property
    def possible_equilibria(self) -> list[list[str]]:
        """The strategies of each further equilibrium that the payoffs' errors allow."""
        tables, found = self._payoffs.plausible, {point.support for point in self._nash}
        likely = likely_equilibria(tables) if len(tables) > 1 else []
        return [[self.strategies[at] for at in used] for used in likely if frozenset(used) not in found]

    def trajectory(self, start: Any = None, time: float | None = None) -> pd.DataFrame:
        """The replicator's path, with a row for each of 201 times and a column for each strategy.

        `start` has a weight for each strategy, in order or by name. By default it is a mix far from rest.
        """
        times = np.linspace(0, self._time(time), _PATH_POINTS)
        shares = self._start(start)
        path = trajectory(self._payoffs.advantages, shares, times, self._evolution.mutation)
        return pd.DataFrame(path, pd.Index(times, name="time"), self.strategies)

    def scenario(
        self,
        start: Any = None,
        time: float | None = None,
        *,
        agents: int = RUN_AGENTS,
        selection: float | None = None,
    ) -> Scenario:
        """A population of these strategies that imitates, from this mix, for this much replicator time."""
        return self._plan(start, time, agents, selection).scenario()

    def runs(
        self,
        start: Any = None,
        time: float | None = None,
        *,
        runs: int = 3,
        agents: int = RUN_AGENTS,
        selection: float | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """Runs of `scenario`, as `run, round, time, strategy, share`. A matrix's agents earn mean payoffs."""
        plan = self._plan(start, time, agents, selection)
        runs = parse_number(runs, "runs", minimum=1, maximum=limits.RUNS.most)
        marks, shares = plan.run(runs, workers, progress)
        index = pd.MultiIndex.from_product([range(runs), marks, self.strategies])
        frame = index.to_frame(index=False, name=["run", "round", "strategy"]).assign(share=shares.ravel())
        frame.insert(2, "time", frame["round"] * plan.selection * finite.ROUND_TIME)
        frame.attrs |= {"agents": int(plan.counts.sum()), "selection": plan.selection}
        return frame

    def to_dict(self) -> dict[str, Any]:
        """What `pokermodel analyze --json` prints. Tables are lists of rows, in the order of `strategies`."""
        measured = self._payoffs.measured
        return {
            "strategies": self.strategies,
            "payoffs": self.payoffs.to_numpy().tolist(),
            "stderrs": self.stderrs.to_numpy().tolist(),
            "hands_won": measured.hands_won.tolist() if measured else None,
            "equilibria": [point.to_dict() for point in self.equilibria],
            "equilibrium_continua": self.equilibrium_continua,
            "possible_equilibria": self.possible_equilibria,
            "rest_points": [point.to_dict() for point in self.rest_points],
            "rest_continua": self.rest_continua,
            "invasion": self.invasion.to_numpy().tolist(),
            "cycles": self.cycles,
            "fixation": self.fixation.to_numpy().tolist(),
            "long_run": self.long_run.to_dict("index"),
            **self._evolution._asdict(),
            **(terms_of(measured.plan) if measured else {}),
        }

    def __repr__(self) -> str:
        mixes = pd.DataFrame([point.shares for point in self.equilibria])
        mixes.index = pd.Index([point.stability + " (open)" * point.open for point in self.equilibria])
        return f"Payoffs\n{self.payoffs.to_string()}\n\nEquilibria\n{mixes.to_string()}"

    def _table(self, cells: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(cells, pd.Index(self.strategies, name="strategy"), self.strategies, copy=True)

    def _start(self, given: Any) -> np.ndarray:
        table = self._payoffs.advantages
        return fastest_start(table) if given is None else parse_start(given, self.strategies)

    def _time(self, given: object) -> float:
        if given is None:
            return natural_time(self._payoffs.advantages, self._evolution.mutation)
        return _above_zero(given, "time")

    def _plan(self, start: Any, time: object, agents: object, selection: object) -> finite.ImitationPlan:
        payoffs, rate = self._payoffs, self._evolution.mutation
        usual = finite.usual_selection(payoffs, rate)
        strength = usual if selection is None else _above_zero(selection, "selection")
        total = parse_number(agents, "agents", minimum=2, maximum=limits.AGENTS.most)
        step, most = strength * finite.ROUND_TIME, _USUAL_ROUNDS if time is None else 1e31
        rounds = max(1, round(min(self._time(time) / step, most)))
        counts = finite.agent_counts(self._start(start), total)
        return finite.ImitationPlan(payoffs, counts, rounds, strength, min(1, rate * step))


def _above_zero(given: object, name: str) -> float:
    number = parse_number(given, name, whole=False, minimum=0)
    if number < _TINY:
        raise InputError(f"{name} must be above 0.")
    return number


def analyze(
    *strategies: Any,
    matrix: Any = None,
    hands: int | None = None,
    warm_up: int | None = None,
    duplicate: bool | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Analysis:
    """Measure what strategies win from each other heads-up, or take a matrix, and work out how they evolve.

    Args:
        strategies: Two to twelve names, classes or instances.
        matrix: In their place, a file's path, a DataFrame, a dict of rows or a list of rows.
        hands: Hands for each pair. The default is 100,000.
        warm_up: Hands before those, which players learn from but which are not counted.
        duplicate: As in `match`, for each pair.
        workers: Cores to share the pairs among, as in `match`.
        progress: Called with the hands dealt and their total. It may raise to cancel.
        settings: The replicator's `mutation`; `agents`, `selection` and `process` for fixation; and
            the settings of the game that `match` takes.

    >>> analyze(matrix={"hawk": [-1, 2], "dove": [0, 1]}).equilibria[0].shares
    {'hawk': 0.5, 'dove': 0.5}
    """
    game = match_keys(settings, (*OPTIONS, *MATCH_SETTINGS), "analysis setting")
    evolution = parse_evolution({name: game.pop(name) for name in OPTIONS if name in game})
    given: dict[str, Any] = {"hands": hands, "warm_up": warm_up, "duplicate": duplicate}
    options = {name: value for name, value in given.items() if value is not None}
    if matrix is None:
        options = {"hands": DEFAULT_HANDS, "workers": workers, "progress": progress} | options
        return Analysis(measure_payoffs(strategies, game, **options), evolution)
    if strategies:
        raise InputError("Give strategies or a matrix, not both.")
    if unused := [*game, *options]:
        raise InputError(f"No hands are played for a matrix, so {unused[0]} does not apply. Leave it out.")
    return Analysis(given_payoffs(matrix), evolution)
