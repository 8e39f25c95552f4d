"""The payoff matrix that every analysis starts from: given by a user, or measured by matches."""

import itertools
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.names import normalise
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.experiments.matches.match import plan_pairs, play_matches
from pokermodel.experiments.matches.plan import MATCH_SETTINGS, MatchPlan, parse_players, player_names
from pokermodel.experiments.simulate import Progress
from pokermodel.files.exact import exact
from pokermodel.files.grids import NumberGrid, parse_grid
from pokermodel.files.reading import read_bytes
from pokermodel.files.sheets import row_payoffs
from pokermodel.strategies.strategy import result_label

FEWEST_HANDS = 100  # Below this, a standard error says too little.
_DRAWS = 200


@dataclass(frozen=True, eq=False)
class Measurement:
    """How payoffs were measured from played hands."""

    plan: MatchPlan  # The terms on which every pair played.
    strategies: tuple[str, ...]  # As a population lists them.
    settings: dict[str, Any]  # The scenario's settings that decide the game.
    hands_won: np.ndarray


@dataclass(frozen=True, eq=False)
class Payoffs:
    names: tuple[str, ...]
    exact: np.ndarray  # Holds Fractions, so that rounding cannot hide a tie.
    stderrs: np.ndarray
    measured: Measurement | None = None
    notes: tuple[str, ...] = ()  # On how a given matrix was read.

    @cached_property
    def values(self) -> np.ndarray:
        return self.exact.astype(float)

    @cached_property
    def advantages(self) -> np.ndarray:
        """The payoffs minus each column's diagonal entry, which leaves the replicator's flow unchanged."""
        return (self.exact - self.exact.diagonal()).astype(float)

    @cached_property
    def plausible(self) -> np.ndarray:
        """Payoff tables drawn from the sampling errors, as `[draw, row, column]`. One table if exact."""
        if not self.stderrs.any():
            return self.values[None]
        noise = np.random.default_rng(0).standard_normal((_DRAWS // 2, *self.exact.shape))
        if (self.exact + self.exact.T == Fraction(0)).all():  # What one wins, the other loses.
            noise = np.triu(noise, 1) - np.triu(noise, 1).transpose(0, 2, 1)
        return self.values + np.concatenate([noise, -noise]) * self.stderrs


def given_payoffs(matrix: Any) -> Payoffs:
    if isinstance(matrix, str | PathLike):
        place, grid = str(matrix), parse_grid(read_bytes(matrix), str(matrix), is_game=True)
    else:
        place, grid = "matrix", _as_grid(matrix)
    payoffs = grid_payoffs(grid, place)
    for note in grid.notes:
        warn(f"{place}: {note}")
    return payoffs


def grid_payoffs(grid: NumberGrid, place: str) -> Payoffs:
    """The columns are matched to the rows by name, so they may come in any order."""
    rows, columns = len(grid.rows), len(grid.columns)
    if rows != columns or rows < 2:
        raise InputError(
            f"{place}: the matrix is {rows} by {columns}. "
            "Give a row and a column for each of at least two strategies."
        )
    limits.ANALYSED_STRATEGIES.check(rows, place)
    spell = str if set(grid.rows) == set(grid.columns) else normalise
    unused = {spell(name): at for at, name in enumerate(grid.columns)}
    order = []
    for name in grid.rows:
        if spell(name) not in unused:
            raise InputError(
                f"{place}: row {quote(name)} has no column of its own with that name. "
                "Name the same strategies along the top and down the side."
            )
        order.append(unused.pop(spell(name)))
    cells = np.array(grid.cells, object)[:, order]
    return Payoffs(grid.rows, cells, np.zeros(cells.shape), notes=grid.notes)


def _as_grid(matrix: Any) -> NumberGrid:
    """From a DataFrame, or a dict or list of rows. A row may be a dict too."""
    given = [*matrix.values()] if isinstance(matrix, Mapping) else matrix
    if isinstance(given, list | tuple) and len({len(row) for row in given if isinstance(row, Sized)}) > 1:
        raise InputError("The rows of matrix differ in length. Give each a number for every strategy.")
    try:
        frame = pd.DataFrame(given, dtype=object)
    except (TypeError, ValueError, AttributeError):
        raise InputError(f"matrix must be a file's path or rows of numbers, not {quote(matrix)}.") from None
    limits.ANALYSED_STRATEGIES.check(max(frame.shape), "matrix")
    if not isinstance(matrix, pd.DataFrame):
        names = dict(
            enumerate(matrix if isinstance(matrix, Mapping) else (f"s{at + 1}" for at in frame.index))
        )
        frame = frame.rename(index=names, columns=names if isinstance(frame.columns, pd.RangeIndex) else {})
    rows, columns = tuple(map(str, frame.index)), tuple(map(str, frame.columns))
    written, notes = row_payoffs(rows, columns, frame.to_numpy().tolist(), "matrix")
    places = (f"matrix, row {quote(name)}" for name in rows)
    cells = (tuple(exact(cell, place) for cell in row) for place, row in zip(places, written, strict=True))
    return NumberGrid(rows, columns, tuple(cells), notes)


def measure_payoffs(
    strategies: Sequence[object],
    settings: Mapping[str, Any],
    workers: int | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Payoffs:
    players, settings = parse_players(strategies), match_keys(settings, MATCH_SETTINGS, "game setting")
    count = len(players)
    limits.ANALYSED_STRATEGIES.check(count)
    pairs = list(itertools.combinations_with_replacement(range(count), 2))
    parse_number(options["hands"], "hands", minimum=FEWEST_HANDS)
    terms, plans = plan_pairs(itertools.combinations_with_replacement(players, 2), settings, **options)
    exact, (stderrs, won) = np.empty((count, count), object), np.zeros((2, count, count))
    for (row, column), result in zip(pairs, play_matches(plans, workers, progress), strict=True):
        table = result.players
        rates = np.array([Fraction(int(chips), terms.hands * terms.rules.unit) for chips in table["chips"]])
        errors = table["stderr"].to_numpy()
        shares = (table["wins"] + table["ties"] / 2).to_numpy() / terms.hands
        if row == column:  # Both seats hold the same strategy, so only the rake is left to measure.
            exact[row, row], won[row, row] = rates.sum() / 2, 0.5
            stderrs[row, row] = errors.mean() if rates.sum() else 0
        else:
            cells = [row, column], [column, row]
            exact[cells], stderrs[cells], won[cells] = rates, errors, shares
    names = tuple(player_names(map(result_label, players)))
    measured = Measurement(terms, tuple(map(repr, players)), settings | {"seed": terms.seed}, won)
    return Payoffs(names, exact, stderrs, measured)
