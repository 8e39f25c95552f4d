"""A room's rules, and all the rooms of one server. A browser is known by the digest of its secret.

A generation is dealt at full speed, and the projector then plays it back over `SHOW_SECONDS`.
"""

import re
import secrets
import sys
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError, quote
from pokermodel.base.names import normalise
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.rooms import records
from pokermodel.rooms.playing import changed_terms, measure, play_generation
from pokermodel.rooms.records import Generation, RoomFolder, RoomState, RoomTerms, StudentEntry, Vote
from pokermodel.strategies.registry import parse_nickname, strategy_classes

_REMOVED = "removed"
_UNSAVED = "Until it can be saved, this room will not outlast a restart."
_RETRY_SECONDS = 2.0
_UNSEEN = re.compile("[\u115f\u1160\u200c\u200d\u2800\ufe00-\ufe0f]")  # Blanks, joiners and emoji styles.
SHOW_SECONDS = 15.0
_ONE_MEASURE = threading.Lock()  # Measuring is plain Python, so more threads would only hold up the phones.
_LETTERS = "BCDFGHJKMNPRSTVWXZ"  # No vowels, so a code is no word, and none that looks like a digit.
_CODE_LENGTH = 4
_HOUR = 3600


class NotAllowedError(InputError):
    """This browser has no right to do that."""


class _StoppedError(Exception):
    """The teacher stopped the deal, or closed the room."""


