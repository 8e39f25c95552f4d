"""Checking the result that a file states against the one that its actions lead to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from operator import add, sub
from typing import Any, NamedTuple

from pokermodel.base.errors import InputError, quote
from pokermodel.game.histories.notation import check_amount
from pokermodel.game.records import HandRecord

_MOST_RAKE = Decimal("0.15")  # Of the pot. A file that pays out less than the rest is not believed.
_ROUNDING = Decimal("0.0001")  # Of a chip: a third may be written as 0.333333.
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
    sides = _amounts(hand, hand.fields.get("_side_payments"))
    checked = _with_pot_result(hand, end, sides or [Decimal(0)] * len(hand.players))
    if not (sides and checked._reported):
        return checked
    return replace(checked, _reported=tuple(map(add, checked._reported, sides)), _side_payments=tuple(sides))


def _with_pot_result(hand: HandRecord, end: Showdown, sides: list[Decimal]) -> HandRecord:
    """The same, but for what was paid outside the pot."""
    fields = hand.fields
    faults: list[str] = []
    for key in (key for key in _KEYS if _says_something(fields.get(key))):
        readings = [tuple(map(sub, gains, sides)) for gains in _readings(hand, end, key, fields[key])]
        if readings and _only_cash_outs_differ(hand, end, readings[0]):
            return replace(
                hand, _reported=readings[0], disagreement=" ".join(faults), _stated_rake=_stated_rake(fields)
            )
        if fitted := next(filter(None, (_fitted(hand, end, gains) for gains in readings)), None):
            words = " ".join(faults) or _remark(fitted, end, fields)
            return replace(fitted, disagreement=words, _stated_rake=_stated_rake(fields) if words else None)
        if readings and "_site" in fields:  # A site paid what it says, whatever the cards.
            words = f"The site's result, {_gains(readings[0])}, is used. The play gives {_gains(hand.gains)}."
            return replace(hand, _reported=readings[0], disagreement=words, _stated_rake=_stated_rake(fields))
        given = f", {', '.join(map(str, fields[key]))}," if readings else ""
        faults.append(f"The file's {key}{given} do not fit the play, and are not used.")
    return replace(hand, disagreement=" ".join(faults)) if faults else hand


def _stated_rake(fields: Mapping[str, Any]) -> int | Decimal | None:
    rake: Any = fields.get("_total_rake")
    if type(rake) is int or (type(rake) is Decimal and rake.is_finite()):
        with suppress(InputError):
            return rake if check_amount(rake, "_total_rake") >= 0 else None
    return None


def _says_something(values: object) -> bool:
    """Converters write zeros where a site gave no result, and `inf` where it gave no stacks."""
    if isinstance(values, list):
        return any(value != 0 and value != Decimal("inf") for value in values)
    return values is not None


def _amounts(hand: HandRecord, values: object) -> list[Decimal]:
    """A field's amount for each player, or none if it holds anything else."""
    if not isinstance(values, list) or len(values) != len(hand.players):
        return []
    if all(type(v) is int or (type(v) is Decimal and v.is_finite()) for v in values):
        with suppress(InputError):
            return [check_amount(value, "") for value in values]
    return []


def _readings(hand: HandRecord, end: Showdown, key: str, values: object) -> Iterator[tuple[Decimal, ...]]:
    """The gains that a field may stand for. Some files count an uncalled bet among the winnings."""
    if not (amounts := _amounts(hand, values)):
        return
    costs = {
        "finishing_stacks": [[player.stack for player in hand.players]],
        "_results": [[0] * len(amounts)],
        "winnings": [end.stakes, hand.stakes()],
    }
    for cost in costs[key]:
        yield tuple(amount - hand.amount(chips) for amount, chips in zip(amounts, cost, strict=True))


def _fitted(hand: HandRecord, end: Showdown, gains: tuple[Decimal, ...]) -> HandRecord | None:
    """The hand with these gains, if they are its own less a rake, or hidden cards could account for them."""
    if gains == hand.gains and not (hand.unknown or hand.unfinished):
        return replace(hand, _reported=gains)
    paid = _paid(hand, end, gains)
    pot, total = end.pot, sum(paid)
    if min(paid) < 0 or not 0 < pot * (1 - _MOST_RAKE) <= total <= pot + _ROUNDING:
        return None
    if not (hand.unknown or hand.unfinished) and all(
        _is_due(file, ours, end) for file, ours in zip(paid, _paid(hand, end, hand.gains), strict=True)
    ):
        return replace(hand, _reported=gains)
    if not (hand.unknown or hand.unfinished or any(paid[seat] for seat in end.hidden)):
        return None
    if any(file > most for file, most in zip(paid, end.claims, strict=True)):
        return None
    shares = [int(pot * file / total) for file in paid]  # Each winner's, before the rake.
    shares[paid.index(max(paid))] += pot - sum(shares)
    seats = zip(hand.players, shares, end.stakes, strict=True)
    players = tuple(replace(player, gain=share - stake) for player, share, stake in seats)
    return replace(hand, players=players, _reported=gains, unknown=False, unfinished="")


def _only_cash_outs_differ(hand: HandRecord, end: Showdown, gains: tuple[Decimal, ...]) -> bool:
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


def _remark(hand: HandRecord, end: Showdown, fields: Mapping[str, Any]) -> str:
    for what, ours in (("pot", hand.amount(end.pot)), ("rake", hand.rake)):
        if type(given := fields.get(f"_total_{what}")) in (int, Decimal) and given != ours:
            return (
                f"The site's result is used, but its {what} is {_short(given)} and the amounts give {ours}."
            )
    if hand.net != hand.gains and not hand.rake:
        return f"The file shares the odd chips as {_gains(hand.net)}, which is used."
    return ""


def _short(amount: object) -> str:
    return str(amount)[:30] if isinstance(amount, Decimal) else quote(amount)


def _gains(gains: Sequence[int | Decimal]) -> str:
    return " ".join(f"{gain:+}" for gain in gains)
