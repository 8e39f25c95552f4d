"""PHH's notation: one hand's fields and actions, checked and turned into whole chips, or why they are not."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import parse_number
from pokermodel.cards.cards import parse_cards, plain_spelling
from pokermodel.game.rules import GAMES, HOLDEM, Rules, Sizing, Stakes

Section = int | str | None  # A hand's heading in a .phhs file, or a site's number for it.
Sections = Iterator[tuple[Section, object]]  # Each hand's unchecked fields, or the error that it has none.
VERSION = 2  # Of the fields that we add, whose names start with an underscore. Version 1 rounds rake down.
STANDARD_CAP = 4  # PHH has no field for it, and pokerkit allows four bets or raises, blinds aside.
UNCALLABLE = "cc # a raise that nobody could call"  # Sites allow one. PHH and our games do not.
UNLIMITED = limits.CHIPS.most  # Stands for a stack of `inf`.

_VARIANTS = {"NT": "no-limit", "FT": "limit"}
_CENTS = 2
_MOST_RAISES = limits.STREET_RAISES.most
_BLINDS = "blinds_or_straddles"
_KINDS = {str: "text in quotes", list: "a list", bool: "true or false"}
_AMOUNT = re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[+-]?\d{1,4})?|\.\d+", re.ASCII)
_LONGEST_KEPT = 30
_MOST_REASONS = 8
INFINITE = Decimal("inf")  # A stack that is unknown, or has no limit.
_NOISE = Decimal("1e-14")  # The error that a few sums of floats leave, as a share of the amount.
_PLAYER = re.compile(r"p[1-9]\d{0,2}", re.ASCII)


class SkippedError(InputError):
    """A hand that may be sound, but is of a kind that we do not read."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def other_variant(name: str) -> SkippedError:
    message = f"unsupported variant {quote(name)}. Only Texas hold'em (NT or FT in PHH) can be read."
    return SkippedError(message, f"of the variant {quote(name)}")


def cut_off() -> SkippedError:
    return SkippedError("the text is cut off before the hand's result.", "cut off")


def reason_of(error: InputError) -> str:
    return error.reason if isinstance(error, SkippedError) else "illegal or damaged"


def reasons_text(reasons: Counter[str]) -> str:
    """The commonest reasons.

    >>> reasons_text(Counter({"cut off": 1, "unfinished": 2}))
    '2 unfinished, 1 cut off'
    """
    named = [f"{count:,} {reason}" for reason, count in reasons.most_common(_MOST_REASONS)]
    return ", ".join(named + ["and others"] * (len(reasons) > _MOST_REASONS))


class PhhAction(NamedTuple):
    """An action of the dealer (dh, db) or of a player (f, cc, cbr, sm)."""

    verb: str
    seat: int = 0
    amount: Decimal = Decimal(0)
    cards: tuple[int, ...] = ()  # Those that are known,
    size: int = 0  # out of this many.


def parse_action(text: object) -> PhhAction | None:
    """An action, or None for one that is empty or only a comment. `sm -` has the verb "sm -"."""
    if not isinstance(text, str):
        raise InputError("an action is text in quotes, such as 'p1 cc'.")
    return _parse_action(text) if len(text) < _LONGEST_KEPT else _parse_action.__wrapped__(text)


@lru_cache(maxsize=16_384)  # Most actions come again and again.
def _parse_action(text: str) -> PhhAction | None:
    match text.partition("#")[0].lower().split():
        case []:
            return None
        case ["d", "dh", player, *cards] if cards:
            return _with_cards(PhhAction("dh", _seat(player)), cards)
        case ["d", "db", *cards] if cards:
            return _with_cards(PhhAction("db"), cards)
        case [player, "f" | "cc" as verb]:
            return PhhAction(verb, _seat(player))
        case [player, "cbr", amount]:
            if not _AMOUNT.fullmatch(amount):
                raise InputError(f"{quote(amount)} is not an amount. Write it like 250 or 2.50.")
            return PhhAction("cbr", _seat(player), check_amount(Decimal(amount.replace(",", "")), "the bet"))
        case [player, "sm", "-"]:
            return PhhAction("sm -", _seat(player))
        case [player, "sm", *cards]:
            return _with_cards(PhhAction("sm", _seat(player)), cards)
    raise InputError("not a hold'em action. Those are d dh, d db, f, cc, cbr AMOUNT and sm.")


def _seat(word: str) -> int:
    if not _PLAYER.fullmatch(word):
        raise InputError(f"{quote(word)} is not a player. Players are p1, p2 and so on.")
    return int(word[1:]) - 1


