"""All the rooms of one server: opening, finding and closing them, and playing their generations.

A generation is dealt at full speed, and the projector then plays it back over `SHOW_SECONDS`.
"""

import secrets
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError, quote
from pokermodel.base.rng import draw_seed
from pokermodel.rooms.playing import measure, play_generation
from pokermodel.rooms.records import (
    Generation,
    RoomFolder,
    RoomState,
    RoomTakenError,
    RoomTerms,
    StudentEntry,
)
from pokermodel.rooms.room import Room

SHOW_SECONDS = 15.0
_ONE_MEASURE = threading.Lock()  # Measuring is plain Python, so more threads would only hold up the phones.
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
            room = self._rooms.get(code := typed.strip().upper())
            if not room or (code in self._unvisited and not room.folder.written()):  # Deleted from elsewhere.
                raise NoRoomError(f"No room has the code {quote(code)}. Check it on the projector.")
            if code in self._unvisited:
                try:
                    room.folder.claim()
                except RoomTakenError:
                    raise
                except InputError:
                    pass  # A room on a read-only disk can still be seen. Its next save says what is wrong.
                room.state = room.folder.load()  # Another server may have had it since this one started.
                room.generations()  # A damaged file is reported here, and not in the background.
                self._unvisited.remove(code)
                resume(room)
            return room

    def shut_down(self) -> None:
        """Try once more to save each room, and leave them to other servers."""
        with self._lock:
            for code in self._rooms.keys() - self._unvisited:
                (room := self._rooms.pop(code)).save()
                if room.retry:
                    room.retry.cancel()
                if room.unsaved:
                    print(f"Room {code} lost its last changes. {room.problem}", file=sys.stderr)
                room.folder.release()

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


def play(room: Room, browser: str) -> threading.Thread:
    """Start a generation with the entries as they stand. It closes any vote."""
    with room.controlling(browser) as state:
        if room.progress is not None or seconds_to_show(room):
            raise InputError("A generation is being played. Wait for it to end.")
        limits.ROOM_GENERATIONS.check(state.generations + 1, advice="Open a new room.")
        entries = {number: one.entry for number, one in state.students.items() if one.entry}
        if not entries:
            raise InputError("Nobody has handed in a strategy yet.")
        if len(entries) + len(state.terms.bots) < 2:
            raise InputError("One strategy has nobody to play. Add a bot, or wait for another student.")
        if state.vote:
            state.vote = None if state.vote.closed else state.vote.model_copy(update={"closed": True})
        room.progress, room.problem, room.stopping = 0.0, "", False
        thread = threading.Thread(target=_play, args=(room, state.terms, entries), daemon=True)
        thread.start()
    return thread


def skip(room: Room, browser: str) -> None:
    """Go to the end of the playback or, if the generation is still being dealt, give it up."""
    with room.controlling(browser):
        room.show_ends, room.stopping = 0.0, True


def seconds_to_show(room: Room) -> float:
    return max(0.0, room.show_ends - time.monotonic())


class _StoppedError(Exception):
    """The teacher stopped the deal, or closed the room."""


def _play(room: Room, terms: RoomTerms, entries: dict[int, StudentEntry]) -> None:
    def progress(share: float) -> None:
        if room.stopping or room.folder.deleted:
            raise _StoppedError
        room.progress = share

    try:
        generation = play_generation(room.state.generations + 1, terms, entries, draw_seed(), progress)
        room.save(generation)
        with room.changing() as state:
            state.generations, state.revealed = generation.number, False
            room.progress, room.show_ends = None, time.monotonic() + SHOW_SECONDS
    except Exception as error:
        with room.lock:
            room.progress = None
            room.report("" if isinstance(error, _StoppedError) else f"The generation failed. {error}")
        if not isinstance(error, _StoppedError | InputError | StrategyError):
            raise
    else:
        measure_rest(room, room.generations())


def resume(room: Room) -> threading.Thread:
    """Measure whatever a restart of the server left unmeasured."""
    thread = threading.Thread(target=measure_rest, args=(room, room.generations()), daemon=True)
    thread.start()
    return thread


def unmeasured(generation: Generation) -> int:
    """How many exploitabilities are still to come."""
    return sum(player.exploitability is None for player in generation.players if player.entry)


def measure_rest(room: Room, generations: Sequence[Generation]) -> None:
    for generation in filter(unmeasured, reversed(generations)):
        for player in generation.players:
            while room.progress is not None:  # The class is waiting for that generation.
                time.sleep(0.1)
            with _ONE_MEASURE:
                if player.entry and player.exploitability is None and not room.folder.deleted:
                    found = measure(player.entry, generation.terms)
                    with room.lock:
                        player.exploitability, player.exact = found.exploitability, found.exact
                        room.revision += 1
        room.save(generation)
