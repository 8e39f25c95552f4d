"""Finding the hand histories in a folder, where a site keeps a file for each table and day."""

import os
from collections.abc import Iterator
from pathlib import Path

from pokermodel.base.errors import InputError, warn

SUFFIXES = (".txt", ".log", ".phh", ".phhs")


def history_files(path: str) -> list[str]:
    """The path itself or, if it is a folder, its histories at any depth, in order of their names."""
    if not Path(path).is_dir():
        return [path]
    found: list[str] = []
    others: list[str] = []
    for file in _visible_files(path):
        (found if file.suffix.lower() in SUFFIXES else others).append(str(file))
    endings = f"{', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}"
    if not found:
        raise InputError(f"{path} holds no {endings} file. Unpack any archive, or name the files.")
    if others:
        warn(f"Files left out, since they do not end in {endings}: {len(others):,}, such as {others[0]}.")
    return found


def _visible_files(folder: str) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for linked in (path for name in folders if (path := Path(parent, name)).is_symlink()):
            warn(f"{linked} is left out, since it is a link. Name it to have it read.")
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))
