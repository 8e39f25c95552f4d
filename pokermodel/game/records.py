"""The record of a hand and its decisions, whether it was simulated or read from a file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from html import escape
from types import MappingProxyType
from typing import Any, NamedTuple

from pokermodel.base.text import table_text
from pokermodel.cards.cards import mask_of
from pokermodel.cards.evaluator import category, evaluate
from pokermodel.game.actions import CALL, Action, Kind
from pokermodel.game.betting import kind_of
from pokermodel.game.deck import FULL_BOARD, card_face
from pokermodel.game.hand import Hand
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
    _raised: bool = False  # A site has this call as a raise, though nobody could call it.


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


@dataclass(frozen=True, repr=False)
class HandRecord:
    """A whole hand. Seat 0 is left of the button, and the last seat is the button.

    Players and decisions count whole chips, each worth `chip`: 0.01 in a hand played for cents.
    """

    rules: Rules
    players: tuple[PlayerRecord, ...]
    board: tuple[int, ...]
    decisions: tuple[DecisionRecord, ...]
    chip: Decimal = Decimal(1)
    section: int | str | None = None  # Its table in a .phhs file, or a site's number for it.
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)  # All that its file said of it.
    other_boards: tuple[tuple[int, ...], ...] = ()  # Where the board was run more than once.
    _reported: tuple[int | Decimal, ...] | None = None  # The file's own gains, where they are believed.
    disagreement: str = ""  # How the file's result differs from the play's, other than by a rake or cash-out.
    unfinished: str = ""  # What must happen next. Until then, `gains` has only what each player put in.
    unknown: bool = False  # Hidden cards decide a pot, and the file does not say who took it.
    _stated_rake: int | Decimal | None = None  # A site's own figure. Cash-outs hide it from the results.
    _added: int | Decimal = 0  # What the house put into the pot.
    _side_payments: tuple[Decimal, ...] = ()  # The part of `net` that is insurance or a side bet.
    _rake_rounding: float = 0.0  # In a simulated hand, the draw that rounded its rake.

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
        taken = 0 if self.unfinished else self._added + sum(self._side_payments) - sum(self.net)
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

    def __repr__(self) -> str:
        """Each player's cards and gain, and the board, on one line."""
        gains = ["?" if seat in self._in_doubt() else f"{net:+}" for seat, net in enumerate(self.net)]
        seats = [
            " ".join(filter(None, [printable(player.strategy), _cards(self, player.cards), gain]))
            for player, gain in zip(self.players, gains, strict=True)
        ]
        board = f"; board {_cards(self, self.board)}" if self.board else ""
        return f"<HandRecord: {', '.join(seats)}{board}{'; unfinished' if self.unfinished else ''}>"

    def __str__(self) -> str:
        return story(self).lstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


_LONGEST_NAME = 60


def stacks_text(hand: HandRecord) -> str:
    """The final stacks on one line. An unlimited stack is given as a gain, with its sign."""
    pairs = zip(hand.players, hand.finishing_stacks, strict=True)
    texts = [f"{stack:+}" if player.unlimited else str(stack) for player, stack in pairs]
    marks = {
        "gains": any(player.unlimited for player in hand.players),
        f"rake {hand.rake}": hand.rake,
        "cash-out": hand._cashed_out(),
        "unfinished": hand.unfinished,
        "result unknown": hand.unknown,
    }
    shown = "  ".join("?" if seat in hand._in_doubt() else text for seat, text in enumerate(texts))
    return shown + "".join(f" ({mark})" for mark, applies in marks.items() if applies)


def caveat(hand: HandRecord) -> str:
    """Why a hand has no result, or nothing if it has one."""
    if hand.unfinished:
        return f"Unfinished: {hand.unfinished}."
    return "The result is unknown: hidden cards decide it, and the file names no winner." * hand.unknown


def street_title(rules: Rules, street: Street) -> str:
    return street.name.title() if rules.holdem else f"Round {street + 1}"


