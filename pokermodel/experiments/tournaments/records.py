"""A tournament's terms and results, and the folder that keeps them."""

import hashlib
import json
import math
import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from pokermodel import __version__
from pokermodel.base import limits
from pokermodel.base.errors import InputError, warn
from pokermodel.base.rng import LARGEST_SEED
from pokermodel.base.settings import parse_number
from pokermodel.experiments.matches.plan import MatchPlan, plan_match, spelt_out
from pokermodel.files.reading import read_text
from pokermodel.files.writing import installed_versions, make_folder, write_file

_VERSION = 1
MANIFEST = "tournament.json"
R = TypeVar("R", bound=BaseModel)
DEFAULT_HANDS, DEFAULT_TIME_LIMIT = 2_000, 1
# Faults that cost time or a new process, so that an entry is allowed few of them.
COSTLY = ("time", "memory", "crash")
NO_STRATEGY = "no strategy"  # The kind of fault of a file that runs well, and may be a helper.


class Terms(BaseModel, frozen=True):
    """All that decides a match, besides its two players."""

    seed: int
    hands: int
    time_limit: float
    settings: dict[str, Any]

    def key(self, *purpose: str) -> int:
        """A hash, since `subkey` can be undone: an entry's key must not lead back to the seed."""
        digest = hashlib.sha256(ascii((self.seed, *purpose)).encode()).digest()
        return int.from_bytes(digest[:8]) >> 1

    def of_match(self, number: int) -> "Terms":
        """Those of a pair's first match, which is number 0, or of a later one, which has other cards."""
        return self.model_copy(update={"seed": self.key("match", str(number))}) if number else self


def make_terms(hands: object, time_limit: object, settings: Mapping[str, Any], out: Path) -> Terms:
    """With no seed, it takes the folder's, or draws one that is too long to find by trying."""
    values = spelt_out(settings)
    if (seed := values.pop("seed")) is None:
        stored = _stored_terms(out)
        seed = stored.seed if stored else secrets.randbelow(LARGEST_SEED) >> 10  # JavaScript keeps 53 bits.
    most = limits.ENTRY_DECISION_SECONDS.most
    return Terms(
        seed=seed,
        hands=parse_number(
            DEFAULT_HANDS if hands is None else hands, "hands", minimum=10, maximum=limits.MATCH_HANDS.most
        ),
        time_limit=parse_number(time_limit, "time-limit", whole=False, minimum=0.001, maximum=most),
        settings=values,
    )


def plan_of(terms: Terms) -> MatchPlan:
    """A match between two stand-ins. No deal is played twice, so none can be recognised."""
    return plan_match(["always-call"] * 2, terms.settings, hands=terms.hands, duplicate=False)


class Fault(BaseModel):
    """Faults of one kind at one line, with the message and the hand of the first."""

    kind: str
    message: str
    line: int = 0  # 0 where it is not known.
    code: str = ""
    hand: str = ""
    count: int = 1


class Side(BaseModel):
    """One player's part in a match."""

    name: str
    bb_per_hand: float | None = None  # None where the match was cut short.
    stderr: float | None = None
    classes: dict[str, tuple[int, int]] = {}  # The hands held, and the chips won with them.
    corrected: int = 0
    first_corrected: str = ""
    faults: list[Fault] = []
    printed: str = ""
    withdrawn: str = ""  # Why, if it was.

    def pool(self, later: "Side", matches: int) -> None:
        """Add one more match against the same opponent to the so many that this side holds."""
        self.bb_per_hand = ((self.bb_per_hand or 0) * matches + (later.bb_per_hand or 0)) / (matches + 1)
        self.stderr = math.hypot((self.stderr or 0) * matches, later.stderr or 0) / (matches + 1)
        for held, (hands, chips) in later.classes.items():
            before = self.classes.get(held, (0, 0))
            self.classes[held] = before[0] + hands, before[1] + chips
        for fault in later.faults:
            add_fault(self.faults, fault)
        self.corrected += later.corrected
        self.first_corrected = self.first_corrected or later.first_corrected
        self.printed = self.printed or later.printed