def _with_cards(step: PhhAction, words: list[str]) -> PhhAction:
    text = plain_spelling("".join(words))
    if words and not text:
        raise InputError("the cards are missing.")
    known = parse_cards(text.replace("??", ""))
    return step._replace(cards=known, size=len(known) + text.count("??"))


def section_name(key: str) -> int | str:
    return int(key) if key.isascii() and key.isdigit() and len(key) < 19 else key


def check_amount(amount: object, what: str) -> Decimal:
    """A finite amount without any noise from floats, unless it is too large or fine to count in chips.

    >>> check_amount(Decimal("0.30000000000000004"), "the bet")
    Decimal('0.3')
    """
    if not (type(amount) is int or (type(amount) is Decimal and amount.is_finite())):
        shown = str(amount).lower() if isinstance(amount, Decimal) else quote(amount)
        raise InputError(f"{what} has {shown}, which is not a number. Write it like 2.5, unquoted.")
    if not -limits.CHIPS.most <= amount <= limits.CHIPS.most:  # A long int takes quadratic time to convert.
        raise InputError(f"{what} is too large: the limit is {limits.CHIPS.most:,}.")
    if isinstance(amount, int):
        return Decimal(amount)
    if (places := decimal_places(amount)) > limits.AMOUNT_PLACES.most:
        near = round(amount, limits.AMOUNT_PLACES.most)
        if abs(amount - near) <= _NOISE * max(abs(near), Decimal(1000)):
            return Decimal(f"{near.normalize():f}")
        limits.AMOUNT_PLACES.check(places, what)
    return amount


def decimal_places(amount: Decimal) -> int:
    """The digits written after the point."""
    return max(0, -int(amount.as_tuple().exponent))


class HandSetup:
    """All that is needed to play a hand again. Lists are in the order of the seats."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.ours = "_pokermodel" in fields  # Whether the rules are those of one of our games.
        game, stacks = _game(fields), _field(fields, "starting_stacks", list)
        seats, most = len(stacks), limits.HISTORY_SEATS.most if GAMES[game].most_seats == MOST_SEATS else 2
        if not 2 <= seats <= most:
            raise InputError(
                f"unsupported: starting_stacks has {seats} players, and a table seats 2 to {most}."
            )
        finite = [_amount(stack, "starting_stacks") for stack in stacks if stack != INFINITE]
        if 0 in finite:
            raise InputError("starting_stacks has a player with no chips.")
        antes = [_amount(ante, "antes") for ante in _by_seat(fields, "antes", seats)]
        blinds = [check_amount(blind, _BLINDS) for blind in _by_seat(fields, _BLINDS, seats)]
        sizes = [
            _bet_size(fields, key) for key in (["small_bet", "big_bet"] if game == "limit" else ["min_bet"])
        ]
        self.steps = _steps(fields)  # Each with its number and text.
        added = _amount(fields.get("_added_to_pot", 0), "_added_to_pot")
        bets = [*antes, *blinds, added, *(step.amount for _, _, step in self.steps if step.verb == "cbr")]
        caps = [_bet_size(fields, key) for key in ["_betting_cap"] if key in fields]
        self.chip = _chip([*finite, *sizes, *caps, *bets])
        self.bet_unit = self.chips(_chip(bets))  # The smallest unit that the bets are written in.
        self.stacks = [None if stack == INFINITE else self.chips(check_amount(stack, "")) for stack in stacks]
        self.betting_cap = min(map(self.chips, caps), default=UNLIMITED)  # The most that a player can put in.
        self.antes = list(map(self.chips, antes))
        self.trims_antes = _field(fields, "ante_trimming_status", bool)
        self.blinds = list(map(self.chips, blinds))  # A negative one is a newcomer's, and moves no turn.
        self.added = self.chips(added)  # What the house puts into the pot.
        self.names = _labels(fields.get("players"), [f"p{seat + 1}" for seat in range(seats)])
        self.agents = _labels(fields.get("_agents"), list(range(seats)))
        self.rules = self._rules(fields, game, list(map(self.chips, sizes)))
        self.rake_rounding = _share(fields, "_rake_rounding") if self.ours else 0.0

    def chips(self, amount: Decimal) -> int:
        return int(amount / self.chip)

    def _rules(self, fields: Mapping[str, Any], game: str, sizes: list[int]) -> Rules:
        small, big = sorted(max(blind, 0) for blind in self.blinds[:2])
        cap = _cap(self.steps) if game == "limit" else STANDARD_CAP
        stakes = Stakes(small, big or sizes[0], min(self.antes), cap=cap)
        if self.ours:
            cap = parse_number(fields.get("_cap", STANDARD_CAP), "_cap", minimum=1, maximum=_MOST_RAISES)
            rake_cap = parse_number(
                fields.get("_rake_cap", 0), "_rake_cap", minimum=0, maximum=limits.STACK.most
            )
            stakes = stakes._replace(cap=cap, rake=_share(fields, "_rake"), rake_cap=rake_cap)
        rules = GAMES[game].rules(stakes)
        if rules.sizing != Sizing.ALL_IN:
            rules.set_bets(sizes[0], sizes[-1])
        return rules


def at_action(number: int, text: object, error: InputError) -> InputError:
    """The error, with the action that caused it."""
    return InputError(f"action {number}, {quote(text)}: {error}")


@lru_cache(maxsize=256)
def plain_key(key: str) -> str:
    return normalise(key).replace("-", "_")


def plain_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """The fields under their standard spellings. A user's own keep theirs if only that parts them."""
    fields: dict[str, Any] = {}
    for key, value in table.items():
        plain = plain_key(key)
        if key.startswith("_") and (plain in table or plain in fields):
            plain = key
        if plain in fields:
            raise InputError(f"the field {quote(plain)} is given twice.")
        fields[plain] = value
    return fields