class Room:
    """Every method that changes it takes the browser that asks, and checks its right. Any thread may call."""

    def __init__(self, state: RoomState, folder: RoomFolder) -> None:
        self.state, self.folder, self.lock = state, folder, threading.RLock()
        self.revision = time.time_ns() // 1000  # Grows with each change, and also across a restart.
        self.problem = ""  # What the teacher should know, such as that the disk is full.
        self.progress: float | None = None  # While a generation is being dealt.
        self.show_ends = 0.0  # Until then, the projector is playing the last generation back.
        self.stopping = False
        self.retry: threading.Timer | None = None  # While a save has failed.

    @contextmanager
    def changing(self) -> Iterator[RoomState]:
        """Check before changing anything. The room is on the disk when the block ends."""
        with self.lock:
            yield self.state
            self.state.used = time.time()
            self.revision += 1
        self.save()

    def save(self, generation: Generation | None = None) -> None:
        """A class goes on even if its room cannot be saved. The save is tried again until it works."""
        try:
            self.folder.save(self.state, self.lock, generation)
        except InputError as error:
            with self.lock:
                self.report(f"{_UNSAVED} {error}")
                if self.retry:
                    self.retry.cancel()
                self.retry = threading.Timer(_RETRY_SECONDS, self.save)
                self.retry.daemon = True
                self.retry.start()
        else:
            if self.unsaved:
                self.report("")

    @property
    def unsaved(self) -> bool:
        return self.problem.startswith(_UNSAVED)

    def report(self, problem: str) -> None:
        with self.lock:
            self.problem = problem
            self.revision += 1

    @contextmanager
    def controlling(self, browser: str) -> Iterator[RoomState]:
        self.check_teacher(browser)
        with self.changing() as state:
            yield state

    def check_teacher(self, browser: str) -> None:
        if browser != self.state.teacher:
            raise NotAllowedError("Only the browser that opened this room can do that.")

    def find_student(self, browser: str) -> int | None:
        with self.lock:
            return next((at for at, one in self.state.students.items() if one.browser == browser), None)

    def student_at(self, browser: str) -> int:
        if (number := self.find_student(browser)) is None:
            raise NotAllowedError("You are not in this room. Join it first.")
        return number

    def generation(self, number: int) -> Generation:
        if not 1 <= number <= self.state.generations:
            raise InputError(f"Generation {number} has not been played.")
        return self.folder.generation(number)

    def generations(self) -> list[Generation]:
        return [self.folder.generation(number) for number in range(1, self.state.generations + 1)]

    def name_of(self, player: records.Contestant) -> str:
        """Always the present nickname, so that one which the teacher took away is shown nowhere."""
        if player.student is None:
            return player.bot
        student = self.state.students.get(player.student)
        return student.nickname if student else f"{_REMOVED} {player.student}"

    # Students

    def join(self, browser: str, nickname: object) -> None:
        """A browser that has joined already stays the student that it is."""
        with self.changing() as state:
            if self.find_student(browser) is not None:
                return
            if state.locked:
                raise NotAllowedError("This room is locked. Ask the teacher to unlock it.")
            limits.ROOM_STUDENTS.check(len(state.students) + 1)
            student = records.Student(browser=browser, nickname=self._free_nickname(nickname))
            state.joined += 1
            state.removed = [other for other in state.removed if other != browser]
            state.students[state.joined] = student

    def hand_in(self, browser: str, entry: object) -> None:
        with self.changing() as state:
            student = state.students[self.student_at(browser)]
            student.entry = StudentEntry.read(entry)
            student.handed_in_after = state.generations + (self.progress is not None)

    def vote(self, browser: str, choice: object) -> None:
        with self.changing() as state:
            student = self.student_at(browser)
            if not state.vote or state.vote.closed:
                raise InputError("The vote is closed.")
            if choice not in state.vote.choices:
                raise InputError(f"{quote(choice)} is not one of the choices.")
            state.vote.ballots[student] = state.vote.choices.index(str(choice))

    def _free_nickname(self, given: object, owner: int | None = None) -> str:
        if not isinstance(given, str) or not _look_of(given):
            raise InputError("Type a nickname.")
        limits.ROOM_NICKNAME_LENGTH.check(len(" ".join(given.split())))
        key = _look_of(name := parse_nickname(given))
        taken = [one.nickname for number, one in self.state.students.items() if number != owner]
        if key in map(_look_of, strategy_classes()):
            raise InputError(f"The nickname {quote(name)} belongs to a bot. Choose another.")
        if key in map(_look_of, taken) or key.rstrip("-0123456789") == _REMOVED:
            raise InputError(f"The nickname {quote(name)} is taken. Choose another.")
        return name

    # The teacher

    def set_terms(self, browser: str, changes: dict[str, Any]) -> None:
        with self.controlling(browser) as state:
            state.terms = changed_terms(state.terms, changes)

    def set_locked(self, browser: str, locked: bool) -> None:
        """A locked room takes nobody new. Those in it go on as before."""
        with self.controlling(browser) as state:
            state.locked = locked

    def set_revealed(self, browser: str, revealed: bool) -> None:
        """Show the strategies that the last generation played. Revisions since then stay secret."""
        with self.controlling(browser) as state:
            if not state.generations:
                raise InputError("Play a generation first.")
            state.revealed = revealed

    def rename(self, browser: str, student: object, nickname: object) -> None:
        with self.controlling(browser) as state:
            number = self._listed(student)
            state.students[number].nickname = self._free_nickname(nickname, number)

    def remove(self, browser: str, student: object) -> None:
        with self.controlling(browser) as state:
            state.removed.append(state.students.pop(number := self._listed(student)).browser)
            if state.vote:
                state.vote.ballots.pop(number, None)

    def ask(self, browser: str, vote: Vote | None) -> None:
        """Put a question to the room, or take it away."""
        with self.controlling(browser) as state:
            state.vote = vote

    def close_vote(self, browser: str, *, explain: bool = False) -> None:
        """Closing shows the count, and explaining also the answer."""
        with self.controlling(browser) as state:
            if state.vote:
                state.vote.closed = True
                state.vote.explained |= explain

    def _listed(self, student: object) -> int:
        if (number := parse_number(student, "student")) not in self.state.students:
            raise InputError("That student is no longer in the room.")
        return number

    # Generations

    def play(self, browser: str) -> threading.Thread:
        """Start a generation with the entries as they stand. It closes any vote."""
        with self.controlling(browser) as state:
            if self.progress is not None or self.seconds_to_show():
                raise InputError("A generation is being played. Wait for it to end.")
            limits.ROOM_GENERATIONS.check(state.generations + 1, advice="Open a new room.")
            entries = {number: one.entry for number, one in state.students.items() if one.entry}
            if not entries:
                raise InputError("Nobody has handed in a strategy yet.")
            if len(entries) + len(state.terms.bots) < 2:
                raise InputError("One strategy has nobody to play. Add a bot, or wait for another student.")
            if state.vote:
                state.vote = None if state.vote.closed else state.vote.model_copy(update={"closed": True})
            self.progress, self.problem, self.stopping = 0.0, "", False
            thread = threading.Thread(target=self._play, args=(state.terms, entries), daemon=True)
            thread.start()
        return thread

    def skip(self, browser: str) -> None:
        """Go to the end of the playback or, if the generation is still being dealt, give it up."""
        with self.controlling(browser):
            self.show_ends, self.stopping = 0.0, True

    def seconds_to_show(self) -> float:
        return max(0.0, self.show_ends - time.monotonic())

    def _play(self, terms: RoomTerms, entries: dict[int, StudentEntry]) -> None:
        def progress(share: float) -> None:
            if self.stopping or self.folder.deleted:
                raise _StoppedError
            self.progress = share

        try:
            generation = play_generation(self.state.generations + 1, terms, entries, draw_seed(), progress)
            self.save(generation)
            with self.changing() as state:
                state.generations, state.revealed = generation.number, False
                self.progress, self.show_ends = None, time.monotonic() + SHOW_SECONDS
        except Exception as error:
            with self.lock:
                self.progress = None
                self.report("" if isinstance(error, _StoppedError) else f"The generation failed. {error}")
            if not isinstance(error, _StoppedError | InputError | StrategyError):
                raise
        else:
            self.measure_rest()

    def measure_rest(self) -> None:
        for generation in filter(lambda each: each.unmeasured, reversed(self.generations())):
            for player in generation.players:
                while self.progress is not None:  # The class is waiting for that generation.
                    time.sleep(0.1)
                with _ONE_MEASURE:
                    if player.entry and player.exploitability is None and not self.folder.deleted:
                        found = measure(player.entry, generation.terms)
                        with self.lock:
                            player.exploitability, player.exact = found.exploitability, found.exact
                            self.revision += 1
            self.save(generation)


def _look_of(name: str) -> str:
    return normalise(_UNSEEN.sub("", unicodedata.normalize("NFKC", name)).replace("’", "'"))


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
            codes = ("".join(secrets.SystemRandom().choices(_LETTERS, k=_CODE_LENGTH)) for _ in count())
            code = next(
                code for code in codes if code not in self._rooms and not (self._path / code).exists()
            )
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
                except records.RoomTakenError:
                    raise
                except InputError:
                    pass  # A room on a read-only disk can still be seen. Its next save says what is wrong.
                room.state = room.folder.load()  # Another server may have had it since this one started.
                room.generations()  # A damaged file is reported here, and not in the background.
                self._unvisited.remove(code)
                threading.Thread(target=room.measure_rest, daemon=True).start()  # What a restart cut short.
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
        with self._lock:
            self._rooms.pop(room.folder.path.name, None)
        room.folder.delete()

    def _expire(self) -> None:
        for room in list(self._rooms.values()):
            hours = 24 * limits.ROOM_DAYS.most if room.state.joined else limits.EMPTY_ROOM_HOURS.most
            oldest = time.time() - hours * _HOUR
            if room.state.used < oldest and room.folder.written() < oldest:  # Another server may be using it.
                self.close(room, room.state.teacher)
