"""PokerNow's CSV log. The newest row is first, a player is "name @ id", and a call gives a total."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, groupby, pairwise
from pathlib import Path
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.game.histories.notation import Sections, SkippedError, cut_off, other_variant, section_name
from pokermodel.game.histories.sites.hand import AMOUNT, Money, SiteHand, SiteSeat, money

HEADER = re.compile(r"(?=.*\bentry\b)(?=.*\bat\b).*\border\b", re.IGNORECASE)
_LONGEST_ENTRY = 1_000  # No entry about a hand is near it, and it keeps the patterns quick.
_PLAYER = r'"(.+? @ [\w-]+)"'
_START = re.compile(
    r"-- starting hand #(\d+)(?: \(id: (\w+)\))? ?(.*?)(?: ?\((?:dealer: (.*)|dead button)\))? --"
)
_END = re.compile(r"-- ending hand #(\d+) --")
_HOLDEM = re.compile(r"\(?(No|Pot) Limit Texas Hold['’]em\)?")
_STACKS = "Player stacks: "
_SEAT = re.compile(rf"#(\d{{1,3}}) {_PLAYER} \(([^()]+)\)")
_POSTS = {
    "posts an ante of": "ante",
    "posts a bet of": "ante",  # In a bomb pot.
    "posts a small blind of": "small",
    "posts a missing small blind of": "dead",
    "posts a big blind of": "big",
    "posts a missed big blind of": "both",
    "posts a straddle of": "straddle",
}
_ACTION = re.compile(
    rf"{_PLAYER} (folds|checks|(?:calls|bets|raises to|collected|paid|{'|'.join(_POSTS)})(?= \d))"
    rf"(?: ({AMOUNT}))?(.*)"
)
_SHOWS = re.compile(rf"{_PLAYER} shows an? (.+)\.")
_RETURNED = re.compile(rf"Uncalled bet of ({AMOUNT}) returned to {_PLAYER}")
_BOARD = re.compile(r"(?:Flop|Turn|River)(?: \(second (run|board)\))?:.*\[(.*)\]", re.IGNORECASE)
_OWN = "Your hand is "
_BIG_BLIND = re.compile(r"(?:.* posts a big blind of|The game's big blind was changed from \S+ to) ([\d.]+)")


def is_log(file: Path) -> bool:
    """Whether a file is a log, and not one of the other CSV files that a folder may hold."""
    if file.suffix.lower() == ".csv":
        with suppress(OSError), file.open(encoding="utf-8", errors="replace") as text:
            return bool(HEADER.match(text.readline(_LONGEST_ENTRY)))
    return False


def sections(lines: Iterable[str], place: str) -> Sections:
    """Each hand's fields or error. Logs that were joined are read one by one."""
    is_empty = True
    for is_header, rows in groupby(_rows(lines, place), lambda row: row[0].lower() == "entry"):
        for section in () if is_header else _log_sections(list(rows)):
            is_empty = False
            yield section
    if is_empty:
        raise InputError(f"{place}: there is no hand in this PokerNow log.")


def _rows(lines: Iterable[str], place: str) -> Iterator[tuple[str, str]]:
    """Each row's entry and time. The last is needed first, so a log is held whole."""
    lines, size = dropwhile(lambda line: not HEADER.match(line[:_LONGEST_ENTRY]), lines), 0
    header = next(lines, "").lower()
    delimiter = max(",;\t|", key=header.count)
    names = [name.strip('" \n') for name in header.split(delimiter)]
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            limits.FILE_BYTES.check(size := size + sum(map(len, row)) + 1, place)
            cells = dict(zip(names, row, strict=False))
            yield " ".join(cells.get("entry", "")[:_LONGEST_ENTRY].split()), cells.get("at", "")
    except csv.Error as error:
        raise InputError(f"{place}: not valid CSV: {error}. Look for a quote that is not closed.") from None


