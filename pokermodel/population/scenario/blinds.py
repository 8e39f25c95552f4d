"""Blinds that change at given rounds."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import match_keys, parse_number


class BlindLevel(NamedTuple):
    """The blinds from a round on. With no ante given, the ante stays as it was."""

    round: int
    small_blind: int
    big_blind: int
    ante: int | None = None


def check_blinds(small_blind: int, big_blind: int) -> None:
    if small_blind > big_blind:
        raise InputError(
            f"small_blind ({small_blind:,}) is above big_blind ({big_blind:,}). Change one of them."
        )


def parse_schedule(given: object) -> tuple[BlindLevel, ...]:
    """From text like `100: 2/4, 200: 5/10/1`, a dict by round, or a list of levels."""
    if isinstance(given, str):
        given = [item for item in re.split(r"[,;\n]", given) if item.strip().lower() not in ("", "none")]
    elif isinstance(given, Mapping):
        given = [_with_round(*pair) for pair in given.items()]
    if not isinstance(given, list | tuple | None):
        raise _unreadable(given)
    limits.BLIND_LEVELS.check(len(given or ()))
    levels = sorted(map(_parse_level, given or ()), key=lambda level: level.round)
    for level, following in itertools.pairwise(levels):
        if level.round == following.round:
            raise InputError(f"blind_schedule gives round {level.round} twice. Keep one.")
    return tuple(levels)


def schedule_text(levels: Sequence[BlindLevel]) -> str:
    return ", ".join(
        f"{start}: " + "/".join(str(n) for n in chips if n is not None) for start, *chips in levels
    )


def _with_round(start: object, blinds: Any) -> object:
    if isinstance(blinds, Mapping):
        return {"round": start, **blinds}
    return (start, *blinds) if isinstance(blinds, list | tuple) else f"{start}:{blinds}"


def _parse_level(given: Any) -> BlindLevel:
    values = re.split(r"[:=/]", given) if isinstance(given, str) else given
    if isinstance(values, Mapping):
        named = match_keys(values, BlindLevel._fields, "blind_schedule key")
        values = [named.get(name) for name in BlindLevel._fields]
    if not isinstance(values, list | tuple) or len(values) not in (3, 4):
        raise _unreadable(given)
    start, small, big, ante = (*values, None)[:4]
    try:
        level = BlindLevel(
            parse_number(start, "round", minimum=1, maximum=limits.ROUNDS.most),
            parse_number(small, "small_blind", minimum=0, maximum=limits.STACK.most),
            parse_number(big, "big_blind", minimum=1, maximum=limits.STACK.most),
            None if ante is None else parse_number(ante, "ante", minimum=0, maximum=limits.STACK.most),
        )
        check_blinds(level.small_blind, level.big_blind)
    except InputError as error:
        raise InputError(f"blind_schedule, at round {str(start).strip()[:20]}: {error}") from None
    return level


def _unreadable(given: object) -> InputError:
    return InputError(
        f"Cannot read {quote(given)} in blind_schedule. Write round: small/big, as in '100: 2/4'."
    )