class Pairing(BaseModel):
    sides: tuple[Side, Side]


class Exploitability(BaseModel):
    """What a best reply wins from an entry, or why that could not be had."""

    value: float | None = None
    exact: bool | None = None
    stderr: float | None = None  # Of a bound that comes from played hands.
    reason: str = ""  # Beside a value, it says that the entry learns.


def add_fault(faults: list[Fault], new: Fault) -> None:
    for known in faults:
        if (known.kind, known.line) == (new.kind, new.line):
            known.count += new.count
            return
    faults.append(new.model_copy())


def count_faults(faults: list[Fault], *, costly: bool = False) -> int:
    return sum(fault.count for fault in faults if not costly or fault.kind in COSTLY)


@dataclass
class Standing:
    """An entry or a bot. Its score is its mean against the others that were not rejected or withdrawn."""

    name: str
    is_bot: bool = False
    digest: str = ""  # Of all that decides its play.
    file: str = ""  # Or the folder, where no file was chosen.
    rejected: Fault | None = None
    warnings: list[str] = field(default_factory=list)
    printed_on_loading: str = ""
    withdrawn: str = ""
    sides: dict[str, Side] = field(default_factory=dict)  # By opponent, with all their matches pooled.
    matches: Counter[str] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    exploitability: Exploitability = field(default_factory=Exploitability)
    place: int | None = None
    bb_per_hand: float | None = None
    stderr: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def playing(self) -> bool:
        return not (self.rejected or self.withdrawn)

    @property
    def status(self) -> str:
        return "rejected" if self.rejected else "faulty" if self.faults else "ok"

    def add(self, opponent: str, side: Side) -> None:
        """Only first matches count towards the limit on stalls, so a close contest puts nobody at risk."""
        self.withdrawn = side.withdrawn
        for fault in side.faults:
            add_fault(self.faults, fault)
        if self.matches[opponent]:
            self.sides[opponent].pool(side, self.matches[opponent])
        else:
            self.sides[opponent] = side
            if (count := count_faults(self.faults, costly=True)) > limits.ENTRY_STALLS.most:
                self.withdrawn = f"It crashed, or ran out of time or memory, {count} times in all."
        self.matches[opponent] += 1

    def to_dict(self) -> dict[str, Any]:
        names = ("place", "name", "status", "bb_per_hand", "stderr", "low", "high")
        return {name: getattr(self, name) for name in names} | {
            "faults": count_faults(self.faults),
            "withdrawn": bool(self.withdrawn),
            "exploitability": self.exploitability.value,
            "exploitability_stderr": self.exploitability.stderr,
            "exact": self.exploitability.exact,
            "reason": self.rejected.message if self.rejected else self.withdrawn,
            "file": self.file,
            "matches": self.matches.total(),
        }


class Marks(NamedTuple):
    standings: list[Standing]  # Best first.
    left_out: dict[str, str]  # The helpers and scripts among the files, each with why it is no entry.
    terms: Terms
    plan: MatchPlan

    @property
    def entries(self) -> list[Standing]:
        return [each for each in self.standings if not each.is_bot]

    @property
    def extra_matches(self) -> int:
        return sum(each.matches.total() - len(each.matches) for each in self.standings) // 2


def _stored_terms(folder: Path) -> Terms | None:
    if not (path := folder / MANIFEST).is_file():
        return None
    text = read_text(path)
    try:
        stored = json.loads(text)
        version = stored["version"]
        if version == _VERSION:
            return Terms(**stored)
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path} is damaged. Choose another folder for --out.") from None
    raise InputError(f"{path} is of version {version}, and this pokermodel reads {_VERSION}. Upgrade it.")


class MarksFolder:
    """Work is filed under the names and contents of its players, so a changed entry plays again."""

    def __init__(self, path: Path, terms: Terms) -> None:
        self._release: list[str] = []  # Another release's matches may have gone otherwise.
        if stored := _stored_terms(path):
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
            manifest = {"version": _VERSION, **terms.model_dump(), "versions": installed_versions()}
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
