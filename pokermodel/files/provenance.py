"""The record that stands beside a result file, and says what made it."""

import hashlib
import json
import platform
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from pokermodel import __version__
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import write_file

FORMAT = 1
RECORD = "record"  # Its key in a frame's `attrs`. It is text, because pandas copies those at every step.
MADE_BY = "Made by: "  # Begins the description of a chart's layer that carries its record.
_LIBRARIES = ("mesa", "networkx", "numba", "numpy", "pandas", "pyarrow")
_version = cache(version)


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
    record = {"format": FORMAT, "command": command, **settings, "versions": installed_versions()}
    return json.dumps(record, indent=2, default=str) + "\n"


def provenance_comment(command: str, settings: Mapping[str, Any]) -> str:
    """The record as the first lines of a TOML file, such as a hand history."""
    return "".join(f"# {line}\n" for line in provenance_text(command, settings).splitlines()) + "\n"
