"""Writing files atomically, and escaping table cells that a spreadsheet would run as formulas."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pokermodel.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

CHART_SUFFIXES = (".png", ".svg", ".pdf", ".html")
TABLE_SUFFIXES = (".csv", ".parquet")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+|/\d+)?")


def check_target(path: str | PathLike[str], suffixes: tuple[str, ...]) -> None:
    """Check that a file can be written at `path`, so that a bad path fails before any long work."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: end its name with {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    _check_writable(Path(os.path.realpath(path)).parent, path)


def _check_writable(folder: Path, path: str | PathLike[str]) -> None:
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: the folder is read-only.")


def make_folder(path: str | PathLike[str]) -> Path:
    """A folder for results, made with its parents if it is missing."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"Cannot make the folder {path}: {reason}.") from None
    _check_writable(Path(path), path)
    return Path(path)


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {os.strerror(error.errno) if error.errno else error}."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: str | PathLike[str], content: str | bytes) -> None:
    """Write text (as UTF-8) or bytes, whole or not at all."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def spreadsheet_text(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def table_bytes(frame: "pd.DataFrame", suffix: str) -> bytes:
    """A table as the content of a .csv or .parquet file."""
    if suffix.lower() == ".parquet":
        return frame.to_parquet(index=False)
    texts = frame.select_dtypes(exclude=["number", "bool"])
    safe = frame.copy(deep=False)
    for name in texts:
        safe[name] = texts[name].map(spreadsheet_text)
    return safe.rename(columns=spreadsheet_text).to_csv(index=False, lineterminator="\n").encode()
