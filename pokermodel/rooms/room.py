"""A room's rules: who may do what, and what follows. A browser is known by the digest of its secret."""

import re
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import normalise
from pokermodel.base.settings import parse_number
from pokermodel.rooms.records import (
    Contestant,
    Generation,
    RoomFolder,
    RoomState,
    Student,
    StudentEntry,
    Vote,
)
from pokermodel.rooms.scenarios import changed_terms
from pokermodel.strategies.registry import parse_nickname, strategy_classes

_REMOVED = "removed"
_UNSAVED = "Until it can be saved, this room will not outlast a restart."
_RETRY_SECONDS = 2.0
_UNSEEN = re.compile("[\u115f\u1160\u200c\u200d\u2800\ufe00-\ufe0f]")  # Blanks, joiners and emoji styles.


class NotAllowedError(InputError):
    """This browser has no right to do that."""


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
            if generation:
                self.folder.save_generation(generation)
            self.folder.save(self.state, self.lock)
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

    def name_of(self, player: Contestant) -> str:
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
            student = Student(browser=browser, nickname=self._free_nickname(nickname))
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


def _look_of(name: str) -> str:
    return normalise(_UNSEEN.sub("", unicodedata.normalize("NFKC", name)).replace("’", "'"))
