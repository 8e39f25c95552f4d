"""The fields of one hand in a file, checked and turned into whole chips."""

import difflib
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import parse_number
from pokermodel.game.histories.notation import (
    INFINITE,
    STANDARD_CAP,
    VERSION,
    PhhAction,
    check_amount,
    decimal_places,
    other_variant,
    parse_action,
)
from pokermodel.game.rules import GAMES, HOLDEM, Rules, Sizing, Stakes

UNLIMITED = limits.CHIPS.most  # Stands for a stack of `inf`.
_VARIANTS = {"NT": "no-limit", "FT": "limit"}
_CENTS = 2
_MOST_RAISES = limits.STREET_RAISES.most
_BLINDS = "blinds_or_straddles"
_KINDS = {str: "text in quotes", list: "a list", bool: "true or false"}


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
        self.antes, self.trims_antes = (
            list(map(self.chips, antes)),
            _field(fields, "ante_trimming_status", bool),
        )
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
