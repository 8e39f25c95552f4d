"""Hashes of the code that decides results, so that a sweep never mixes the runs of two versions."""

import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType

from pokermodel._compile.fingerprint import _pieces

_PACKAGE = Path(__file__).parents[1]
# These only use the model. Every other folder counts as part of it, so that a new one cannot be missed.
_OUTSIDE_THE_MODEL = {"analysis", "charts", "cli", "dashboard", "experiments", "reports", "studies"}
# Starts the digest of a class with no file. It covers the parts of pokermodel that the class uses too.
PICKLED = "pickled:"


def digest(pieces: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()[:16]


@functools.cache
def model_digest() -> str:
    """A hash of the model's source and data files. Changes to other packages do not affect it."""
    return digest(sorted(digest([file.read_bytes().replace(b"\r\n", b"\n")]) for file in model_files()))


def model_files() -> list[Path]:
    folders = [folder for folder in _PACKAGE.iterdir() if folder.name not in _OUTSIDE_THE_MODEL]
    files = [file for folder in folders if folder.is_dir() for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if "__pycache__" not in file.parts and file.name[0] != "."]


def class_digest(kind: type) -> str:
    """A hash of a class with no source file: its members, and the functions and constants they use."""
    members = {
        name: getattr(member, "__func__", member)
        for name, member in sorted(vars(kind).items())
        if isinstance(member, FunctionType) or not name.startswith("__")
    }
    return digest(map(_stable_text, _pieces((kind.__bases__, members), [], {})))


def _stable_text(piece: object) -> str | bytes:
    """A repr that is the same in every process: sets are sorted, and memory addresses removed."""
    if isinstance(piece, bytes):
        return piece
    return re.sub(
        r" at 0x[0-9A-Fa-f]+", "", repr(sorted(piece, key=repr) if isinstance(piece, set) else piece)
    )
