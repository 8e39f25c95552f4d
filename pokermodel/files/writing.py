"""Writing results: each file whole or not at all, tables that are safe in a spreadsheet, and the record of
what made them."""

import hashlib
import json
import os
import platform
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pokermodel import __version__
from pokermodel.base.errors import InputError
from pokermodel.files.reading import read_bytes

if TYPE_CHECKING:
    import pandas as pd

CHART_SUFFIXES = (".png", ".svg", ".pdf", ".html")
TABLE_SUFFIXES = (".csv", ".parquet")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+|/\d+)?")

_RECORD_FORMAT = 1
RECORD = "record"  # Its key in a frame's `attrs`. It is text, because pandas copies those at every step.
MADE_BY = "Made by: "  # Begins the description of a chart's layer that carries its record.
_LIBRARIES = ("mesa", "networkx", "numba", "numpy", "pandas", "pyarrow")
_version = cache(version)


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


def installed_versions() -> dict[str, str]:
    versions = {"pokermodel": __version__, "python": platform.python_version()}
    return versions | {name: _version(name) for name in _LIBRARIES}


def write_provenance(
    result: str | PathLike[str],
    command: str,
    settings: Mapping[str, Any],
    inputs: Iterable[str | PathLike[str] | None] | None = None,
) -> None:
    """Write `NAME.csv.json` beside `NAME.csv`. `inputs` are the files that were read, such as plugins."""
    files = [Path(file) for file in inputs or () if file and Path(file).is_file()]
    hashes = {file.as_posix(): hashlib.sha256(read_bytes(file)).hexdigest() for file in files}
    write_file(f"{result}.json", provenance_text(command, {**settings, "inputs": hashes}))


def provenance_text(command: str, settings: Mapping[str, Any]) -> str:
    record = {"format": _RECORD_FORMAT, "command": command, **settings, "versions": installed_versions()}
    return json.dumps(record, indent=2, default=str) + "\n"


def provenance_comment(command: str, settings: Mapping[str, Any]) -> str:
    """The record as the first lines of a TOML file, such as a hand history."""
    return "".join(f"# {line}\n" for line in provenance_text(command, settings).splitlines()) + "\n"
