"""What a sweep runs: a scenario for each point, with every combination of the swept lists."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import match_keys, parse_number, spell
from pokermodel.experiments.simulate import rows_per_run
from pokermodel.experiments.sweeps.axes import (
    Axis,
    SweptNames,
    flatten,
    plain_setting,
    refuse_repeats,
    vary_population,
    vary_rule,
)
from pokermodel.experiments.sweeps.points import (
    POINT,
    as_table,
    latin_hypercube,
    parse_points,
    point_axes,
    read_points,
)
from pokermodel.files.reading import read_text
from pokermodel.learning.registry import ignores_mix
from pokermodel.population.scenario.ignored import chosen_among, warn_if_ignored
from pokermodel.population.scenario.lists import parse_population
from pokermodel.population.scenario.scenario import (
    FORMAT,
    SETTINGS,
    Scenario,
    misplaced,
    parse_settings,
    without_format,
)

_OWN_KEYS = {"runs": 20, "every": 1, "sweep": {}, "points": None, "ranges": None}


class Cell(NamedTuple):
    """One combination of swept values. `strategies` are its results' labels, which omit swept parameters."""

    number: int
    point: dict[str, Any]
    scenario: Scenario
    strategies: list[str]


class SweepSize(NamedTuple):
    cells: int
    runs: int
    rows: int
    most_hands: int


@dataclass(frozen=True)
class SweepGrid:
    """A sweep's definition. `settings` holds every setting that is not swept, as plain data.

    Cells are numbered with the last axis changing fastest. With `points`, the first axes change together:
    each point holds its place along them, and the very first numbers the points.
    """

    settings: dict[str, Any]
    axes: list[Axis]
    runs: int
    every: int
    points: list[tuple[int, ...]] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        settings: dict[str, Any],
        points: Mapping[str, list[Any]],
        lists: list[Axis],
        runs: int,
        every: int,
    ) -> Self:
        """From values that have been checked already."""
        axes, places = point_axes(points)
        return cls(settings, axes + lists, runs, every, places)

    @classmethod
    def parse(cls, table: Mapping[str, Any]) -> Self:
        """From the keys of a sweep file."""
        defaults = {name: setting.default for name, setting in SETTINGS.items()} | _OWN_KEYS
        given = defaults | match_keys(table, defaults, "setting")
        settings = {name: plain_setting(name, given[name]) for name in SETTINGS}
        points, lists = _parse_swept(given, settings["population"], settings["learning"])
        for name in [*points, *dict(lists)]:
            settings.pop(name, None)
        runs = parse_number(given["runs"], "runs", minimum=1, maximum=limits.RUNS.most)
        grid = cls.of(settings, points, lists, runs, parse_number(given["every"], "every", minimum=1))
        limits.SWEEP_CELLS.check(len(grid), advice="Sweep fewer values.")
        return grid

    @classmethod
    def load(cls, path: str | PathLike[str], overrides: Mapping[str, Any] | None = None) -> Self:
        """Open a sweep file, and check every cell."""
        table = parse_settings(read_text(path), str(path))
        try:
            if not table:
                raise InputError("the file holds no settings.")
            given = match_keys(without_format(table), [*SETTINGS, *_OWN_KEYS], "setting")
            if _names_a_file(given):
                given["points"] = Path(path).parent / given["points"]
            if overrides and "points" in overrides and not _is_count(overrides["points"]):
                given.pop("ranges", None)
            grid = cls.parse(with_points_read(given | dict(overrides or {})))
            grid.size()
            grid.warn_of_ignored(chosen_among(given))
        except InputError as error:
            raise InputError(f"{path}: {misplaced(table) or error}") from None
        return grid

    def to_dict(self) -> dict[str, Any]:
        return {"runs": self.runs, "every": self.every, **self.settings, **self.swept()}

    def swept(self) -> dict[str, dict[str, list[Any]]]:
        """The `sweep` table of lists and, if there are any, the columns of the `points`."""
        columns = {
            axis.name: [axis.values[place] for place in places]
            for axis, places in zip(self.axes, zip(*self.points, strict=True), strict=False)
            if axis.name != POINT
        }
        return {"sweep": dict(self.lists)} | ({"points": columns} if columns else {})

    def dumps(self) -> str:
        """The text of a sweep file."""
        return tomli_w.dumps({"format": FORMAT, **self.to_dict()})

    @property
    def lists(self) -> list[Axis]:
        """The axes whose values are combined in every way."""
        return self.axes[len(self.points[0]) :] if self.points else self.axes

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
        return max(len(self.points), 1) * math.prod(len(axis.values) for axis in self.lists)

    def places(self, number: int) -> list[int]:
        """A cell's index along each axis."""
        places: list[int] = []
        for axis in reversed(self.lists):
            number, place = divmod(number, len(axis.values))
            places.insert(0, place)
        return [*self.points[number], *places] if self.points else places

    def point(self, number: int) -> dict[str, Any]:
        """A cell's value for each swept name."""
        return {
            axis.name: axis.label(place) for axis, place in zip(self.axes, self.places(number), strict=True)
        }

    def cell(self, number: int) -> Cell:
        values = {axis.name: axis.values[n] for axis, n in zip(self.axes, self.places(number), strict=True)}
        settings = self.settings | {name: value for name, value in values.items() if name in SETTINGS}
        try:
            settings["population"], strategies = vary_population(
                parse_population(settings["population"]), values
            )
            if "learning" not in strategies:  # Or else `learning.rate` is about a strategy of that name.
                settings["learning"] = vary_rule(settings["learning"], values)
            return Cell(number, self.point(number), Scenario(**settings), strategies)
        except InputError as error:
            raise InputError(f"With {describe(self.point(number))}: {error}" if values else error) from None

    def cells(self) -> Iterator[Cell]:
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

    def size(self) -> SweepSize:
        """Count the cells, runs, rows and hands. This builds every cell, so an invalid one raises here."""
        rows = hands = 0
        for *_, scenario, _ in self.cells():
            per_run = rows_per_run(scenario, self.every)
            limits.ROWS.check(per_run, advice="Raise `every`, to record fewer rounds.")
            rows += per_run
            hands += scenario._most_hands
        return SweepSize(len(self), len(self) * self.runs, rows * self.runs, hands * self.runs)


def _is_count(points: object) -> bool:
    return isinstance(points, Real) or (isinstance(points, str) and points.strip().isdecimal())


def _names_a_file(given: Mapping[str, Any]) -> bool:
    return isinstance(given.get("points"), str | PathLike) and not _is_count(given["points"])


def with_points_read(given: dict[str, Any]) -> dict[str, Any]:
    """A sweep's keys, with the content of a file of points in place of its name."""
    return given | {"points": read_points(given["points"])} if _names_a_file(given) else given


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
    refuse_repeats([*points, *(axis.name for axis in axes)], "The sweep" if points else "[sweep]")
    return points, axes


def describe(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in point.items()) or "the scenario"
