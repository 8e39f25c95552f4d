"""The fields of one hand in a file, checked and turned into whole chips."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.game.histories.notation import (
    STANDARD_CAP,
    VERSION,
    PhhAction,
    check_amount,
    decimal_places,
    parse_action,
)
from pokermodel.game.histories.skipping import other_variant
from pokermodel.game.rules import GAMES, HOLDEM, Rules, Sizing, Stakes

UNLIMITED = limits.CHIPS.most  # Stands for a stack of `inf`.
_VARIANTS = {"NT": "no-limit", "FT": "limit"}
_CENTS = 2
_MOST_SEATS = limits.HISTORY_SEATS.most


@dataclass(frozen=True)
class HandSetup:
    """All that is needed to play a hand again. Lists are in the order of the seats."""

    rules: Rules
    ours: bool  # Whether the rules are those of one of our games, named in the file.
    rake_rounding: float
    chip: Decimal
    bet_unit: int  # The chips in the smallest unit that the bets are written in.
    names: list[str]
    agents: list[int]
    stacks: list[int | None]  # None is unlimited.
    betting_cap: int  # The most that a player can put in.
    antes: list[int]
    trims_antes: bool
    added: int  # What the house puts into the pot.
    blinds: list[int]  # A negative one is a newcomer's post, which does not move the first turn.
    steps: list[tuple[int, str, PhhAction]]  # Each with its number and text.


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


def read_setup(fields: Mapping[str, Any]) -> HandSetup:
    game = _game(fields)
    stacks = _amounts(fields, "starting_stacks", None, unlimited=True)
    seats, most = len(stacks), _MOST_SEATS if GAMES[game].most_seats == MOST_SEATS else 2
    if not 2 <= seats <= most:
        raise InputError(f"unsupported: starting_stacks has {seats} players, and a table seats 2 to {most}.")
    if min(stacks) == 0:
        raise InputError("starting_stacks has a player with no chips.")
    antes = _amounts(fields, "antes", seats)
    blinds = _amounts(fields, "blinds_or_straddles", seats, signed=True)
    if seats == 2:
        antes, blinds = antes[::-1], blinds[::-1]
    sizes = [_bet_size(fields, key) for key in (["small_bet", "big_bet"] if game == "limit" else ["min_bet"])]
    steps = _steps(fields)
    added = _amount(fields.get("_added_to_pot", 0), "_added_to_pot")
    bets = [*antes, *blinds, added, *(step.amount for _, _, step in steps if step.verb == "cbr")]
    caps = [_bet_size(fields, key) for key in ["_betting_cap"] if key in fields]
    chip = _chip([*stacks, *sizes, *caps, *bets])

    def chips(amounts: Iterable[Decimal]) -> list[int]:
        return [int(amount / chip) for amount in amounts]

    return HandSetup(
        rules=_rules(
            fields,
            game,
            chips(antes),
            chips(blinds),
            chips(sizes),
            _cap(steps) if game == "limit" else STANDARD_CAP,
        ),
        ours="_pokermodel" in fields,
        rake_rounding=_share(fields, "_rake_rounding") if "_pokermodel" in fields else 0.0,
        chip=chip,
        bet_unit=int(_chip(bets) / chip),
        names=_labels(fields.get("players"), str, [f"p{seat + 1}" for seat in range(seats)]),
        agents=_labels(fields.get("_agents"), int, list(range(seats))),
        stacks=[int(stack / chip) if stack.is_finite() else None for stack in stacks],
        betting_cap=min(chips(caps), default=UNLIMITED),
        antes=chips(antes),
        trims_antes=_trims_antes(fields),
        added=int(added / chip),
        blinds=chips(blinds),
        steps=steps,
    )


def _required(fields: Mapping[str, Any], key: str) -> Any:
    if key not in fields:
        raise InputError(f"the field {key} is missing.{_misspelling(fields, key)}")
    return fields[key]


def _word(fields: Mapping[str, Any], key: str) -> str:
    if not isinstance(word := _required(fields, key), str):
        raise InputError(f"{key} must be text in quotes, not {quote(word)}.")
    return word


def _misspelling(fields: Mapping[str, Any], key: str) -> str:
    others = [other for other in fields if not other.startswith("_")]
    close = difflib.get_close_matches(key, others, n=1, cutoff=0.8)
    return f" Is {quote(close[0])} meant to be {key}?" if close else ""


def _game(fields: Mapping[str, Any]) -> str:
    variant = _word(fields, "variant")
    if (game := _VARIANTS.get(variant.strip().upper())) is None:
        raise other_variant(variant)
    if "_pokermodel" not in fields:
        return game
    if fields["_pokermodel"] not in range(1, VERSION + 1):
        raise InputError(
            f"_pokermodel is {quote(fields['_pokermodel'])}, and this release reads version {VERSION}. "
            "Upgrade pokermodel."
        )
    return choose(_word(fields, "_game"), HOLDEM, "_game")


def _amount(value: object, key: str, *, unlimited: bool = False, signed: bool = False) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise InputError(f"{key} has {quote(value)}, which is not a number. Write it like 2.5, unquoted.")
    if isinstance(value, Decimal) and not value.is_finite():
        if value.is_nan() or not unlimited or value < 0:
            raise InputError(f"{key} cannot be {str(value).lower()}.")
        return value
    if (amount := check_amount(value, key)) < 0 and not signed:
        raise InputError(f"{key} cannot be {amount}.")
    return amount


def _amounts(fields: Mapping[str, Any], key: str, seats: int | None, **allowed: bool) -> list[Decimal]:
    values = _required(fields, key)
    if not isinstance(values, list):
        raise InputError(f"{key} must be a list with a number for each player, not {quote(values)}.")
    if seats is not None and len(values) != seats:
        raise InputError(f"{key} has {len(values)} numbers, but starting_stacks has {seats}.")
    return [_amount(value, key, **allowed) for value in values]


def _bet_size(fields: Mapping[str, Any], key: str) -> Decimal:
    if not (size := _amount(_required(fields, key), key)):
        raise InputError(f"{key} must be more than 0.")
    return size


def _steps(fields: Mapping[str, Any]) -> list[tuple[int, str, PhhAction]]:
    actions = _required(fields, "actions")
    if not isinstance(actions, list):
        raise InputError(f"actions must be a list, not {quote(actions)}.")
    limits.HAND_ACTIONS.check(len(actions))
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
    largest = max(abs(amount) for amount in amounts if amount.is_finite())
    limits.HAND_CHIPS.check(int(largest / chip))
    return chip


def _cap(steps: list[tuple[int, str, PhhAction]]) -> int:
    """PHH sets no cap, so a limit hand has the usual one unless its own betting goes further."""
    verbs = (step.verb for *_, step in steps if step.verb in ("cbr", "db"))
    raises = max((len(list(run)) for verb, run in groupby(verbs) if verb == "cbr"), default=0)
    limits.STREET_RAISES.check(raises)
    return max(raises, STANDARD_CAP)


def _rules(
    fields: Mapping[str, Any], game: str, antes: list[int], blinds: list[int], sizes: list[int], cap: int
) -> Rules:
    small, big = sorted(max(blind, 0) for blind in blinds[:2])
    stakes = Stakes(small, big or sizes[0], min(antes), cap=cap)
    if "_pokermodel" in fields:
        cap, rake_cap = fields.get("_cap", STANDARD_CAP), fields.get("_rake_cap", 0)
        if type(cap) is not int or not 1 <= cap <= limits.STREET_RAISES.most:
            raise InputError(
                f"_cap is {quote(cap)}. It counts bets, from 1 to {limits.STREET_RAISES.most:,}."
            )
        if type(rake_cap) is not int or not 0 <= rake_cap <= limits.STACK.most:
            raise InputError(f"_rake_cap is {quote(rake_cap)}. It counts chips, up to {limits.STACK.most:,}.")
        stakes = stakes._replace(cap=cap, rake=_share(fields, "_rake"), rake_cap=rake_cap)
    rules = GAMES[game].rules(stakes)
    if rules.sizing != Sizing.ALL_IN:
        rules.set_bets(sizes[0], sizes[-1])
    return rules


def _share(fields: Mapping[str, Any], key: str) -> float:
    share = fields.get(key, 0)
    if type(share) not in (int, Decimal) or share != share or not 0 <= share <= 1:
        raise InputError(f"{key} must be a share, from 0 to 1.")
    return float(share)


def _trims_antes(fields: Mapping[str, Any]) -> bool:
    key = "ante_trimming_status"
    if key not in fields and (question := _misspelling(fields, key)):
        raise InputError(f"a field is misspelt.{question}")
    if not isinstance(trims := fields.get(key, False), bool):
        raise InputError(f"{key} must be true or false, not {quote(trims)}.")
    return trims


def _labels(given: object, kind: type, defaults: list[Any]) -> list[Any]:
    """Names and numbers do not affect the play, so unusable ones give way to the defaults."""
    if not isinstance(given, list) or len(given) != len(defaults):
        return defaults
    pairs = zip(given, defaults, strict=True)
    return [label if type(label) is kind and label != "" else default for label, default in pairs]
