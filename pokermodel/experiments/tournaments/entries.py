"""Finding the entries in a folder, as course sites export it, and naming them."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, warn
from pokermodel.experiments.tournaments.records import MANIFEST

_LITTER = ("__MACOSX", "__pycache__")
_SIGNS = ("pyvenv.cfg", MANIFEST)  # Of folders that hold nothing of a student's.
_MISTAKEN = (".zip", ".rar", ".7z", ".gz", ".ipynb", ".py.txt")


class Entry(NamedTuple):
    name: str
    path: Path
    beside: tuple[Path, ...]  # The other files in its folder, at any depth.


def entry_at(path: Path) -> Entry:
    return Entry(_readable(path.stem), path.resolve(), ())


def find_entries(folder: Path) -> list[Entry]:
    """Every Python file, named by its stem, or by its path if it shares that. Loading tells the helpers."""
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder. Give the folder of the entries, unpacked if it is a zip."
        )
    files = list(_files(folder))
    paths = [file for file in files if file.suffix.lower() == ".py" and file.name != "__init__.py"]
    if not paths:
        raise InputError(f"{folder} holds no .py files.")
    limits.TOURNAMENT_FILES.check(len(paths), str(folder))
    stems = Counter(_readable(path.stem) for path in paths)
    entries: dict[str, Entry] = {}
    for path in paths:
        name = _readable(path.stem)
        if stems[name] > 1:
            name = _readable(path.relative_to(folder).with_suffix("").as_posix())
        while name in entries:
            name += "'"
        beside = (file.resolve() for file in files if file != path and path.parent in file.parents)
        entries[name] = Entry(name, path.resolve(), tuple(beside))
    return sorted(entries.values())


def _files(folder: Path) -> Iterator[Path]:
    """All but litter, virtual environments and tournaments' marks."""
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        wanted = sorted(filter(_is_wanted, folders))
        folders[:] = [
            n for n in wanted if not any(os.access(Path(parent, n, sign), os.F_OK) for sign in _SIGNS)
        ]
        for name in sorted(filter(_is_wanted, files)):
            yield Path(parent, name)
            if name.lower().endswith(_MISTAKEN):
                warn(f"{Path(parent, name)} is left out, since only .py files are entries.")


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}. Make it readable, or move it away.")


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name not in _LITTER


def _readable(name: str) -> str:
    """macOS parts accents from their letters, and an old zip's names may not be Unicode at all."""
    whole = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", whole)
