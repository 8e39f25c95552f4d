"""Payoffs that a user gives: a file, a DataFrame, a dict of rows, or a list of lists."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from pokermodel.analysis.payoffs import Payoffs
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.files.exact import exact
from pokermodel.files.grids import NumberGrid, read_grid


def given_payoffs(matrix: Any) -> Payoffs:
    if isinstance(matrix, str | PathLike):
        return grid_payoffs(read_grid(matrix), str(matrix))
    return grid_payoffs(_as_grid(matrix), "matrix")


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
    return Payoffs(grid.rows, np.array(grid.cells, object)[:, order])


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
    cells = []
    for name, row in zip(names, rows, strict=True):
        place = f"matrix, row {quote(name)}"
        if len(row) != len(columns):
            raise InputError(f"{place}: give {len(columns)} payoffs, one for each row, not {len(row)}.")
        cells.append(tuple(exact(cell, place) for cell in row))
    return NumberGrid(tuple(map(str, names)), tuple(map(str, columns)), tuple(cells))


def _cells(row: Any, names: list[Any]) -> list[Any]:
    if isinstance(row, str):
        raise TypeError
    if not isinstance(row, Mapping):
        return list(row)
    if set(row) != set(names):
        raise InputError(f"matrix: the keys of {quote(row)} are not the names of the rows.")
    return [row[name] for name in names]
