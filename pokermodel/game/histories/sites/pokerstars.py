"""The text of PokerStars, which GGPoker follows."""

import re
from typing import Any

from pokermodel.base.errors import quote
from pokermodel.game.histories.notation import SkippedError, cut_off, other_variant
from pokermodel.game.histories.sites.hand import AMOUNT, SiteHand, SiteSeat, money

# A tournament's name may name any game, so the last one in the heading counts.
_GAME = re.compile(
    r".*(?:: |\b(?=Hold'?em|Omaha))((?:[\w+'/-]+ ){1,5}?(?:No |Pot )?Limit)\b",
    re.IGNORECASE,
)
_HOLDEM = re.compile(r"hold'?em (no |pot )?limit", re.IGNORECASE)
_LIMIT_FIRST = re.compile(r"(?:Fixed )?((?:No |Pot )?Limit) (?:Texas )?Hold'?em(?= \(| - )", re.IGNORECASE)
_NOT_FULL_DECK = re.compile(r"(6\+|Short ?Deck) Hold'?em", re.IGNORECASE)
_STAKES = re.compile(rf"\(({AMOUNT})/({AMOUNT})(?: - ({AMOUNT}) Cap)?")
_BUTTON = re.compile(r"Seat #(\d{1,3}) is the button")
_SEAT = re.compile(r"Seat (\d{1,3}): (.+) \(([^()]+) in chips.*")
_BOARD = re.compile(r"\*\*\* (?:\w+ )?(?:FLOP|TURN|RIVER) \*\*\*.*\[([^\[\]]*)\]", re.IGNORECASE)
_POSTS = {
    "posts the ante": "ante",
    "posts small blind": "small",
    "posts missed blind": "small",
    "posts big blind": "big",
    "posts small & big blinds": "both",
    "posts straddle": "straddle",
    "straddle": "straddle",
}
_ACTION = re.compile(
    rf"(.+): (folds|checks|calls|bets|raises|shows|mucks hand|Receives Cashout|Pays Cashout Risk|"
    rf"{'|'.join(_POSTS)})(?: {AMOUNT} to)?(?: \(?({AMOUNT})\)?| \[([^\]]*)\])?(?: (?:and |\().*)?"
)
_PAYMENT = re.compile(rf"(.+): (.+) \(({AMOUNT})\)")
_INSURANCE = re.compile(r"(pay|get) [\w ]+ of all-in insurance")
_CASH_DROP = re.compile(rf"Cash Drop to Pot ?: total ({AMOUNT})", re.IGNORECASE)
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]+)\]")
_RETURNED = re.compile(rf"Uncalled bet \((?P<amount>{AMOUNT})\) returned to (?P<name>.+)")
_COLLECTED = re.compile(
    rf"(?P<name>.+) (?:collected|cashed out the hand for) (?P<amount>{AMOUNT})(?: [^\"]*)?"
)
_PAYS = re.compile(" (?:collected|cashed out|Receives Cashout) ")
_TOTAL = re.compile(rf"Total pot ({AMOUNT})")
_FEE = re.compile(rf"\| \w+ ({AMOUNT})")  # The rake, and a jackpot or tax.
_MUCKED = re.compile(r"Seat (\d{1,3}): .* mucked \[([^\[\]]+)\]")


def read(lines: list[str], site: str) -> dict[str, Any]:
    hand = _heading(lines[0], site)
    if "Hand cancelled" in lines:
        raise SkippedError("the site cancelled this hand.", "cancelled")
    summary = next((at for at, line in enumerate(lines) if line.upper() == "*** SUMMARY ***"), None)
    if summary is None or not any(map(_PAYS.search, lines[:summary])):
        raise cut_off()
    for line in lines[1:summary]:
        _read_line(hand, line)
    for line in lines[summary:]:
        if (found := _TOTAL.match(line)) and "_total_pot" not in hand.more:
            hand.more["_total_pot"] = money(found[1])
            if fees := _FEE.findall(line):
                hand.more["_total_rake"] = sum(map(money, fees))
            if not any(map(_RETURNED.fullmatch, lines)):
                hand.return_uncalled(money(found[1]) - hand.more.get("_added_to_pot", 0))
        elif found := _MUCKED.fullmatch(line):
            for seat in (seat for seat in hand.seats.values() if seat.number == int(found[1])):
                hand.see(seat, found[2])
    return hand.fields()


def _heading(line: str, site: str) -> SiteHand:
    line = _LIMIT_FIRST.sub(r"Hold'em \1", line)
    found = _GAME.match(line)
    game = found[1] if found else line.partition(": ")[2].partition(" - ")[0].partition(" (")[0]
    if short := _NOT_FULL_DECK.search(line):
        raise other_variant(short[0])
    if not (found and (holdem := _HOLDEM.fullmatch(game))):
        raise other_variant(game)
    hand = SiteHand(site, f"{(holdem[1] or 'F')[0].upper()}L")
    if stakes := _STAKES.search(line, found.end()):
        hand.big_blind, hand.cap = money(stakes[1 if hand.limit else 2]), money(stakes[3] or "0")
    return hand


def _read_line(hand: SiteHand, line: str) -> None:
    """Chat, and news of who comes and goes, match nothing."""
    seats = hand.seats
    if ' said, "' in line and line.endswith('"'):
        return
    if found := _SEAT.fullmatch(line):
        hand.sit(*found.groups())
    elif found := _ACTION.fullmatch(line):
        _act(hand, hand.seat(found[1]), found[2], found[3] or "0", found[4] or "")
    elif found := _BOARD.fullmatch(line):
        hand.deal_board(found[1])
    elif (found := _DEALT.fullmatch(line)) and found[1] in seats:
        hand.see(seats[found[1]], found[2])
    elif (found := _RETURNED.fullmatch(line) or _COLLECTED.fullmatch(line)) and found["name"] in seats:
        seats[found["name"]].received += money(found["amount"])
        seats[found["name"]].cashed_out |= line.startswith(" cashed out ", found.end("name"))
    elif (found := _PAYMENT.fullmatch(line)) and found[1] in seats:
        if not (insurance := _INSURANCE.fullmatch(found[2])):
            raise SkippedError(f"{quote(line)} is a payment that we do not know.", "with an unknown payment")
        seats[found[1]].aside += money(found[3]) * (-1 if insurance[1] == "pay" else 1)
    elif found := _CASH_DROP.fullmatch(line):
        hand.more["_added_to_pot"] = money(found[1])
    elif not seats and (found := _BUTTON.search(line)):
        hand.button = int(found[1])


def _act(hand: SiteHand, seat: SiteSeat, verb: str, amount: str, cards: str) -> None:
    if cards:
        hand.see(seat, cards, shown=verb == "shows")
    if verb in _POSTS:
        hand.post(seat, _POSTS[verb], money(amount))
    elif verb == "folds":
        hand.fold(seat)
    elif verb in ("checks", "calls", "bets", "raises"):
        hand.put_in(seat, money(amount) - (seat.bet if verb == "raises" else 0))
    elif verb == "mucks hand":
        seat.mucked = True
    elif "Cashout" in verb:
        seat.received += money(amount) * (-1 if verb.startswith("Pays") else 1)
        seat.cashed_out = True
