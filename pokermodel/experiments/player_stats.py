"""How each player plays and what it wins, counted from recorded hands in one pass."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote, warn
from pokermodel.experiments.intervals import half_width
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.game.actions import Kind
from pokermodel.game.histories.notation import reason_of, reasons_text
from pokermodel.game.histories.reader import SeenHands, iter_hands
from pokermodel.game.records import HandRecord, printable, with_names
from pokermodel.game.rules import Sizing, Street

if TYPE_CHECKING:
    import pandas as pd

Hands: TypeAlias = Iterable[HandRecord] | str | PathLike[str]  # Or their file or folder.
COLUMNS = ("Player", "Hands", "VPIP", "PFR", "Aggression", "Showdowns", "Net", "Big blinds a hand")
KEY = (
    "VPIP and PFR are the shares of hands in which a player chose to put chips in, or raised, before the "
    "flop. Aggression is the share of its bets, raises and calls that were not calls. Net is after the rake. "
    "± gives the 95% confidence interval."
)


@dataclass(slots=True)
class RunningMean:
    """A mean and its interval, by Welford's method."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)

    def margin(self) -> float | None:
        """Half the width of the 95% interval, which takes two values."""
        if self.count < 2:
            return None
        return float(half_width(math.sqrt(self.squares / (self.count - 1) / self.count), self.count))


@dataclass(slots=True)
class PlayerStats:
    name: str
    hands: int = 0
    entered: int = 0  # Hands in which it called or raised before the flop,
    raised: int = 0  # and in which it raised.
    bets: int = 0  # With raises, on every street.
    calls: int = 0
    showdowns: int = 0
    nets: dict[str, int | Decimal] = field(default_factory=dict)  # By currency, which is "" if none is given.
    money: RunningMean = field(default_factory=RunningMean)  # Of the hands whose result is known,
    blinds: RunningMean = field(default_factory=RunningMean)  # and the same in big blinds.

    @property
    def net(self) -> int | Decimal | None:
        """None if it played for several currencies, which cannot be added."""
        return sum(self.nets.values()) if len(self.nets) < 2 else None

    def net_margin(self) -> float | None:
        margin = self.money.margin()
        return None if margin is None or self.net is None else margin * self.money.count

    def counts(self) -> dict[str, tuple[int, int]]:
        """For each rate, how many times out of how many."""
        before_flop = {"vpip": (self.entered, self.hands), "pfr": (self.raised, self.hands)}
        return before_flop | {"aggression": (self.bets, self.bets + self.calls)}

    def rates(self) -> dict[str, float | None]:
        return {name: times / total if total else None for name, (times, total) in self.counts().items()}

    def figures(self) -> dict[str, object]:
        return {
            "name": self.name,
            "hands": self.hands,
            **self.rates(),
            "showdowns": self.showdowns,
            "net": None if self.net is None else float(self.net),
            "nets": {currency: float(net) for currency, net in self.nets.items()},
            "net_margin": self.net_margin(),
            "bb_per_hand": self.blinds.mean if self.blinds.count else None,
            "bb_per_hand_margin": self.blinds.margin(),
            "unknown": self.hands - self.money.count,
        }

    def row(self) -> list[str]:
        """Its figures in words, under `COLUMNS`."""
        rates = ["–" if rate is None else f"{rate:.1%}" for rate in self.rates().values()]
        places = 0 if isinstance(self.net, int) else 2
        apart = "; ".join(f"{net:+,} {printable(unit) or 'chips'}" for unit, net in sorted(self.nets.items()))
        winnings = [
            apart if self.net is None else f"{self.net:+,}" + _plus_or_minus(self.net_margin(), places),
            f"{self.blinds.mean:+z,.2f}" + _plus_or_minus(self.blinds.margin(), 2),
        ]
        known = winnings if self.money.count else ["?", "?"]
        return [printable(self.name), f"{self.hands:,}", *rates, f"{self.showdowns:,}", *known]


def _plus_or_minus(margin: float | None, places: int) -> str:
    return "" if margin is None else f" ± {margin:,.{places}f}"


