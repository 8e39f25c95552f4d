"""Keeping the table in the cache folder. It only saves time: no result depends on having it."""

import sys
import threading
import zlib
from pathlib import Path

import numpy as np

from pokermodel._compile import cache_folder
from pokermodel._compile.entry import compiling_is_off
from pokermodel._compile.stopping import run_stoppably
from pokermodel.base.errors import InputError
from pokermodel.cards.postflop.building import Table, build_table
from pokermodel.files.writing import replacing

VERSION = 1  # Raise it when the table's content changes. A test holds the checksum that goes with it.
COUNTS_WORTH_A_TABLE = 1000  # So many flops and turns take about a third of a second without it.
_LOOK_AGAIN_SECONDS = 0.2


class TableStore:
    """A process's one table, which lives as long as the process, since compiled code holds its address."""

    def __init__(self) -> None:
        self._table: Table | None = None
        self._lock, self._looked, self._counted = threading.Lock(), False, 0

    def get(self, counted: int = 0) -> Table | None:
        """The table, if it is stored or has become worth making. `counted` more hands have lacked it."""
        while not self._lock.acquire(timeout=_LOOK_AGAIN_SECONDS):  # Ctrl-C is heard between tries.
            pass
        try:
            self._counted += counted
            wanted = self._counted >= COUNTS_WORTH_A_TABLE and not compiling_is_off()
            if self._table is None and (wanted or not self._looked):
                self._table, self._looked = _load(table_path()), True
            if self._table is None and wanted:
                self._table = run_stoppably(str, _make, table_path())
            return self._table
        finally:
            self._lock.release()


def table_path() -> Path:
    return cache_folder() / f"equity-{VERSION}.bin"


def checksum(table: Table) -> int:
    return zlib.crc32(table.data)


def _load(path: Path) -> Table | None:
    """The file is the table and then its checksum. Processes that map it share its memory."""
    try:
        stored = np.asarray(np.memmap(path, np.int64, "r"))
    except (OSError, ValueError):
        return None
    whole = len(stored) > 1 and stored[0] > 0 and checksum(stored[:-1]) == stored[-1]
    return stored[:-1] if whole else None


def _make(path: Path) -> Table:
    """Processes that make it at once each write the same bytes, and replace the file whole."""
    print("Making the table of equities after the flop. It takes about ten seconds, once.", file=sys.stderr)
    table = build_table()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(table.data)
            file.write(np.int64(checksum(table)).tobytes())
    except (OSError, InputError):
        print(f"It cannot be kept in {path.parent}. Set POKERMODEL_CACHE to another folder.", file=sys.stderr)
    return table


STORE = TableStore()
