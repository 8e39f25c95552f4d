"""Tables that are slow to build, kept in the package. `python -m pokermodel.cli.regenerate` makes them."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokermodel.files.writing import write_file

Tables = dict[str, NDArray[Any]]
_FOLDER = Path(__file__).parent / "data"


def load_tables(name: str) -> Tables:
    with np.load(_FOLDER / f"{name}.npz") as stored:
        return dict(stored)


def save_tables(name: str, tables: Tables) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, **tables)  # type: ignore[arg-type]
    write_file(_FOLDER / f"{name}.npz", content.getvalue())
