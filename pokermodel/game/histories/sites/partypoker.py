"""The text of PartyPoker. Each amount is what the player adds, and winnings include any uncalled bet.

The newer layout also gives a raise's total, and keeps the results and shown cards for a summary.
"""

import re
from typing import Any

from pokermodel.game.histories.sites.hand import AMOUNT, SiteHand, SiteSeat, money
from pokermodel.game.histories.skipping import cut_off, other_variant

_SUMMARY = "** Summary **"
_GAME = re.compile(r"(?:\b(NL|PL|FL|Limit) )?((?:Short Deck )?Texas Hold'?em|Omaha(?: Hi-Lo)?|7 Card Stud)")
_TABLE = re.compile(r" Game Table \((NL|PL|FL)\)")
_STAKES = re.compile(rf"(?:^|(?:Blinds|Antes|Stakes) ?\()({AMOUNT})/({AMOUNT})")
_THOUSANDS = re.compile(r"(?<=\d)[ .](?=\d{3}\b)")  # A tournament's heading has 1 200 or 1.200.
_BUTTON = re.compile(r"(?:Table .* -- )?Seat (\d{1,3}) is the button")
_SEAT = re.compile(rf"Seat (\d{{1,3}}): (.+) \( ?({AMOUNT})(?: [A-Z]{{3}})? ?\)")
_BOARD = re.compile(r"\*\* Dealing (?:Flop|Turn|River) \*\*[ :]*\[([^\[\]]*)\]", re.IGNORECASE)
_POSTS = {
    "posts ante": "ante",
    "posts small blind": "live small",
    "posts big blind": "big",
    "posts big blind + dead": "both",
}
_BET = re.compile(
    rf"(.+?) (folds|checks|calls|bets|raises|is all-[Ii]n|{'|'.join(map(re.escape, _POSTS))})"
    rf"(?: [\[(]? ?({AMOUNT})(?: [A-Z]{{3}})? ?[\])]?(?: to ({AMOUNT})(?: [A-Z]{{3}})?)?)?\.?"
)
_CARDS = re.compile(r"(?:Dealt to (?=.*\]$))?(.+?)(?: (shows|doesn't show))? \[([^\[\]]{2,12})\][^\[\]]*")
_WINS = re.compile(rf"(.+) wins ({AMOUNT})(?: [A-Z]{{3}}| chips)?(?: from the .*| with .*|\.)?")
_BALANCE = re.compile(rf"(.+?)(?: Cashed out)? balance ({AMOUNT})(?: [A-Z]{{3}})?, (.*)")
_HELD = re.compile(r"\[ ?(\w\w,? \w\w) ?\]")
_RAKE = re.compile(rf"Main Pot: .*Rake: ({AMOUNT})")


def read(lines: list[str], site: str) -> dict[str, Any]:
    if not lines[1:]:
        raise cut_off()
    hand = _heading(lines[1], site)
    summary = lines.index(_SUMMARY) if _SUMMARY in lines else len(lines)
    for line in lines[2:summary]:
        _read_line(hand, line)
    if lines[summary:]:
        _read_summary(hand, lines[summary:])
    if not any(seat.received for seat in hand.seats.values()):
        raise cut_off()
    return hand.fields()


def _heading(line: str, site: str) -> SiteHand:
    game = _GAME.search(line)
    if not game or not game[2].startswith("Texas"):
        raise other_variant(game[0] if game else line.partition(" - ")[0])
    betting = table[1] if (table := _TABLE.search(line)) else game[1]
    hand = SiteHand(site, betting if betting in ("NL", "PL") else "FL")
    if stakes := _STAKES.search(_THOUSANDS.sub("", line) if "Trny" in line else line):
        hand.big_blind = money(stakes[1 if hand.limit and "Blinds" not in stakes[0] else 2])
    return hand


def _read_line(hand: SiteHand, line: str) -> None:
    """Chat, and news of who comes and goes, match nothing."""
    seats = hand.seats
    if (found := _BET.fullmatch(line)) and found[1] in seats:
        _bet(hand, seats[found[1]], found[2], found[3], found[4])
    elif found := _SEAT.fullmatch(line):
        hand.sit(*found.groups())
    elif found := _BOARD.fullmatch(line):
        hand.deal_board(found[1])
    elif (found := _WINS.fullmatch(line)) and found[1] in seats:
        is_prize = "currency" not in hand.more and not found[2][0].isdigit()  # A tournament's, in money.
        seats[found[1]].received += 0 if is_prize else money(found[2])
    elif (found := _CARDS.fullmatch(line)) and found[1] in seats and (found[2] or line.startswith("Dealt")):
        hand.see(seats[found[1]], found[3], shown=found[2] == "shows")
        seats[found[1]].mucked = found[2] == "doesn't show"
    elif found := _BUTTON.fullmatch(line):
        hand.button = int(found[1])


def _read_summary(hand: SiteHand, lines: list[str]) -> None:
    owed = {name for name, seat in hand.seats.items() if seat.dealt_in}
    for line in lines:
        if (found := _BALANCE.fullmatch(line)) and found[1] in owed:
            owed.remove(found[1])
            seat = hand.seats[found[1]]
            seat.received = money(found[2]) - seat.stack + seat.paid
            seat.cashed_out = line.startswith(" Cashed out ", found.end(1))
            if held := _HELD.search(found[3]):
                hand.see(seat, held[1], shown=not seat.folded)
        elif found := _RAKE.match(line):
            hand.more["_total_rake"] = money(found[1])
    if owed:
        raise cut_off()


def _bet(hand: SiteHand, seat: SiteSeat, verb: str, amount: str | None, total: str | None) -> None:
    if verb in _POSTS:
        hand.post(seat, _POSTS[verb], money(amount or "0"))
    elif verb == "folds":
        hand.fold(seat)
    elif total:
        hand.put_in(seat, money(total) - seat.bet)
    elif amount or verb == "checks":  # A bare "is all-in" only remarks on the line before.
        hand.put_in(seat, money(amount or "0"))
