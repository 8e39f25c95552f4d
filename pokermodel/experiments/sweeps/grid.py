"""What a sweep runs: a scenario for each point, with every combination of the swept lists."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import match_keys, parse_number, spell
from pokermodel.experiments.simulate import FEWER_ROWS, rows_per_run
from pokermodel.experiments.sweeps.axes import (
    Axis,
    SweptNames,
    distinct,
    flatten,
    plain_setting,
    vary_population,
    vary_rule,
)
from pokermodel.experiments.sweeps.points import POINT, as_table, latin_hypercube, parse_points, read_points
from pokermodel.files.reading import read_text
from pokermodel.learning.registry import ignores_mix
from pokermodel.population.scenario.ignored import chosen_among, warn_if_ignored
from pokermodel.population.scenario.lists import parse_population
from pokermodel.population.scenario.scenario import (
    FORMAT,
    SETTINGS,
    Scenario,
    as_scenario,
    misplaced,
    parse_settings,
    without_format,
)

_OWN_KEYS = {"runs": 20, "every": 1, "sweep": {}, "points": None, "ranges": None}


class SweepCell(NamedTuple):
    """One combination of swept values. `strategies` are its results' labels, which omit swept parameters."""

    number: int
    point: dict[str, Any]
    scenario: Scenario
    strategies: list[str]


@dataclass(frozen=True)
class SweepGrid:
    """A sweep's definition. `settings` holds every setting that is not swept, as plain data.

    Each row of the `points` is run with every combination of the `lists`, whose last changes fastest.
    """

    settings: dict[str, Any]
    points: dict[str, list[Any]]  # By column.
    lists: list[Axis]
    runs: int
    every: int

    @classmethod
    def parse(cls, table: Mapping[str, Any]) -> Self:
        """From the keys of a sweep file."""
        defaults = {name: setting.default for name, setting in SETTINGS.items()} | _OWN_KEYS
        given = defaults | match_keys(table, defaults, "setting")
        settings = {name: plain_setting(name, given[name]) for name in SETTINGS}
        points, lists = _parse_swept(given, settings["population"], settings["learning"])
        fixed = {name: value for name, value in settings.items() if name not in [*points, *dict(lists)]}
        runs = parse_number(given["runs"], "runs", minimum=1, maximum=limits.RUNS.most)
        grid = cls(fixed, points, lists, runs, parse_number(given["every"], "every", minimum=1))
        limits.SWEEP_CELLS.check(len(grid), advice="Sweep fewer values.")
        return grid

    def to_dict(self) -> dict[str, Any]:
        return {"runs": self.runs, "every": self.every, **self.settings, **self.swept()}

    def swept(self) -> dict[str, dict[str, list[Any]]]:
        """The `sweep` table of lists and, if there are any, the columns of the `points`."""
        return {"sweep": dict(self.lists)} | ({"points": self.points} if self.points else {})

    def dumps(self) -> str:
        """The text of a sweep file."""
        return tomli_w.dumps({"format": FORMAT, **self.to_dict()})

    @property
    def point_count(self) -> int:
        return max(map(len, self.points.values()), default=0)

    @cached_property
    def axes(self) -> list[Axis]:
        """Each swept name with its distinct values. With points, the first numbers them."""
        columns = {POINT: range(self.point_count), **self.points} if self.points else {}
        return [*(Axis(name, distinct(values)) for name, values in columns.items()), *self.lists]

    def seeded(self, seed: int | None = None) -> Self:
        """The grid with a seed: its own if it has one, or else `seed`, or else a fresh one."""
        if "none" in dict(self.axes).get("seed", ()):
            raise InputError("A swept seed must be a number, not none.")
        if self.settings.get("seed") != "none":
            return self
        return replace(self, settings=self.settings | {"seed": draw_seed() if seed is None else seed})

    @property
    def ignores_mix(self) -> bool:
        rules = dict(self.axes).get("learning") or [self.settings["learning"]]
        return any(map(ignores_mix, rules))

    def __len__(self) -> int:
        return max(self.point_count, 1) * math.prod(len(axis.values) for axis in self.lists)

    def _values(self, number: int) -> dict[str, Any]:
        values = {}
        for name, listed in reversed(self.lists):
            number, place = divmod(number, len(listed))
            values[name] = listed[place]
        return values | {POINT: number} | {name: column[number] for name, column in self.points.items()}

    def point(self, number: int) -> dict[str, Any]:
        """A cell's value for each swept name, as results show it."""
        values = self._values(number)
        return {axis.name: axis.label(values[axis.name]) for axis in self.axes}

    def cell(self, number: int) -> SweepCell:
        values, point = self._values(number), self.point(number)
        settings = self.settings | {name: value for name, value in values.items() if name in SETTINGS}
        try:
            settings["population"], strategies = vary_population(
                parse_population(settings["population"]), values
            )
            if "learning" not in strategies:  # Or else `learning.rate` is about a strategy of that name.
                settings["learning"] = vary_rule(settings["learning"], values)
            return SweepCell(number, point, Scenario(**settings), strategies)
        except InputError as error:
            raise InputError(f"With {describe(point)}: {error}" if point else error) from None

    def cells(self) -> Iterator[SweepCell]:
        return map(self.cell, range(len(self)))

    def warn_of_ignored(self, chosen: Iterable[str] = ()) -> None:
        """Warn of each swept setting, and each chosen one that is not at its default, that no cell reads."""
        changed = [
            name
            for name in chosen
            if name in self.settings and self.settings[name] != plain_setting(name, SETTINGS[name].default)
        ]
        for name in [*changed, *dict(self.axes)]:
            warn_if_ignored(name, (cell.scenario for cell in self.cells()))

    def size(self) -> tuple[int, int]:
        """The rows of results, and the most hands. It builds every cell, so an invalid one raises here."""
        rows = hands = 0
        for *_, scenario, _ in self.cells():
            per_run = rows_per_run(scenario, self.every)
            limits.ROWS.check(per_run, advice=FEWER_ROWS)
            rows += per_run
            hands += scenario._most_hands
        return rows * self.runs, hands * self.runs


