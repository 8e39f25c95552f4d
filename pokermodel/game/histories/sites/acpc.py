"""Logs of the Annual Computer Poker Competition's dealer, which have a line for each hand.

A log does not give the stakes, so they are the competition's. Each line's own result checks them.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.game.histories.notation import Sections, other_variant

_STATE = re.compile(r"STATE:(\d{1,18}):([cfr\d/]*):([^:]*):([-+\d.|]*):([^#]*)(?:#.*)?", re.ASCII)
_MOVE = re.compile(r"[cf]|r\d{0,18}", re.ASCII)
_RESULT = re.compile(r"[-+]?\d{1,18}(\.\d{1,8})?", re.ASCII)
_LIMIT_BLINDS, _NO_LIMIT_BLINDS = (5, 10), (50, 100)
_STACK, _PLURIBUS_STACK, _PLURIBUS_SEATS = 20_000, 10_000, 6


def sections(lines: Iterable[str], place: str) -> Sections:
    was_limit = True
    for number, whole in enumerate(lines, 1):
        if (line := whole.strip()).startswith("# name/game"):
            was_limit = "nolimit" not in line
        elif line.startswith("STATE:"):
            if not (state := _STATE.fullmatch(line)):
                yield f"line {number}", InputError("this is not a whole STATE line.")
                continue
            try:
                fields = _fields(*state.groups(), was_limit=was_limit)
            except InputError as error:
                yield int(state[1]), error
            else:
                was_limit = fields["variant"] == "FT"
                yield int(state[1]), fields


def _fields(
    number: str, betting: str, cards: str, results: str, players: str, *, was_limit: bool
) -> dict[str, Any]:
    dealt, *board = cards.split("/")
    holes, names = dealt.split("|"), players.strip().split("|")
    seats = len(holes)
    limits.HISTORY_SEATS.check(seats)
    limits.HAND_ACTIONS.check(sum(map(betting.count, "cfr/")))
    if any(len(hole) == 2 for hole in holes):
        raise other_variant("Kuhn or Leduc poker")
    if not all(map(_RESULT.fullmatch, texts := results.split("|"))) or not len(texts) == len(names) == seats:
        raise InputError("each player needs cards, a result and a name.")
    gains = [Decimal(text) if "." in text else int(text) for text in texts]
    # With no raise, a loss tells the stakes. A pot that all split tells nothing, so the log's game goes on.
    unraised_limit = min(gains) > -_NO_LIMIT_BLINDS[0] if any(gains) else was_limit
    limit = not re.search(r"\d", betting) if "r" in betting else unraised_limit
    small, big = _LIMIT_BLINDS if limit else _NO_LIMIT_BLINDS
    stack = Decimal("inf") if limit else _PLURIBUS_STACK if seats == _PLURIBUS_SEATS else _STACK
    return {
        "variant": "FT" if limit else "NT",
        "antes": [0] * seats,
        "blinds_or_straddles": [small, big] + [0] * (seats - 2),
        **({"small_bet": big, "big_bet": 2 * big} if limit else {"min_bet": big}),
        "starting_stacks": [stack] * seats,
        "actions": list(_actions(betting.split("/"), holes, board, big)),
        "players": names,
        "hand": int(number),
        "_results": gains,
        "_site": "ACPC",
    }


def _actions(streets: list[str], holes: list[str], board: list[str], big: int) -> Iterator[str]:
    """A no-limit raise gives the player's total for the hand, where PHH gives that for the street."""
    seats, live, total, before = len(holes), set(range(len(holes))), big, 0
    yield from (f"d dh p{seat} {hole or '????'}" for seat, hole in enumerate(holes, 1))
    for street, moves in enumerate(streets):
        if 0 < street <= len(board):
            yield f"d db {board[street - 1]}"
        seat = seats - 1 if street else 0 if seats == 2 else 1
        for move in _MOVE.findall(moves):
            if len(live) < 2:
                raise InputError("there is betting after the hand is over.")
            seat = min(live, key=lambda other: (other - seat - 1) % seats)
            if move == "f":
                live.remove(seat)
            elif move != "c":
                total = int(move[1:]) if move[1:] else total + big * (1 + street // 2)
            yield f"p{seat + 1} " + {"f": "f", "c": "cc"}.get(move, f"cbr {total - before}")
        before = total
    if len(live) > 1:
        yield from (f"p{seat + 1} sm -" for seat in sorted(live))
