"""Finding the entries in a folder, as course sites export it, and naming them."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, warn
from pokermodel.experiments.tournaments.helpers import imported_files, may_hold_strategy
from pokermodel.files.reading import read_bytes

_LITTER = ("__MACOSX", "__pycache__", "__init__.py")
_MISTAKEN = (".zip", ".rar", ".7z", ".gz", ".ipynb", ".py.txt")


class Entry(NamedTuple):
    name: str
    path: Path
    digest: str  # It changes when the file does, or one that it imports, or a file beside it that it names.


def entry_at(path: Path, name: str = "") -> Entry:
    digest = hashlib.sha256()
    with suppress(InputError, OSError):  # Loading it will say what is wrong.
        sources = [read_bytes(file) for file in (path, *imported_files(path))]
        digest.update(source := b"".join(sources))
        words = set(re.findall(r"[\w-]+", source.decode(errors="replace")))
        for other in sorted(path.parent.iterdir()):
            if other.stem in words and other.is_file():
                digest.update(read_bytes(other))
    return Entry(name or _readable(path.stem), path.absolute(), digest.hexdigest())


def find_entries(folder: Path) -> list[Entry]:
    """Every Python file but helpers, named by its stem. Files that share a stem are named by their paths."""
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder. Give the folder of the entries, unpacked if it is a zip."
        )
    paths = _without_helpers(list(_python_files(folder)))
    if not paths:
        raise InputError(f"{folder} holds no .py files.")
    limits.LEAGUE_PLAYERS.check(len(paths), str(folder))
    stems = Counter(_readable(path.stem) for path in paths)
    entries: dict[str, Entry] = {}
    for path in paths:
        name = _readable(path.stem)
        if stems[name] > 1:
            name = _readable(path.relative_to(folder).with_suffix("").as_posix())
        while name in entries:
            name += "'"
        entries[name] = entry_at(path, name)
    return sorted(entries.values())


def _without_helpers(paths: list[Path]) -> list[Path]:
    plain = {path for path in paths if not may_hold_strategy(path)}
    users = {
        os.path.normpath(file): path for path in paths if path not in plain for file in imported_files(path)
    }
    helpers = {path: users[name] for path in sorted(plain) if (name := os.path.normpath(path)) in users}
    for helper, entry in helpers.items():
        warn(f"{helper} has no strategy, so it is taken as a helper of {entry.name}.")
    return [path for path in paths if path not in helpers]


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, onerror=lambda e: warn(f"Cannot read {e.filename}.")):
        folders[:] = sorted(
            name for name in folders if _is_wanted(name) and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for name in sorted(filter(_is_wanted, files)):
            if name.lower().endswith(".py"):
                yield Path(parent, name)
            elif name.lower().endswith(_MISTAKEN):
                warn(f"{Path(parent, name)} is left out, since only .py files are entries.")


def _is_wanted(name: str) -> bool:
    return not name.startswith(".") and name not in _LITTER


def _readable(name: str) -> str:
    """macOS parts accents from their letters, and an old zip's names may not be Unicode at all."""
    whole = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", whole)
