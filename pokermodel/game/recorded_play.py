"""What a record holds of a hand: its players, decisions and result. `records` adds how it prints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from types import MappingProxyType
from typing import Any, NamedTuple

from pokermodel.game.actions import Kind
from pokermodel.game.rules import Rules, Street


class Explanation(NamedTuple):
    """Why a strategy acted as it did: a sentence, the numbers behind it, and any beliefs to chart."""

    text: str
    numbers: Mapping[str, float] = MappingProxyType({})
    beliefs: Mapping[str, float] = MappingProxyType({})


_CENT = Decimal("0.01")


@dataclass(frozen=True)
class DecisionRecord:
    """One action, the position that it was taken in, and the strategy's reasons."""

    seat: int
    street: Street
    kind: Kind
    paid: int  # The chips that it cost.
    bet: int  # The player's chips on this street, afterwards.
    call: int
    pot: int
    equity: float  # NaN where a file does not give the player's cards.
    explanation: Explanation  # Empty in a hand from a file.


@dataclass(frozen=True)
class PlayerRecord:
    """One seat of a recorded hand."""

    agent: int
    strategy: str  # In a hand from a file, the player's name.
    cards: tuple[int, ...]  # Those that are known.
    stack: int  # What it brought to the hand.
    gain: int
    showed: bool
    ante: int = 0  # What it paid as an ante,
    blind: int = 0  # and as a blind or straddle.
    unlimited: bool = False  # The file gives no stack, and `stack` is only a stand-in.


@dataclass(frozen=True)
class RecordedPlay:
    """The fields and figures of a `HandRecord`."""

    rules: Rules
    players: tuple[PlayerRecord, ...]
    board: tuple[int, ...]
    decisions: tuple[DecisionRecord, ...]
    chip: Decimal = Decimal(1)
    section: int | str | None = None  # Its table in a .phhs file, or a site's number for it.
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)  # All that its file said of it.
    other_boards: tuple[tuple[int, ...], ...] = ()  # Where the board was run more than once.
    _reported: tuple[Decimal, ...] | None = None  # The file's own gains, where they are believed.
    disagreement: str = ""  # How the file's result differs from the play's, other than by a rake or cash-out.
    unfinished: str = ""  # What must happen next. Until then, `gains` has only what each player put in.
    unknown: bool = False  # Hidden cards decide a pot, and the file does not say who took it.
    _stated_rake: int | Decimal | None = None  # A site's own figure. Cash-outs hide it from the results.

    def amount(self, chips: int) -> int | Decimal:
        """What these chips are worth."""
        return chips if self.chip == 1 else chips * self.chip

    @property
    def gains(self) -> tuple[int | Decimal, ...]:
        """What each player won or lost by the play, before any rake that a site took."""
        return tuple(self.amount(player.gain) for player in self.players)

    @property
    def stacks(self) -> tuple[int | Decimal, ...]:
        """What each player ends with. An unlimited stack counts from zero, so it gives the gain."""
        return tuple(self.amount(p.gain + (0 if p.unlimited else p.stack)) for p in self.players)

    @property
    def net(self) -> tuple[int | Decimal, ...]:
        """What each player won or lost after all rake: the file's own result, or else `gains`."""
        return self._reported or self.gains

    @property
    def finishing_stacks(self) -> tuple[int | Decimal, ...]:
        """`stacks`, after all rake."""
        pairs = zip(self.players, self.net, strict=True)
        return tuple(net + (0 if player.unlimited else self.amount(player.stack)) for player, net in pairs)

    @property
    def rake(self) -> int | Decimal:
        """What the house took."""
        if self._stated_rake is not None:
            return self._stated_rake
        taken = 0 if self.unfinished else -sum(self.net)
        return taken if taken >= min(self.chip, _CENT) else 0

    def stakes(self) -> list[int]:
        """The chips that each player put in, with any that nobody matched."""
        stakes = [player.ante + player.blind for player in self.players]
        for decision in self.decisions:
            stakes[decision.seat] += decision.paid
        return stakes

    def folded(self) -> set[int]:
        """The seats that folded."""
        return {decision.seat for decision in self.decisions if decision.kind == Kind.FOLD}

    def _in_doubt(self) -> set[int]:
        """The seats whose result is `unknown`."""
        return set(range(len(self.players))) - self.folded() if self.unknown else set()

    def _cashed_out(self) -> set[int]:
        """The seats that sold their share of an all-in pot to the site."""
        marks = self.fields.get("_cashed_out")
        if not isinstance(marks, list) or len(marks) != len(self.players):
            return set()
        return {seat for seat, mark in enumerate(marks) if mark is True}
