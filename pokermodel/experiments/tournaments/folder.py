"""A tournament's folder: its terms, and a file for each piece of finished work, so that it can continue."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from pokermodel import __version__
from pokermodel.base.errors import InputError, warn
from pokermodel.experiments.tournaments.records import Terms
from pokermodel.files.provenance import installed_versions
from pokermodel.files.reading import read_text
from pokermodel.files.writing import make_folder, write_file

VERSION = 1
MANIFEST = "tournament.json"
R = TypeVar("R", bound=BaseModel)


def stored_terms(folder: Path) -> Terms | None:
    if not (path := folder / MANIFEST).is_file():
        return None
    text = read_text(path)
    try:
        stored = json.loads(text)
        version = stored["version"]
        if version == VERSION:
            return Terms(**stored)
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path} is damaged. Choose another folder for --out.") from None
    raise InputError(f"{path} is of version {version}, and this pokermodel reads {VERSION}. Upgrade it.")


class Folder:
    """Work is filed under the names and contents of its players, so a changed entry plays again."""

    def __init__(self, path: Path, terms: Terms) -> None:
        self._release: list[str] = []  # Another release's matches may have gone otherwise.
        if stored := stored_terms(path):
            before, now = (each.model_dump(exclude={"settings"}) | each.settings for each in (stored, terms))
            for name in now:
                if before.get(name) != now[name]:
                    raise InputError(
                        f"{path} holds a tournament whose {name} is {before.get(name)}, not {now[name]}. "
                        "Give the same value to continue it, or choose another folder for --out."
                    )
            began = json.loads(read_text(path / MANIFEST)).get("versions", {}).get("pokermodel", "1.1.0")
            if began != __version__:
                self._release = [__version__]
                warn(f"{path} was begun by pokermodel {began}, whose matches are kept but not counted.")
        elif path.is_dir() and any(not file.name.startswith(".") for file in path.iterdir()):
            raise InputError(f"{path} holds other files. Choose a new or empty folder for --out.")
        else:
            manifest = {"version": VERSION, **terms.model_dump(), "versions": installed_versions()}
            write_file(make_folder(path) / MANIFEST, json.dumps(manifest, indent=2) + "\n")
        self._played = make_folder(path / "played")

    def kept(self, kind: type[R], players: list[str], work: Callable[[], R]) -> R:
        """The stored result of some work. If it is missing or damaged, the work is done and stored."""
        digest = hashlib.sha256(json.dumps(players + self._release).encode()).hexdigest()[:20]
        path = self._played / f"{kind.__name__.lower()}-{digest}.json"
        with suppress(OSError, ValueError):
            return kind.model_validate_json(path.read_bytes())
        result = work()
        write_file(path, result.model_dump_json() + "\n")
        return result
