"""A sweep's folder: its manifest, a Parquet file for each chunk of runs, and loading the results.

Files are written atomically, so the files that exist are the record of the sweep's progress.
"""

import hashlib
import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote, warn
from pokermodel.base.settings import spell
from pokermodel.experiments.simulate import tidy_frame
from pokermodel.experiments.sweeps.axes import Axis, plain_setting
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.files.writing import installed_versions, make_folder, write_file
from pokermodel.population.scenario.scenario import FORMAT, SETTINGS
from pokermodel.population.state import OUTCOMES, PROFIT, CensusRow, added_columns

# The digests that a new release may change. `check_same_results` decides whether that matters.
MODEL, NETWORKX = "the model", "NetworkX"
_MANIFEST = "sweep.json"
_CHUNK_FILE = re.compile(r"cell-(\d+)-runs-(\d+)-(\d+)\.parquet")
_DRAFTS = "." + "[0-9a-f]" * 12 + ".part"
_KEY, _LABEL = b"checksum", b"pokermodel-sha256:"
_BLANK = b"0" * 64  # Stands in the checksum's place while the file is hashed.


class Chunk(NamedTuple):
    """The runs from `start` up to `stop` of one cell."""

    cell: int
    start: int
    stop: int

    @property
    def runs(self) -> range:
        return range(self.start, self.stop)


class Manifest(NamedTuple):
    """The content of sweep.json. `code` has a hash of each body of code that decides the results."""

    grid: SweepGrid
    code: dict[str, str]
    versions: dict[str, str]