class Stats:
    """Every player's figures. Players are told apart by name."""

    def __init__(self, hands: Iterable[HandRecord | InputError] = ()) -> None:
        self.hands = self.unknown = self.disagreements = 0
        self.skipped: Counter[str] = Counter()  # By reason.
        self._first_error = ""
        self.tables: Counter[tuple[str, int]] = Counter()  # Hands, by game and number of players.
        self._players: dict[str, PlayerStats] = {}
        self._seen = SeenHands()
        for hand in hands:
            self.add(hand)

    def read(self, hands: Hands) -> Iterator[HandRecord]:
        """Add these hands, and give those that count."""
        if isinstance(hands, str | PathLike):
            hands = iter_hands(hands, on_error=self.add)
        for hand in hands if isinstance(hands, Iterable) else [hands]:
            if not isinstance(hand, HandRecord):
                raise InputError(f"Give hands, as from read_hands, or one path, not {quote(hand)}.")
            before = self.hands
            self.add(hand)
            if self.hands > before:
                yield hand

    def add(self, hand: HandRecord | InputError) -> None:
        if isinstance(hand, InputError) or hand.unfinished:
            self.skipped[reason_of(hand) if isinstance(hand, InputError) else "unfinished"] += 1
            if isinstance(hand, InputError):
                self._first_error = self._first_error or f" The first: {hand}"
            return
        if self._seen.is_repeat(hand):
            self.skipped["already counted"] += 1
            return
        names = [player.strategy for player in hand.players]
        new = {name: PlayerStats(name) for name in names if name not in self._players}
        limits.COUNTED_PLAYERS.check(len(self._players) + len(new), advice="The hands before are counted.")
        self._players |= new  # Only after the check, since a player with no hands has no rates.
        players = [self._players[name] for name in names]
        self.hands += 1
        self.unknown += hand.unknown
        self.disagreements += bool(hand.disagreement)
        self.tables["limit" if hand.rules.sizing == Sizing.FIXED else "no-limit", len(hand.players)] += 1
        _count_play(hand, players)
        _count_results(hand, players)

    @property
    def players(self) -> list[PlayerStats]:
        """Those with the most hands come first."""
        return sorted(self._players.values(), key=lambda player: (-player.hands, player.name))

    def warnings(self) -> list[str]:
        """What the figures leave out, and where a file contradicts itself."""
        notes = {
            f"Hands skipped: {reasons_text(self.skipped)}.{self._first_error}": self.skipped,
            f"Hands with no known winner: {self.unknown:,}. "
            "They are left out of the winnings of the players who did not fold.": self.unknown,
            f"Hands whose file and play give different results: {self.disagreements:,}. "
            "`pokermodel replay` names them.": self.disagreements,
        }
        return [note for note, applies in notes.items() if applies]


def stats(hands: Hands) -> "pd.DataFrame":
    """Each player's VPIP, PFR, aggression and winnings, by name, from hands or from their file or folder.

    Players of one name, such as a strategy's in simulated hands, are counted together.
    """
    import pandas as pd

    tally = Stats()
    if not sum(1 for _ in tally.read(hands)):
        raise InputError(" ".join(["There are no hands to count.", *tally.warnings()]))
    for warning in tally.warnings():
        warn(warning)
    table = pd.DataFrame([player.figures() for player in tally.players]).set_index("name")
    return table.astype(dict.fromkeys(table.columns[table.isna().all()], float))


def _count_play(hand: HandRecord, players: list[PlayerStats]) -> None:
    entered, raised = set(), set()
    for decision in hand.decisions:
        player, raises = players[decision.seat], decision.kind == Kind.RAISE or decision._raised
        player.bets += raises
        player.calls += decision.kind == Kind.CALL and not raises
        if decision.street == Street.PREFLOP and decision.paid:
            entered.add(decision.seat)
            raised |= {decision.seat} if raises else set()
    live = set(range(len(players))) - hand.folded()
    for seat, player in enumerate(players):
        player.hands += 1
        player.entered += seat in entered
        player.raised += seat in raised
        player.showdowns += seat in live and len(live) > 1


def _count_results(hand: HandRecord, players: list[PlayerStats]) -> None:
    big_blind, in_doubt = float(hand.amount(hand.rules.unit)), hand._in_doubt()
    currency = str(hand.fields.get("currency", "")).upper()
    for seat, (player, net) in enumerate(zip(players, hand.net, strict=True)):
        if seat not in in_doubt:
            player.nets[currency] = player.nets.get(currency, 0) + net
            player.money.add(float(net))
            player.blinds.add(float(net) / big_blind)


BOTS = ("rational", "medium", "bluffer", "advanced", "basic", "always-call")
OPPONENT = "basic"
HANDS = 500  # For each bot, which gives its VPIP to within about 4 points.
_SEED = 1


def bot_stats(game: str, seats: int, progress: Callable[[int, int], object]) -> list[PlayerStats]:
    """Each bot's figures against the same opponents, in this game and at a table of this size."""
    stats = Stats()
    for bot in BOTS:
        players = [bot] + [OPPONENT] * (seats - 1)
        plan = plan_match(players, {"game": game, "seed": _SEED}, hands=HANDS, duplicate=False)
        for hand in Dealer(plan).hands(0, 0, HANDS, explained=False):
            stats.add(with_names(hand, [bot] + [""] * (seats - 1)))
            progress(stats.hands, HANDS * len(BOTS))
    return [player for player in stats.players if player.name]
