"""Each player's record in a tournament, and its place."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pokermodel.base import limits
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.tournaments.records import Exploitability, Fault, Side, add_fault, count_faults


@dataclass
class Standing:
    """An entry or a bot. Its score is its mean against the others that were not rejected or withdrawn."""

    name: str
    is_bot: bool = False
    digest: str = ""  # Of all that decides its play.
    rejected: Fault | None = None
    withdrawn: str = ""
    warnings: list[str] = field(default_factory=list)
    printed_on_loading: str = ""
    sides: dict[str, Side] = field(default_factory=dict)  # By opponent.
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
        self.sides[opponent], self.withdrawn = side, side.withdrawn
        for fault in side.faults:
            add_fault(self.faults, fault)
        if (count := count_faults(self.faults, costly=True)) > limits.ENTRY_STALLS.most:
            self.withdrawn = f"It crashed, or ran out of time or memory, {count} times in all."

    def to_dict(self) -> dict[str, Any]:
        names = ("place", "name", "status", "bb_per_hand", "stderr", "low", "high")
        return {name: getattr(self, name) for name in names} | {
            "faults": count_faults(self.faults),
            "withdrawn": bool(self.withdrawn),
            "exploitability": self.exploitability.value,
            "exact": None if self.exploitability.value is None else self.exploitability.exact,
            "reason": self.rejected.message if self.rejected else self.withdrawn,
        }


def rank(standings: Iterable[Standing], rotations: int) -> list[Standing]:
    """Score them, and put the best first. Only entries have a place."""
    everyone = list(standings)
    playing = [each for each in everyone if each.playing]
    for each in playing:
        if sides := [each.sides[other.name] for other in playing if other is not each]:
            each.bb_per_hand = mean = math.fsum(side.bb_per_hand or 0 for side in sides) / len(sides)
            each.stderr = math.hypot(*(side.stderr or 0 for side in sides)) / len(sides)
            margin = float(half_width(each.stderr, rotations))
            each.low, each.high = mean - margin, mean + margin
    scores = {e.name: e.bb_per_hand for e in playing if e.bb_per_hand is not None and not e.is_bot}
    for each in playing:
        if each.name in scores:
            each.place = 1 + sum(score > scores[each.name] for score in scores.values())
    return sorted(everyone, key=lambda e: (not e.playing, bool(e.rejected), -(e.bb_per_hand or 0), e.name))