def open_grid(source: Scenario | str | PathLike[str], **options: Any) -> SweepGrid:
    """From a scenario or a sweep file, with every cell checked. `options` that are not None override it."""
    keys = {name: value for name, value in options.items() if value is not None}
    if not isinstance(source, str | PathLike):
        return _checked(as_scenario(source, {}).to_dict() | keys, chosen=())
    table = parse_settings(read_text(source), str(source))
    try:
        if not table:
            raise InputError("the file holds no settings.")
        given = match_keys(without_format(table), [*SETTINGS, *_OWN_KEYS], "setting")
        if _is_file(given.get("points")):
            given["points"] = Path(source).parent / given["points"]
        if "points" in keys and not _is_count(keys["points"]):
            given.pop("ranges", None)
        return _checked(given | keys, chosen_among(given))
    except InputError as error:
        raise InputError(f"{source}: {misplaced(table) or error}") from None


def _checked(keys: dict[str, Any], chosen: Iterable[str]) -> SweepGrid:
    """Only here is a file of points read, so that no link can name one."""
    if _is_file(keys.get("points")):
        keys["points"] = read_points(keys["points"])
    grid = SweepGrid.parse(keys)
    grid.size()
    grid.warn_of_ignored(chosen)
    return grid


def _is_count(points: object) -> bool:
    return isinstance(points, Real) or (isinstance(points, str) and points.strip().isdecimal())


def _is_file(points: object) -> bool:
    return isinstance(points, str | PathLike) and not _is_count(points)


def _parse_swept(
    given: Mapping[str, Any], population: str, learning: str
) -> tuple[dict[str, list[Any]], list[Axis]]:
    """The columns of the points, and the lists of [sweep]."""
    if not isinstance(given["sweep"], Mapping):
        raise InputError(f"sweep must be a table of names and lists, not {quote(given['sweep'])}.")
    lists, table = list(flatten(given["sweep"])), None
    if given["ranges"] is not None:
        table = latin_hypercube(given["points"], given["ranges"], SweptNames(lists, population, learning))
    elif given["points"] is not None:
        table = as_table(given["points"])
    names = SweptNames(lists + (table.columns if table else []), population, learning)
    points, axes = parse_points(table, names) if table else {}, [names.axis(*each) for each in lists]
    for place, values in [*axes, ("The sweep", [*points, *(axis.name for axis in axes)])]:
        if repeated := [text for text, count in Counter(map(repr, values)).items() if count > 1]:
            raise InputError(f"{place} lists {repeated[0]:.60} twice. Keep one.")
    return points, axes


def describe(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in point.items()) or "the scenario"
