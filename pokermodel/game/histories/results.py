"""Checking the result that a file states against the one that its actions lead to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import repeat
from operator import add, gt, sub
from typing import NamedTuple

from pokermodel.base.errors import InputError
from pokermodel.game.histories.notation import INFINITE, check_amount
from pokermodel.game.records import HandRecord

_MOST_RAKE = Decimal("0.15")  # Of the pot. A file that pays out less than the rest is not believed.
_ROUNDING = Decimal("0.0001")  # Of a chip: a third may be written as 0.333333.
_Gains = tuple[int | Decimal, ...]
_KEYS = ("finishing_stacks", "_results", "winnings")


class Showdown(NamedTuple):
    """What the dealer knows of a hand's end, beyond its record. Amounts are in chips."""

    stakes: list[int]  # What each seat has in the pot, without any uncalled bet.
    pot: int
    claims: list[int]  # The most that each could win.
    hidden: set[int]  # The seats still in that did not show both cards.
    unit: int  # The smallest share of a split pot.


def with_file_result(hand: HandRecord, end: Showdown) -> HandRecord:
    """The hand with the file's own result where that fits the pot, and otherwise with a `disagreement`."""
    fields, faults = hand.fields, []
    sides = _amounts(fields.get("_side_payments"), len(hand.players))
    rake = fields.get("_total_rake")
    stated = rake if min(_amounts([rake], 1), default=-1) >= 0 else None
    for key in (key for key in _KEYS if _says_something(fields.get(key))):
        readings = list(_readings(hand, end, key, sides))
        gains, words = readings[0] if readings else (), " ".join(faults)
        if gains and _only_cash_outs_differ(hand, end, gains):
            pass
        elif fitted := next(filter(None, (_fitted(hand, end, each) for each in readings)), None):
            hand, gains, words = fitted, fitted.net, words or _remark(fitted, end)
            stated = stated if words else None  # The same figure follows from the gains.
        elif gains and "_site" in fields:  # A site paid what it says, whatever the cards.
            words = f"The site's result, {_gains(gains)}, is used. The play gives {_gains(hand.gains)}."
        else:
            given = f", {', '.join(map(str, fields[key]))}," if gains else ""
            faults.append(f"The file's {key}{given} do not fit the play, and are not used.")
            continue
        net = tuple(map(add, gains, sides)) if sides else gains
        return replace(hand, _reported=net, disagreement=words, _stated_rake=stated, _side_payments=sides)
    return replace(hand, disagreement=" ".join(faults)) if faults else hand


def _says_something(values: object) -> bool:
    """Converters write zeros where a site gave no result, and `inf` where it gave no stacks."""
    return (
        any(value not in (0, INFINITE) for value in values)
        if isinstance(values, list)
        else values is not None
    )


def _amounts(values: object, count: int) -> tuple[Decimal, ...]:
    """A field's amounts, or none if it holds anything else."""
    if isinstance(values, list) and len(values) == count:
        with suppress(InputError):
            return tuple(check_amount(value, "") for value in values)
    return ()


def _readings(hand: HandRecord, end: Showdown, key: str, sides: Sequence[Decimal]) -> Iterator[_Gains]:
    """The gains from the pot that a field may stand for. Some count an uncalled bet among the winnings."""
    amounts = _amounts(hand.fields[key], seats := len(hand.players))
    stacks = [player.stack for player in hand.players]
    costs = {"finishing_stacks": [stacks], "_results": [[0] * seats], "winnings": [end.stakes, hand.stakes()]}
    for cost in costs[key] if amounts else ():
        yield tuple(map(sub, map(sub, amounts, map(hand.amount, cost)), sides or [0] * seats))


def _fitted(hand: HandRecord, end: Showdown, gains: _Gains) -> HandRecord | None:
    """The hand with these gains, if they are its own less a rake, or hidden cards could account for them."""
    is_settled = not (hand.unknown or hand.unfinished)
    if is_settled and gains == hand.gains:
        return replace(hand, _reported=gains)
    paid = _paid(hand, end, gains)
    pot, total = end.pot, sum(paid)
    if min(paid) < 0 or not 0 < pot * (1 - _MOST_RAKE) <= total <= pot + _ROUNDING:
        return None
    if is_settled and all(map(_is_due, paid, _paid(hand, end, hand.gains), repeat(end))):
        return replace(hand, _reported=gains)
    if (is_settled and not any(paid[seat] for seat in end.hidden)) or any(map(gt, paid, end.claims)):
        return None
    shares = [int(pot * file / total) for file in paid]  # Each winner's, before the rake.
    shares[paid.index(max(paid))] += pot - sum(shares)
    seats = zip(hand.players, shares, end.stakes, strict=True)
    players = tuple(replace(player, gain=share - stake) for player, share, stake in seats)
    return replace(hand, players=players, _reported=gains, unknown=False, unfinished="")


def _only_cash_outs_differ(hand: HandRecord, end: Showdown, gains: _Gains) -> bool:
    """A player who cashes out gets the site's price, whatever the cards. The others must get their due."""
    if not (cashed_out := hand._cashed_out()) or hand.unknown or hand.unfinished:
        return False
    pairs = enumerate(zip(_paid(hand, end, gains), _paid(hand, end, hand.gains), strict=True))
    return all(
        seat in cashed_out or (_is_due(file, ours, end) and file >= ours * (1 - _MOST_RAKE))
        for seat, (file, ours) in pairs
    )


def _paid(hand: HandRecord, end: Showdown, gains: Sequence[int | Decimal]) -> list[Decimal]:
    """The chips that each seat takes from the pot, if it has these gains."""
    return [gain / hand.chip + stake for gain, stake in zip(gains, end.stakes, strict=True)]


def _is_due(file: Decimal, ours: Decimal, end: Showdown) -> bool:
    """Whether a file pays a loser nothing, or a winner no more than its share and an odd chip."""
    return 0 < file < ours + end.unit if ours else not file


def _remark(hand: HandRecord, end: Showdown) -> str:
    for what, ours in (("pot", hand.amount(end.pot)), ("rake", hand.rake)):
        if (given := _amounts([hand.fields.get(f"_total_{what}")], 1)) and given[0] != ours:
            return f"The site's result is used, but its {what} is {given[0]} and the amounts give {ours}."
    if hand.net != hand.gains and not hand.rake:
        return f"The file shares the odd chips as {_gains(hand.net)}, which is used."
    return ""


def _gains(gains: Sequence[int | Decimal]) -> str:
    return " ".join(f"{gain:+}" for gain in gains)
