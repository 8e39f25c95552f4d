"""What a room keeps, in memory and on the disk: `room.json`, and a file for each generation.

The records are the stored format, so a change to them needs a new `FORMAT`.
A file is written whole or not at all, and only by the one server that has claimed the room.
"""

import json
import os
import shutil
import threading
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import platformdirs
from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import make_folder, write_file

FORMAT = 2


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @classmethod
    def read(cls, given: object) -> Self:
        """From what a browser sent, or an error that names the first wrong field."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            field = str(first["loc"][0])[:40].replace("_", " ") if first["loc"] else "entry"
            raise InputError(f"Cannot use that {field}. {first['msg']}.") from None


class StudentEntry(Record):
    """A student's strategy. `chart` has the digit of a `Paint` for each class of the 13×13 grid."""

    chart: Annotated[str, Field(pattern=f"^[0-3]{{{CLASS_COUNT}}}$")]
    size: Annotated[float, Field(ge=0, le=1000)]
    bluff: Annotated[float, Field(ge=0, le=1)]


class RoomTerms(Record):
    """What the teacher chooses for a generation."""

    game: str = "preflop"
    learning: str = "none"  # Under a rule that copies winners, one strategy takes all, often by luck.
    bots: Annotated[list[str], Field(max_length=limits.ROOM_BOTS.most)] = ["rational"]
    seats: Annotated[int, Field(ge=2, le=MOST_SEATS)] = 2
    big_blinds: Annotated[int, Field(ge=2, le=limits.ROOM_STACK.most)] = 20  # Brought to each hand.
    agents: Annotated[int, Field(ge=2, le=limits.ROOM_AGENTS.most)] = 30  # For each student and bot.
    rounds: Annotated[int, Field(ge=1, le=limits.ROOM_ROUNDS.most)] = 1000


class Student(Record):
    browser: str  # The digest of the secret that only this student's browser holds.
    nickname: str
    entry: StudentEntry | None = None
    handed_in_after: int = 0  # So many generations had begun.


class Vote(Record):
    """A lesson's prediction, put to the room."""

    lesson: str
    title: str
    question: str
    choices: list[str]
    answer: str
    ballots: dict[int, int] = {}  # Each student's choice.
    closed: bool = False
    explained: bool = False


class RoomState(Record):
    code: str
    teacher: str  # A digest, like a student's.
    used: float  # When it last changed, in seconds since 1970.
    terms: RoomTerms = Field(default_factory=RoomTerms)
    students: dict[int, Student] = {}  # By a number that is never given again.
    joined: int = 0
    removed: list[str] = []  # Browsers that were sent out, and have not joined again.
    locked: bool = False
    generations: int = 0
    revealed: bool = False  # Whether the last generation's strategies are shown.
    vote: Vote | None = None


class CostlyHand(Record):
    """The starting hand that lost a strategy the most in all, and its worst deal. Amounts are big blinds."""

    name: str
    lost: float
    deals: int
    round: int
    loss: float
    seats: list[tuple[int, list[str]]]  # Each seat's player and cards. Cards that were not shown are `??`.
    seat: int
    board: list[str]
    moves: list[tuple[int, str, str]]  # The seat, the street and what it did.


class Rival(Record):
    player: int
    rate: float  # Big blinds a hand.
    margin: float | None = None  # Format 1 had none.


class Average(Record):
    """How a strategy does against the class in the long run. See `playing.rank`."""

    place: int
    rate: float  # Big blinds a hand.
    margin: float  # Half the width of its 95% interval, or 0 if it is exact.
    too_close: int  # Opponents that it neither clearly wins from nor clearly loses to.


class Contestant(Record):
    """A student's strategy or a bot in a generation. The lists have a figure for each frame."""

    student: int | None = None
    entry: StudentEntry | None = None
    bot: str = ""
    shares: list[float] = []
    deaths: list[int] = []
    places: list[int] = []  # In the live run alone.
    hands: int = 0
    won: float = 0  # Big blinds, net.
    average: Average | None = None  # Format 1 had none, and took places and rivals from the live run.
    prey: list[Rival] = []
    predators: list[Rival] = []
    costly: CostlyHand | None = None
    exploitability: float | None = None  # Measured after the play.
    exact: bool = True

    @property
    def place(self) -> int:
        return self.average.place if self.average else self.places[-1]


class Generation(Record):
    """One run of the class's strategies."""

    number: int
    terms: RoomTerms
    seed: int
    rounds: list[int]  # The round of each frame.
    players: list[Contestant]

    @property
    def unmeasured(self) -> int:
        """How many exploitabilities are still to come."""
        return sum(player.exploitability is None for player in self.players if player.entry)


def stored(record: Record) -> dict[str, Any]:
    return {"format": FORMAT, **record.model_dump(mode="json")}


def _from_format_1(fields: dict[str, Any]) -> None:
    """The other new fields have defaults."""
    for player in fields.get("players", ()):
        for rival in player["prey"] + player["predators"]:
            rival["rate"] = rival.pop("won") / rival.pop("hands")
        if fields["terms"]["game"] in ("limit", "no-limit"):
            player["exploitability"] = None  # It was that of `preflop`, and is measured again.


R = TypeVar("R", bound=Record)


def rooms_folder() -> Path:
    return Path(os.environ.get("POKERMODEL_ROOMS") or platformdirs.user_data_path("pokermodel") / "rooms")


class RoomTakenError(InputError):
    """Another server has claimed the room."""


class RoomFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.deleted = path, False
        self._generations: dict[int, Generation] = {}
        self._writing = threading.Lock()
        self._last_saved = ""
        self._unsaved: set[int] = set()  # Generations whose writing failed are tried again.
        self._claim = FileLock(path / ".lock", timeout=0, thread_local=False)

    def claim(self) -> None:
        """Keep other servers out until `release`, or until this process ends in any way."""
        try:
            if not self._claim.is_locked:
                self._claim.acquire()
        except Timeout:
            raise RoomTakenError(
                f"Room {self.path.name} is open on another pokermodel server. Use that one, or stop it."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write in {self.path}: {error.strerror}.") from None

    def release(self) -> None:
        self._claim.release()

    def load(self) -> RoomState:
        return self._read("room.json", RoomState)

    def save(
        self, state: RoomState, lock: AbstractContextManager[object], generation: Generation | None
    ) -> None:
        """When a class hands in together, one write saves the changes of all who were waiting for it."""
        with self._writing:
            if generation:
                self._generations[generation.number] = generation
                self._unsaved.add(generation.number)
            for number in sorted(self._unsaved):
                content = json.dumps(stored(self._generations[number]), separators=(",", ":"))
                self._write(f"generation-{number}.json", content)
                self._unsaved.remove(number)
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

    def delete(self) -> None:
        with self._writing:
            self.deleted = True
            self.release()
            shutil.rmtree(self.path, ignore_errors=True)

    def _write(self, name: str, content: str) -> None:
        if not self.deleted:
            make_folder(self.path)
            self.claim()
            write_file(self.path / name, content)

    def _read(self, name: str, kind: type[R]) -> R:
        content = read_bytes(self.path / name)
        try:
            fields = json.loads(content)
            if (version := fields.pop("format", None)) == 1:
                _from_format_1(fields)
            elif version != FORMAT:
                raise InputError(f"its format is {version}, and this pokermodel reads 1 to {FORMAT}.")
            return kind.read(fields)
        except (ValueError, AttributeError, KeyError, TypeError) as error:
            raise InputError(f"Cannot read {self.path / name}: {error}") from None
