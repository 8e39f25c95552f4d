"""Writing a sweep's results as Parquet, and loading them again."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pokermodel.base import limits
from pokermodel.base.errors import InputError, warn
from pokermodel.base.settings import spell
from pokermodel.experiments.simulate import tidy_frame
from pokermodel.experiments.sweeps.axes import Axis
from pokermodel.experiments.sweeps.folder import CHECKSUMS_SINCE, Chunk, SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.population.state import OUTCOMES, PROFIT, CensusRow, moment_columns

_LABEL = b"pokermodel-sha256:"
_BLANK = b"0" * 64  # Stands in the checksum's place while the file is hashed.


def checked_parquet(frame: pd.DataFrame) -> bytes:
    table, file = pa.Table.from_pandas(frame, preserve_index=False), io.BytesIO()
    metadata = {**table.schema.metadata, b"checksum": _LABEL + _BLANK}
    pq.write_table(table.replace_schema_metadata(metadata), file, compression="zstd")
    before, _, after = file.getvalue().rpartition(_LABEL + _BLANK)
    return before + _LABEL + _checksum(before, after) + after


def has_checksum(data: bytes) -> bool:
    return _LABEL in data


def is_intact(data: bytes) -> bool:
    before, _, rest = data.rpartition(_LABEL)
    return rest[: len(_BLANK)] == _checksum(before, rest[len(_BLANK) :])


def _checksum(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + _LABEL + _BLANK + after).hexdigest().encode()


_COLUMNS = ["run", "round", "strategy", *OUTCOMES]


def _is_mixed(axis: Axis) -> bool:
    """Whether an axis has values of several types, as `buy_in_bb = [50, "none"]` does."""
    return len(set(map(type, axis.labels))) > 1


def stored_point(grid: SweepGrid, cell: int) -> dict[str, object]:
    """A cell's swept values for Parquet, whose columns have one type each."""
    point = grid.point(cell)
    return point | {axis.name: spell(point[axis.name]) for axis in grid.axes if _is_mixed(axis)}


def read_chunk(
    folder: SweepFolder, chunk: Chunk, *, last_round: bool = False, profit: bool | None = False
) -> pd.DataFrame:
    """With `profit=None`, that column is read if the file has it."""
    with _opened(folder, chunk) as stored:
        has_profit = PROFIT in stored.schema_arrow.names
        columns = [
            *_COLUMNS,
            *[PROFIT] * (profit is not False and has_profit),
            *moment_columns(stored.schema_arrow.names),
        ]
        frame = stored.read(columns, use_threads=False).to_pandas()[columns]
        if not np.array_equal(frame["run"].unique(), chunk.runs):
            raise ValueError("The file holds other runs than its name says.")
    if profit and not has_profit:
        raise InputError(
            f"{folder.path} was begun before profit was recorded. Sweep again, into a new folder."
        )
    return frame[frame["round"] == frame["round"].max()] if last_round else frame


def _rows(folder: SweepFolder, chunk: Chunk) -> int:
    with _opened(folder, chunk) as stored:
        return stored.metadata.num_rows


@contextmanager
def _opened(folder: SweepFolder, chunk: Chunk) -> Iterator[pq.ParquetFile]:
    """A chunk's file, once its checksum is checked. Any failure in reading it is reported as damage."""
    file = folder.file(chunk)
    damaged = InputError(
        f"Cannot read the damaged file {file}. Delete it, and run the sweep again to replace it."
    )
    try:
        data = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    if not is_intact(data) and (has_checksum(data) or folder.manifest().format >= CHECKSUMS_SINCE):
        raise damaged
    try:
        yield pq.ParquetFile(pa.BufferReader(data))
    except Exception:  # Without a checksum, damage fails in Arrow, Thrift, JSON or pandas.
        raise damaged from None


def load_results(
    folder: str | PathLike[str], *, last_round: bool = False, profit: bool = False
) -> pd.DataFrame:
    """A sweep's results: the columns of `simulate`, and one for each swept name.

    Rows are in order of cell, run and round, and `attrs["seed"]` is the seed. `last_round` keeps only
    each run's last round, and `profit` adds that column. An unfinished sweep gives what it has, with a
    warning.
    """
    source = SweepFolder(folder)
    grid = source.manifest().grid
    chunks = source.chunks(grid)
    if not last_round:
        rows = sum(_rows(source, chunk) for chunk in chunks)
        limits.ROWS.check(rows, str(folder), "Pass last_round=True, or read the Parquet files in pieces.")
    frames = [read_chunk(source, chunk, last_round=last_round, profit=profit) for chunk in chunks]
    frame = pd.concat(
        frames or [tidy_frame(np.zeros(0, np.dtype(CensusRow)), [], [0], [""], profit=profit)],
        ignore_index=True,
    )
    places = np.array([grid.places(chunk.cell) for chunk in chunks], np.int64).reshape(
        len(chunks), len(grid.axes)
    )
    for axis, place in zip(grid.axes, places.T, strict=True):
        codes = np.repeat(place, [len(piece) for piece in frames])
        labels = pd.Index(axis.labels)
        frame[axis.name] = pd.Categorical.from_codes(codes, labels) if _is_mixed(axis) else labels.take(codes)
    frame.attrs["seed"] = grid.settings.get("seed")
    if (done := sum(len(chunk.runs) for chunk in chunks)) < len(grid) * grid.runs:
        warn(
            f"{folder} has {done:,} of its {len(grid) * grid.runs:,} runs. Run the sweep again for the rest."
        )
    return frame
