"""Hashes of the code that decides results, so that a sweep never mixes the runs of two versions."""

import functools
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# These only use the model. Every other folder counts as part of it, so that a new one cannot be missed.
_OUTSIDE_THE_MODEL = {"analysis", "charts", "cli", "dashboard", "experiments", "reports", "studies"}


def digest(pieces: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


@functools.cache
def model_digest() -> str:
    """A hash of the model's source and data files. Changes to other packages do not affect it."""
    return digest(sorted(digest([file.read_bytes().replace(b"\r\n", b"\n")]) for file in model_files()))


def model_files() -> list[Path]:
    folders = [folder for folder in _PACKAGE.iterdir() if folder.name not in _OUTSIDE_THE_MODEL]
    files = [file for folder in folders if folder.is_dir() for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if "__pycache__" not in file.parts and file.name[0] != "."]
