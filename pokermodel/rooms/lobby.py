"""All the rooms of one server: opening, finding, closing and expiring them."""

import secrets
import sys
import threading
import time
from pathlib import Path

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.rooms import hosting
from pokermodel.rooms.folder import RoomFolder
from pokermodel.rooms.records import RoomState
from pokermodel.rooms.room import Room

_LETTERS = "BCDFGHJKMNPRSTVWXZ"  # No vowels, so a code is no word, and none that looks like a digit.
_CODE_LENGTH = 4
_HOUR = 3600


class NoRoomError(InputError):
    """No room has that code."""


class Lobby:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._rooms: dict[str, Room] = {}
        self._unvisited: set[str] = set()
        for file in sorted(path.glob(f"{f'[{_LETTERS}]' * _CODE_LENGTH}/room.json")):
            try:
                folder = RoomFolder(file.parent)
                self._rooms[file.parent.name] = Room(folder.load(), folder)
                self._unvisited.add(file.parent.name)
            except InputError as error:  # It is left as it is, since a newer pokermodel may have written it.
                print(f"Skipped a room. {error}", file=sys.stderr)
        self._expire()

    def open(self, browser: str) -> Room:
        """A new room, which this browser controls."""
        with self._lock:
            limits.TEACHER_ROOMS.check(len(self.rooms_of(browser)) + 1, advice="Close one first.")
            limits.ROOMS.check(len(self._rooms) + 1, advice="Try again when one has closed.")
            while (code := _new_code()) in self._rooms or (self._path / code).exists():
                pass
            state = RoomState(code=code, teacher=browser, used=time.time())
            room = self._rooms[code] = Room(state, RoomFolder(self._path / code))
        with room.changing():
            return room

    def find(self, typed: str) -> Room:
        with self._lock:
            self._expire()
            if not (room := self._rooms.get(code := typed.strip().upper())):
                raise NoRoomError(f"No room has the code {quote(code)}. Check it on the projector.")
            if code in self._unvisited:
                room.generations()  # A damaged file is reported here, and not in the background.
                self._unvisited.remove(code)
                hosting.resume(room)
            return room

    def rooms_of(self, browser: str) -> list[Room]:
        """Those that it controls, the last used first."""
        with self._lock:
            self._expire()
            own = [room for room in self._rooms.values() if room.state.teacher == browser]
        return sorted(own, key=lambda room: -room.state.used)

    def close(self, room: Room, browser: str) -> None:
        room.check_teacher(browser)
        self._delete(room)

    def _delete(self, room: Room) -> None:
        with self._lock:
            self._rooms.pop(room.folder.path.name, None)
        room.folder.delete()

    def _expire(self) -> None:
        for room in list(self._rooms.values()):
            hours = 24 * limits.ROOM_DAYS.most if room.state.joined else limits.EMPTY_ROOM_HOURS.most
            oldest = time.time() - hours * _HOUR
            if room.state.used < oldest and room.folder.written() < oldest:  # Another server may be using it.
                self._delete(room)


def _new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))