class SweepFolder:
    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)

    @property
    def has_results(self) -> bool:
        return any(self.path.glob("results/*.parquet"))

    def manifest(self) -> Manifest:
        file = self.path / _MANIFEST
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] <= FORMAT:
                axes = [Axis(name, list(values)) for name, values in stored["sweep"].items()]
                runs, every = int(stored["runs"]), int(stored["every"])
                points: Any = pd.DataFrame(stored.get("points", {}), dtype=object).to_dict("list")
                grid = SweepGrid(dict(stored["scenario"]), points, axes, runs, every)
                code = {name: str(text) for name, text in stored["code"].items()}
                return Manifest(grid, code, dict(stored["versions"]))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{self.path} is not a sweep's folder: it has no {_MANIFEST}.") from None
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{file} is damaged, or was not written by pokermodel.") from None
        raise InputError(f"{self.path} is in format {stored['format']}, from a newer pokermodel. Upgrade it.")

    def admit(self, grid: SweepGrid, code: Mapping[str, str]) -> SweepGrid:
        """Check that this sweep may be written here, and return it with the folder's seed and runs.

        Nothing on disk is changed.
        """
        if not (self.path / _MANIFEST).exists():
            if self.path.is_dir() and any(file.name[0] != "." for file in self.path.glob("*")):
                raise InputError(f"{self.path} holds other files, and no sweep. Name a new or empty folder.")
            return grid.seeded()
        old = self.manifest()
        grid = grid.seeded(old.grid.settings.get("seed"))
        asked = _identity(grid)
        for name, value in _identity(old.grid).items():
            if value != asked.get(name):
                difference = f"its {name} is {quote(value)}, not {quote(asked.get(name))}"
                raise InputError(f"{self.path} holds a different sweep: {difference}. Name another folder.")
        # A change to the files that define a class is refused. For any other, runs are played again.
        before, now = ({name: text.partition("/")[0] for name, text in c.items()} for c in (old.code, code))
        changed = [name for name in now if name != NETWORKX and before.get(name) != now[name]]
        if changed and MODEL not in changed and self.has_results:
            raise InputError(
                f"{self.path} was begun with different code for {changed[0]}, so its runs would not match. "
                "Restore that code, or name another folder."
            )
        return replace(grid, runs=max(grid.runs, old.grid.runs))

    @contextmanager
    def writing(self, grid: SweepGrid, code: Mapping[str, str]) -> Iterator[SweepGrid]:
        """Lock the folder for one sweep. The operating system frees the lock however the process ends."""
        self.admit(grid, code)  # Check first, so that no lock file is left in an unrelated folder.
        lock = FileLock(make_folder(self.path) / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another sweep is writing {self.path}. Wait, or name another folder.") from None
        except OSError as error:
            raise InputError(f"Cannot write in {self.path}: {error.strerror}.") from None
        try:
            grid = self.admit(grid, code)
            for draft in [*self.path.glob(_DRAFTS), *self.path.glob(f"results/{_DRAFTS}")]:
                draft.unlink()
            self._record(grid, code)
            make_folder(self.path / "results")
            yield grid
        finally:
            lock.release()

    def _record(self, grid: SweepGrid, code: Mapping[str, str]) -> None:
        versions = installed_versions()
        if self.has_results:
            old = self.manifest()
            if (old.grid.runs, old.code) == (grid.runs, code):
                return
            versions = old.versions
        stored = {"format": FORMAT, "runs": grid.runs, "every": grid.every, "scenario": grid.settings}
        stored |= {**grid.swept(), "code": code, "versions": versions}
        write_file(self.path / _MANIFEST, json.dumps(stored, indent=2) + "\n")

    def file(self, chunk: Chunk) -> Path:
        return self.path / "results" / f"cell-{chunk.cell:05}-runs-{chunk.start}-{chunk.stop - 1}.parquet"

    def chunks(self, grid: SweepGrid) -> list[Chunk]:
        """The chunks that are on disk, in order."""
        names = (_CHUNK_FILE.fullmatch(file.name) for file in self.path.glob("results/*.parquet"))
        chunks = sorted(Chunk(int(name[1]), int(name[2]), int(name[3]) + 1) for name in names if name)
        for before, chunk in zip([Chunk(-1, 0, 0), *chunks], chunks, strict=False):
            overlaps = before.cell == chunk.cell and before.stop > chunk.start
            if overlaps or chunk.cell >= len(grid) or not chunk.start < chunk.stop <= grid.runs:
                raise InputError(f"{self.file(chunk)} repeats runs, or is of another sweep. Move it away.")
        return chunks

    def missing(self, grid: SweepGrid) -> list[Chunk]:
        """The runs that are still to do."""
        gaps, reached = [], [0] * len(grid)
        for chunk in self.chunks(grid):
            gaps.append(Chunk(chunk.cell, reached[chunk.cell], chunk.start))
            reached[chunk.cell] = chunk.stop
        gaps += [Chunk(cell, start, grid.runs) for cell, start in enumerate(reached)]
        return sorted(gap for gap in gaps if gap.runs)


def _identity(grid: SweepGrid) -> dict[str, Any]:
    """The settings that must not change if a sweep is to be continued."""
    identity: dict[str, Any] = {"list of swept names": ", ".join(dict(grid.axes)), "every": grid.every}
    identity["number of points"] = grid.point_count
    for name, values in grid.points.items():
        identity |= {f"{name} at point {number}": value for number, value in enumerate(values)}
    # The defaults stand for the settings that an older manifest lacks.
    defaults = {name: plain_setting(name, setting.default) for name, setting in SETTINGS.items()}
    return identity | defaults | grid.settings | dict(grid.lists)


def checked_parquet(frame: pd.DataFrame) -> bytes:
    table, file = pa.Table.from_pandas(frame, preserve_index=False), io.BytesIO()
    metadata = {**table.schema.metadata, _KEY: _LABEL + _BLANK}
    pq.write_table(table.replace_schema_metadata(metadata), file, compression="zstd")
    before, _, after = file.getvalue().rpartition(_LABEL + _BLANK)
    return before + _LABEL + _checksum(before, after) + after


def _checksum(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + _LABEL + _BLANK + after).hexdigest().encode()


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
        outcomes = [*OUTCOMES, PROFIT] if has_profit and profit is not False else OUTCOMES
        columns = ["run", "round", "strategy", *outcomes, *added_columns(stored.schema_arrow.names)]
        frame = stored.read(columns, use_threads=False).to_pandas()[columns]
        if not np.array_equal(frame["run"].unique(), chunk.runs):
            raise ValueError("The file holds other runs than its name says.")
    if profit and not has_profit:
        raise InputError(
            f"{folder.path} was begun before profit was recorded. Sweep again, into a new folder."
        )
    return frame[frame["round"] == frame["round"].max()] if last_round else frame


@contextmanager
def _opened(folder: SweepFolder, chunk: Chunk) -> Iterator[pq.ParquetFile]:
    """A chunk's file, once its checksum is checked. Any failure in reading it is reported as damage."""
    file = folder.file(chunk)
    try:
        data = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    try:
        stored = pq.ParquetFile(pa.BufferReader(data))
        # Only version 1 has no checksum. A later file shows it in several ways, since one may be damaged.
        is_later = _LABEL in data or _KEY in stored.metadata.metadata or PROFIT in stored.schema_arrow.names
        before, _, rest = data.rpartition(_LABEL)
        if is_later and rest[: len(_BLANK)] != _checksum(before, rest[len(_BLANK) :]):
            raise ValueError("The file does not match its checksum.")
        yield stored
    except Exception:  # Damage may fail in Arrow, Thrift, JSON or pandas.
        raise InputError(
            f"Cannot read the damaged file {file}. Delete it, and run the sweep again to replace it."
        ) from None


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
        rows = 0
        for chunk in chunks:
            with _opened(source, chunk) as stored:
                rows += stored.metadata.num_rows
        limits.ROWS.check(rows, str(folder), "Pass last_round=True, or read the Parquet files in pieces.")
    frames = [read_chunk(source, chunk, last_round=last_round, profit=profit) for chunk in chunks]
    frame = pd.concat(
        frames or [tidy_frame(np.zeros(0, np.dtype(CensusRow)), [], [0], [""], profit=profit)],
        ignore_index=True,
    )
    points, lengths = [grid.point(chunk.cell) for chunk in chunks], list(map(len, frames))
    for axis in grid.axes:
        kind = pd.CategoricalDtype(axis.labels) if _is_mixed(axis) else pd.Series(axis.labels).dtype
        frame[axis.name] = pd.Series([point[axis.name] for point in points], dtype=kind).repeat(lengths).array
    frame.attrs["seed"] = grid.settings.get("seed")
    if (done := sum(len(chunk.runs) for chunk in chunks)) < len(grid) * grid.runs:
        warn(
            f"{folder} has {done:,} of its {len(grid) * grid.runs:,} runs. Run the sweep again for the rest."
        )
    return frame
