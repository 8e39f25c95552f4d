"""A room on the disk: `room.json`, and a file for each generation. Each is written whole or not at all."""

import json
import os
import shutil
import threading
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

import platformdirs

from pokermodel.base.errors import InputError
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import make_folder, write_file
from pokermodel.rooms.records import Generation, Record, RoomState, stored, without_format

R = TypeVar("R", bound=Record)


def rooms_folder() -> Path:
    return Path(os.environ.get("POKERMODEL_ROOMS") or platformdirs.user_data_path("pokermodel") / "rooms")


class RoomFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.deleted = path, False
        self._generations: dict[int, Generation] = {}
        self._writing = threading.Lock()
        self._last_saved = ""
        self._unsaved: set[int] = set()  # Generations whose writing failed are tried again.

    def load(self) -> RoomState:
        return self._read("room.json", RoomState)

    def save(self, state: RoomState, lock: AbstractContextManager[object]) -> None:
        """When a class hands in together, one write saves the changes of all who were waiting for it."""
        with self._writing:
            self._write_generations()
            with lock:
                content = json.dumps(stored(state))
            if content != self._last_saved:
                self._write("room.json", content)
                self._last_saved = content

    def written(self) -> float:
        """When the room was last saved, in seconds since 1970."""
        try:
            return (self.path / "room.json").stat().st_mtime
        except OSError:
            return 0

    def generation(self, number: int) -> Generation:
        if number not in self._generations:
            self._generations.setdefault(number, self._read(f"generation-{number}.json", Generation))
        return self._generations[number]

    def save_generation(self, generation: Generation) -> None:
        self._generations[generation.number] = generation
        with self._writing:
            self._unsaved.add(generation.number)
            self._write_generations()

    def _write_generations(self) -> None:
        for number in sorted(self._unsaved):
            content = json.dumps(stored(self._generations[number]), separators=(",", ":"))
            self._write(f"generation-{number}.json", content)
            self._unsaved.remove(number)

    def delete(self) -> None:
        with self._writing:
            self.deleted = True
            shutil.rmtree(self.path, ignore_errors=True)

    def _write(self, name: str, content: str) -> None:
        if not self.deleted:
            write_file(make_folder(self.path) / name, content)

    def _read(self, name: str, kind: type[R]) -> R:
        content = read_bytes(self.path / name)
        try:
            return kind.read(without_format(json.loads(content)))
        except (ValueError, AttributeError) as error:
            raise InputError(f"Cannot read {self.path / name}: {error}") from None
