"""Checking that a sweep begun with other code can be continued with the same results."""

from collections.abc import Mapping

import numpy as np

from pokermodel.base.errors import InputError
from pokermodel.experiments.simulate import simulate_runs
from pokermodel.experiments.sweeps.folder import MODEL, SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid, describe
from pokermodel.experiments.sweeps.results import read_chunk
from pokermodel.population.state import OUTCOMES, moment_columns

_COMPARED = ["round", *OUTCOMES]


def check_same_results(folder: SweepFolder, grid: SweepGrid, code: Mapping[str, str]) -> None:
    """If any code may have changed, play each cell's first stored run again, and refuse any difference."""
    grid = folder.admit(grid, code)
    if not folder.has_results or (old := folder.manifest()).code == code:
        return
    firsts = {chunk.cell: chunk for chunk in reversed(folder.chunks(grid))}
    for chunk in sorted(firsts.values()):
        cell, stored = grid.cell(chunk.cell), read_chunk(folder, chunk)
        stored = stored[stored["run"] == chunk.start]
        again = simulate_runs(cell.scenario, [chunk.start], grid.every)
        compared = [*_COMPARED, *moment_columns(again.columns)]
        if not all(np.array_equal(stored[name], again[name], equal_nan=True) for name in compared):
            changed = [name for name in code if old.code.get(name) != code[name]]
            release = f"pokermodel {old.versions.get('pokermodel')}"
            raise InputError(
                f"{folder.path} was begun with different code for {' or '.join(changed)}, and run "
                f"{chunk.start} of {describe(cell.point)} now gives other results. "
                f"Continue it with {release if MODEL in changed else 'that code'}, or name another folder."
            )
