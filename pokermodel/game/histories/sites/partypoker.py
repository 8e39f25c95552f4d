"""The text of PartyPoker. Each amount is what the player adds, and winnings include any uncalled bet.

The newer layout also gives a raise's total, and keeps the results and shown cards for a summary.
"""

import re
from typing import Any

from pokermodel.base.errors import InputError, quote
from pokermodel.game.histories.notation import INFINITE, cut_off, other_variant
from pokermodel.game.histories.sites.hand import AMOUNT, Money, SiteHand, SiteSeat, money

_SUMMARY = "** Summary **"
_DEAL = "** Dealing down cards **"
# The Mac client leaves out the line's end after a remark, and may write decimal commas.
_REMARK_END = re.compile(r"(does not show cards\.|is sitting out|has (?:joined|left) the table\.) ?(?=[^.])")
_DECIMAL_COMMA = re.compile(r"([$€£]\d[\d.]*),(\d\d?)(?![\d,])")
_SIGN_LAST = re.compile(r"(?<=\[)([\d,.]+) ?([$€£])")  # A dead blind may be [0,35 €].
_GAME = re.compile(r"(?:\b(NL|PL|FL|Limit) )?((?:Short Deck )?Texas Hold'?em|Omaha(?: Hi-Lo)?|7 Card Stud)")
_TABLE = re.compile(r" Game Table \((NL|PL|FL)\)")
_STAKES = re.compile(rf"(?:^|(?:Blinds|Antes|Stakes) ?\()({AMOUNT})/({AMOUNT})")
_THOUSANDS = re.compile(r"(?<=\d)[ .](?=\d{3}\b)")  # A tournament's heading has 1 200 or 1.200.
_BUTTON = re.compile(r"(?:Table .* -- )?Seat (\d{1,3}) is the button")
_SEAT = re.compile(rf"[Ss]eat (\d{{1,3}}): (.+) \( ?({AMOUNT})(?: [A-Z]{{3}})? ?\)")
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
_WINS = re.compile(rf"(.+) wins ({AMOUNT})(?: [A-Z]{{3}}| chips)?(?: from .*| with .*|\.)?")
_BALANCE = re.compile(rf"(.+?)(?: Cashed out)? balance ({AMOUNT})(?: [A-Z]{{3}})?, (.*)")
_HELD = re.compile(r"\[ ?(\w\w,? \w\w) ?\]")
_RAKE = re.compile(rf"Main Pot: .*Rake: ({AMOUNT})")


def read(lines: list[str], site: str) -> dict[str, Any]:
    if not lines[1:]:
        raise cut_off()
    text = _SIGN_LAST.sub(r"\2\1", "\n".join(lines))
    text = _DECIMAL_COMMA.sub(lambda found: f"{found[1].replace('.', '')}.{found[2]}", text)
    lines = _REMARK_END.sub(r"\1\n", text).split("\n")
    hand = _heading(lines[1], site)
    summary = lines.index(_SUMMARY) if _SUMMARY in lines else len(lines)
    deal = lines.index(_DEAL) if _DEAL in lines[2:summary] else summary
    for line in lines[2:deal]:
        _read_line(hand, line)
    # A tournament's level may have gone up since the heading was written.
    level = next((line for line in lines[2:deal] if line.startswith(("Blinds", "Stakes"))), lines[1])
    blinds = _blinds(level, hand.limit)
    hand.big_blind = blinds[1] or hand.big_blind
    if level != lines[1] and not any(seat.blind for seat in hand.seats.values()):
        _post_unwritten(hand, blinds, lines[deal:summary])
    for line in lines[deal:summary]:
        _read_line(hand, line)
    if lines[summary:]:
        _read_summary(hand, lines[summary:])
    if not any(seat.received for seat in hand.seats.values()):
        raise cut_off()
    if level != lines[1]:  # The oldest tournaments write chips as dollars.
        hand.more.pop("currency", None)
    return hand.fields()


def _heading(line: str, site: str) -> SiteHand:
    game = _GAME.search(line)
    if not game or not game[2].startswith("Texas"):
        raise other_variant(game[0] if game else line.partition(" - ")[0])
    betting = table[1] if (table := _TABLE.search(line)) else game[1]
    betting = betting if betting in ("NL", "PL") else "FL"
    return SiteHand(site, betting, _blinds(line, betting == "FL")[1])


def _blinds(line: str, limit: bool) -> tuple[Money, Money]:
    """The small and big blind in a heading or level, or zeros. A limit game's stakes are its two bets."""
    is_tournament = re.search("Trny|^Blinds|^Stakes", line)
    if not (stakes := _STAKES.search(_THOUSANDS.sub("", line) if is_tournament else line)):
        return 0, 0
    low, high = money(stakes[1]), money(stakes[2])
    return (low // 2, low) if limit and "Blinds" not in stakes[0] else (low, high)


def _post_unwritten(hand: SiteHand, blinds: tuple[Money, Money], play: list[str]) -> None:
    """Older tournaments give only the level. The blinds are the first players left of the button."""
    told = (_BET.fullmatch(line) or _WINS.fullmatch(line) or _CARDS.fullmatch(line) for line in play)
    lines = [found for found in told if found and found[1] in hand.seats]
    first = next((found[1] for found in lines if found.re is _BET), None)
    for found in lines:  # One who has just been moved to the table has a seat, but no cards.
        hand.seats[found[1]].dealt_in = True
    left, second, *others = hand.order()
    posts = {"live small": left, "big": second} if others else {"live small": second, "big": left}
    if others and second.name == first:  # The small blind has left the table.
        posts = {"big": left}
    for kind, seat in posts.items():
        hand.post(seat, kind, min(blinds[kind == "big"], seat.stack - seat.paid))


def _read_line(hand: SiteHand, line: str) -> None:
    """Chat, and news of who comes and goes, match nothing."""
    seats, found = hand.seats, _BET.fullmatch(line)
    is_post = found and found[2] in _POSTS and ": " not in line
    if found and is_post and not (found[1] in seats and seats[found[1]].stack):
        hand.admit(found[1])
    if found and found[1] in seats:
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
            if seat.stack == INFINITE:
                raise InputError(f"{quote(seat.name)} has a balance, but no starting stack.")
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
    if verb.startswith("is all") and seat.stack == INFINITE:
        seat.stack = seat.paid