def _field(fields: Mapping[str, Any], key: str, kind: type = object) -> Any:
    """A field of this type. Only a bool may be left out, and not if it seems to be misspelt."""
    if key not in fields:
        close = difflib.get_close_matches(key, [other for other in fields if other[:1] != "_"], 1, 0.8)
        if kind is bool and not close:
            return False
        question = f" Is {quote(close[0])} meant to be {key}?" if close else ""
        raise InputError(f"the field {key} is missing.{question}")
    if not isinstance(fields[key], kind):
        raise InputError(f"{key} must be {_KINDS[kind]}, not {quote(fields[key])}.")
    return fields[key]


def _game(fields: Mapping[str, Any]) -> str:
    variant = _field(fields, "variant", str)
    if (game := _VARIANTS.get(variant.strip().upper())) is None:
        raise other_variant(variant)
    if "_pokermodel" not in fields:
        return game
    if (version := fields["_pokermodel"]) not in range(1, VERSION + 1):
        raise InputError(
            f"_pokermodel is {quote(version)}, and we read version {VERSION}. Upgrade pokermodel."
        )
    return choose(_field(fields, "_game", str), HOLDEM, "_game")


def _amount(value: object, key: str) -> Decimal:
    if (amount := check_amount(value, key)) < 0:
        raise InputError(f"{key} cannot be {amount}.")
    return amount


def _by_seat(fields: Mapping[str, Any], key: str, seats: int) -> list[object]:
    """Antes or blinds, which PHH reverses heads-up."""
    if len(values := _field(fields, key, list)) != seats:
        raise InputError(f"{key} has {len(values)} numbers, but starting_stacks has {seats}.")
    return values[::-1] if seats == 2 else values


def _bet_size(fields: Mapping[str, Any], key: str) -> Decimal:
    if not (size := _amount(_field(fields, key), key)):
        raise InputError(f"{key} must be more than 0.")
    return size


def _steps(fields: Mapping[str, Any]) -> list[tuple[int, str, PhhAction]]:
    limits.HAND_ACTIONS.check(len(actions := _field(fields, "actions", list)))
    steps = []
    for number, text in enumerate(actions, 1):
        try:
            if step := parse_action(text):
                steps.append((number, text, step))
        except InputError as error:
            raise at_action(number, text, error) from None
    return steps


def _chip(amounts: list[Decimal]) -> Decimal:
    """The smallest unit of a hand: 1 if all amounts are whole, and otherwise a cent or less."""
    places = max(map(decimal_places, amounts))
    chip = Decimal(1).scaleb(-max(places, _CENTS)) if places else Decimal(1)
    limits.HAND_CHIPS.check(int(max(map(abs, amounts)) / chip))
    return chip


def _cap(steps: list[tuple[int, str, PhhAction]]) -> int:
    """PHH sets no cap, so a limit hand has the usual one unless its own betting goes further."""
    verbs = (step.verb for *_, step in steps if step.verb in ("cbr", "db"))
    raises = max((len(list(run)) for verb, run in groupby(verbs) if verb == "cbr"), default=0)
    limits.STREET_RAISES.check(raises)
    return max(raises, STANDARD_CAP)


def _share(fields: Mapping[str, Any], key: str) -> float:
    return parse_number(fields.get(key, 0), key, whole=False, minimum=0, maximum=1)


def _labels(given: object, defaults: list[Any]) -> list[Any]:
    """Names and numbers do not affect the play, so unusable ones give way to the defaults."""
    if not isinstance(given, list) or len(given) != len(defaults):
        return defaults
    pairs = zip(given, defaults, strict=True)
    return [label if type(label) is type(usual) and label != "" else usual for label, usual in pairs]