def story(hand: HandRecord) -> str:
    """Every action, street by street, and then what each player ends with."""
    given = {f"p{seat}": printable(player.strategy) for seat, player in enumerate(hand.players, 1)}
    names = [seat if name == seat else f"{seat} {name}" for seat, name in given.items()]
    width = max(map(len, names))
    lines = []
    last = hand.decisions[-1].street if hand.folded() else hand.rules.streets - 1
    for street in list(Street)[: None if hand.rules.holdem else last + 1]:
        size = hand.rules.board_sizes[street]
        if len(hand.board) < size and all(decision.street < street for decision in hand.decisions):
            break
        lines += ["", f"{street_title(hand.rules, street)}  {_cards(hand, hand.board[:size])}"]
        events = _forced_bets(hand) if street == Street.PREFLOP else []
        for decision in (decision for decision in hand.decisions if decision.street == street):
            events.append((decision.seat, describe_decision(hand, decision)))
        lines += [f"  {names[seat]:{width}}  {event}" for seat, event in events]
    for board in hand.other_boards:
        lines += ["", f"Run again  {_cards(hand, board)}"]
    lines += ["", *_results(hand, names)]
    if cashed_out := sorted(hand._cashed_out()):
        lines += ["", f"Cashed out  {', '.join(names[seat] for seat in cashed_out)}"]
    if paid := [f"{names[seat]} {amount:+}" for seat, amount in enumerate(hand._side_payments) if amount]:
        lines += ["", f"Paid outside the pot  {', '.join(paid)}"]
    if hand._added:
        lines += ["", f"Added by the house  {hand._added}"]
    if note := caveat(hand) or (f"Rake  {hand.rake}" if hand.rake else ""):
        lines += ["", note]
    return "\n".join(line.rstrip() for line in lines)


def printable(name: str) -> str:
    """A name from a file, without anything that a terminal would act on."""
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME])


def _cards(hand: HandRecord, cards: tuple[int, ...]) -> str:
    return " ".join(card_face(card, hand.rules) for card in cards)


def _forced_bets(hand: HandRecord) -> list[tuple[int, str]]:
    seats = list(enumerate(hand.players))[:: -1 if len(hand.players) == 2 else 1]
    antes = [(seat, f"antes {hand.amount(player.ante)}") for seat, player in seats if player.ante]
    return antes + [(seat, f"posts {hand.amount(player.blind)}") for seat, player in seats if player.blind]


def describe_decision(hand: HandRecord, decision: DecisionRecord) -> str:
    if decision.kind == Kind.RAISE:
        opened = decision.call or decision.bet > decision.paid  # It faces a bet, or has posted the big blind.
        return f"{'raises to' if opened else 'bets'} {hand.amount(decision.bet)}"
    if decision.kind == Kind.CALL:
        return f"calls {hand.amount(decision.paid)}"
    return "folds" if decision.kind == Kind.FOLD else "checks"


def _results(hand: HandRecord, names: list[str]) -> list[str]:
    rows = []
    for seat, player in enumerate(hand.players):
        start, gain, end = hand.amount(player.stack), f"{hand.net[seat]:+}", hand.finishing_stacks[seat]
        amounts = ("inf", gain, "inf") if player.unlimited else (str(start), gain, str(end))
        if seat in hand._in_doubt():
            amounts = amounts[0], "?", "?"
        rows.append((f"  {names[seat]}", _cards(hand, player.cards), *amounts))
    table = table_text(["Result", "Cards", "Start", "Gain", "Stack"], rows, 2).split("\n")
    holdings = ["", *(describe_holding(hand, seat) for seat in range(len(names)))]
    return list(map("{}  {}".format, table, holdings))


def describe_holding(hand: HandRecord, seat: int) -> str:
    player, folded = hand.players[seat], hand.folded()
    if seat in folded or len(folded) == len(hand.players) - 1 or len(hand.board) < FULL_BOARD:
        return ""
    if not player.showed:
        return "not shown"
    boards = (board for board in (hand.board, *hand.other_boards) if len(board) == FULL_BOARD)
    kinds = (category(evaluate(mask_of(board + player.cards))) for board in boards)
    return ", then ".join(kind.name.lower().replace("_", " ") for kind in kinds)


_UNEXPLAINED = Explanation("")


def decision_of(
    hand: Hand, action: Action, equity: float = math.nan, explanation: Explanation = _UNEXPLAINED
) -> DecisionRecord:
    """The record of a legal action that the actor is about to take."""
    bet = hand.players[hand.actor].bet
    paid = action - bet if action > CALL else hand.call * (action == CALL)
    street, kind = Street(hand.street), kind_of(hand, action)
    return DecisionRecord(
        hand.actor, street, kind, paid, bet + paid, hand.call, hand.pot, equity, explanation
    )


def with_names(hand: HandRecord, names: Sequence[str]) -> HandRecord:
    """The hand with each agent's own name in place of its strategy's, which two players may share."""
    return replace(hand, players=tuple(replace(p, strategy=names[p.agent]) for p in hand.players))