def _log_sections(rows: list[tuple[str, str]]) -> Sections:
    marks = (entry for entry, _ in rows if entry.startswith((_STACKS, "-- starting")))
    if next(marks, "").startswith(_STACKS):  # It has not been sorted with its oldest row first.
        rows.reverse()
    entries = _with_last_names([entry for entry, _ in rows])
    starts = {at: found for at, entry in enumerate(entries) if (found := _START.fullmatch(entry))}
    hands = {start: entries[start + 1 : end] for start, end in pairwise([*starts, len(entries)])}
    owners = {player for hand in hands.values() for player in _showing_own_cards(hand)}
    tables = ([_name(seat[1]) for seat in _SEAT.findall(e)] for e in entries if e.startswith(_STACKS))
    namesakes = {name for names in tables for name in names if names.count(name) > 1}  # These keep their ids.
    big_blind, started = "0", {start[1] for start in starts.values()}
    for at, entry in enumerate(entries):
        if found := _BIG_BLIND.fullmatch(entry):  # A short blind or a bomb pot does not show the stakes.
            big_blind = found[1]
        if (end := _END.fullmatch(entry)) and end[1] not in started:
            yield section_name(end[1]), SkippedError("the hand's start is cut off.", "cut off")
        if not (start := starts.get(at)):
            continue
        try:
            fields = _read(start, hands[at], money(big_blind), owners)
        except InputError as error:
            yield section_name(start[1]), error
            continue
        names = [player if _name(player) in namesakes else _name(player) for player in fields["players"]]
        # Every game numbers its hands from 1, so a hand is known by its id or time.
        yield section_name(start[1]), fields | {"players": names, "hand": start[2] or rows[at][1]}


def _with_last_names(entries: list[str]) -> list[str]:
    """A player who changes name keeps the id, and goes by the last name throughout."""
    seats = (seat for entry in entries if entry.startswith(_STACKS) for seat in _SEAT.findall(entry))
    last = {player.split()[-1]: f'"{player}"' for _, player, _ in seats}
    return [re.sub(_PLAYER, lambda old: last.get(old[1].split()[-1], old[0]), entry) for entry in entries]


def _name(player: str) -> str:
    return player.rpartition(" @ ")[0]


def _showing_own_cards(entries: list[str]) -> Iterator[str]:
    """The log never says whose "your hand" is, but only that player can show its cards."""
    own = next((entry for entry in entries if entry.startswith(_OWN)), "")
    for found in filter(None, map(_SHOWS.fullmatch, entries)):
        if found[2].partition(",")[0] in own:
            yield found[1]


def _read(start: re.Match[str], entries: list[str], big_blind: Money, owners: set[str]) -> dict[str, Any]:
    if not (game := _HOLDEM.fullmatch(start[3])):
        raise other_variant(start[3].strip("()"))
    if f"-- ending hand #{start[1]} --" not in entries:
        raise cut_off()
    hand, is_over = SiteHand("PokerNow", f"{game[1][0]}L", big_blind), False
    for entry in entries:
        is_over |= entry.startswith("-- ending")
        if entry.startswith(_STACKS):
            for seat in _SEAT.findall(entry):
                hand.sit(*seat)
        elif entry.startswith(_OWN) and len(seated := owners & hand.seats.keys()) == 1:
            hand.see(hand.seats[seated.pop()], entry.removeprefix(_OWN))
        elif found := _SHOWS.fullmatch(entry):
            hand.see(hand.seat(found[1]), found[2], shown=not is_over)
        elif found := _ACTION.fullmatch(entry):
            _act(hand, hand.seat(found[1]), found[2], money(found[3] or "0"), found[4])
        elif found := _RETURNED.fullmatch(entry):
            hand.seat(found[2]).received += money(found[1])
        elif found := _BOARD.fullmatch(entry):
            if found[1] == "board":
                raise SkippedError("unsupported: the hand has two boards at once.", "with a double board")
            hand.deal_board(found[2])
    if not (pot := sum(seat.received for seat in hand.seats.values())):
        raise cut_off()
    if not any(map(_RETURNED.fullmatch, entries)):
        hand.return_uncalled(pot)
    if dealer := hand.seats.get((start[4] or "")[1:-1]):
        hand.button = int(dealer.number)
    hand.big_blind = big_blind or max(seat.ante for seat in hand.seats.values())
    return hand.fields()


def _act(hand: SiteHand, seat: SiteSeat, verb: str, amount: Money, rest: str) -> None:
    if " bounty" in rest:
        seat.aside += amount if verb == "collected" else -amount
    elif verb == "collected":
        seat.received += amount
    elif verb in _POSTS or "(bomb pot bet)" in rest:
        kind = _POSTS.get(verb, "ante")
        if kind in ("small", "big") and not any(other.blind for other in hand.seats.values()):
            hand.button = int(seat.number) - 1  # Where a dead button is.
        hand.post(seat, kind, amount)
    elif verb == "folds":
        hand.fold(seat)
    elif verb != "paid":
        hand.put_in(seat, amount and amount - seat.bet)
