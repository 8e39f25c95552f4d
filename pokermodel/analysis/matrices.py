"""Payoffs that a user gives: a file, a DataFrame, a dict of rows, or a list of lists."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.names import normalise
from pokermodel.files.exact import exact
from pokermodel.files.grids import NumberGrid, parse_grid
from pokermodel.files.pairs import row_payoffs
from pokermodel.files.reading import read_bytes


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
    return Payoffs(grid.rows, np.array(grid.cells, object)[:, order], notes=grid.notes)


def _as_grid(matrix: Any) -> NumberGrid:
    try:
        if isinstance(matrix, pd.DataFrame):
            names, columns, rows = list(matrix.index), list(matrix.columns), matrix.to_numpy().tolist()
        elif isinstance(matrix, Mapping):
            names = columns = list(matrix)
            rows = [_cells(row, names) for row in matrix.values()]
        else:
            rows = [_cells(row, []) for row in matrix]
            names = columns = [f"s{number + 1}" for number in range(len(rows))]
    except TypeError:
        raise InputError(f"matrix must be a file's path or rows of numbers, not {quote(matrix)}.") from None
    limits.ANALYSED_STRATEGIES.check(len(rows), "matrix")
    places = [f"matrix, row {quote(name)}" for name in names]
    for place, row in zip(places, rows, strict=True):
        if len(row) != len(columns):
            raise InputError(f"{place}: give {len(columns)} payoffs, one for each row, not {len(row)}.")
    labels = tuple(map(str, names)), tuple(map(str, columns))
    written, note = row_payoffs(*labels, rows, "matrix")
    cells = (tuple(exact(cell, place) for cell in row) for place, row in zip(places, written, strict=True))
    return NumberGrid(*labels, tuple(cells), (note,) if note else ())


def _cells(row: Any, names: list[Any]) -> list[Any]:
    if isinstance(row, str):
        raise TypeError
    if not isinstance(row, Mapping):
        return list(row)
    if set(row) != set(names):
        raise InputError(f"matrix: the keys of {quote(row)} are not the names of the rows.")
    return [row[name] for name in names]
