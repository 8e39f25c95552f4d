"""Gathering what a site says of one hand, and giving it as PHH's fields."""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.cards.cards import cards_text, parse_cards
from pokermodel.game.histories.notation import INFINITE, UNCALLABLE

Money = int | Decimal
AMOUNT = r"[$€£₹¥]?\d[\d,.]*"
_NUMBER = re.compile(r"(\d{1,18}|\d{1,3}(,\d{2,3}){0,5},\d{3})(\.\d{1,8})?", re.ASCII)
_BESIDE = 0.01  # Puts a seat just left of another.
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY"}


def money(text: str) -> Money:
    """An amount as the sites write it.

    >>> money("$1,250.50"), money("300")
    (Decimal('1250.50'), 300)
    """
    if not _NUMBER.fullmatch(digits := text.lstrip("".join(_CURRENCIES)).rstrip(".,")):
        raise InputError(f"{quote(text)} is not an amount like 1,250.50.")
    return (Decimal if "." in digits else int)(digits.replace(",", ""))


@dataclass
class SiteSeat:
    name: str
    number: float  # Not whole where the site gives none, and the order of play shows the place.
    stack: Money
    ante: Money = 0
    dead: Money = 0  # A missed small blind, which goes straight into the pot.
    blind: Money = 0
    bet: Money = 0  # On this street.
    paid: Money = 0
    received: Money = 0
    aside: Money = 0  # What it gained outside the pot, by insurance or a side bet.
    dealt_in: bool = False
    folded: bool = False
    mucked: bool = False
    cashed_out: bool = False
    cards: tuple[int, ...] = ()
    shown: tuple[int, ...] = ()


@dataclass
class SiteHand:
    """A site's reader calls these methods line by line. Results come from the site's amounts alone."""

    site: str
    betting: str  # NL, PL or FL. PHH has no pot-limit hold'em, but no-limit allows all its bets.
    big_blind: Money = 0  # As the heading gives it, if it does.
    cap: Money = 0  # The most that a player can put in, at a table that has such a limit.
    button: int = 0
    seats: dict[str, SiteSeat] = field(default_factory=dict)
    more: dict[str, Any] = field(default_factory=dict)
    _blinds: dict[str, SiteSeat] = field(default_factory=dict)
    _newcomers: list[SiteSeat] = field(default_factory=list)
    _actions: list[tuple[SiteSeat | None, str]] = field(default_factory=list)
    _callers: dict[int, list[SiteSeat]] = field(default_factory=dict)  # Who could call each raise.
    _highest: Money = 0

    @property
    def limit(self) -> bool:
        return self.betting == "FL"

    def sit(self, number: str, name: str, stack: str) -> None:
        if name in self.seats:
            raise InputError(f"two seats have the name {quote(name)}.")
        self.seats[name] = SiteSeat(name, int(number), money(stack))
        limits.HISTORY_SEATS.check(len(self.seats))
        if stack[0] in _CURRENCIES:
            self.more["currency"] = _CURRENCIES[stack[0]]

    def seat(self, name: str) -> SiteSeat:
        if name not in self.seats:
            raise InputError(f"{quote(name)} plays, but has no seat.")
        return self.seats[name]

    def admit(self, name: str) -> None:
        """Seat a player who came too late for the list of seats, or is listed with no chips."""
        self.seats.setdefault(name, SiteSeat(name, math.nan, 0)).stack = INFINITE
        limits.HISTORY_SEATS.check(len(self.seats) - 1)  # It may have the seat of one who left.

    def post(self, seat: SiteSeat, kind: str, amount: Money) -> None:
        """`kind` is ante, small, live small, dead, big, straddle, or both: a big blind and any dead small.

        A small blind out of turn is dead, unless the site counts it as live.
        """
        seat.dealt_in, seat.paid = True, seat.paid + amount
        if kind == "ante":
            seat.ante += amount
        elif kind == "dead" or (kind == "small" and self._blinds):
            seat.dead += amount
        elif kind == "straddle":
            seat.paid, seat.blind = seat.paid - seat.blind, amount  # It includes a blind already posted.
        elif kind == "both" or "big" in self._blinds:
            seat.blind = min(amount, self._big_blind() or amount)
            seat.dead += amount - seat.blind
            self._newcomers.append(seat)
        else:
            if math.isnan(seat.number):
                seat.number = next((other.number for other in self._blinds.values()), self.button) + _BESIDE
            seat.blind, self._blinds[kind] = amount, seat
        seat.bet = seat.blind
        self._highest = max(self._big_blind(), *(other.bet for other in self.seats.values()))

    def fold(self, seat: SiteSeat) -> None:
        """A site may fold a player who is all-in and away. In PHH, that player mucks."""
        if seat.paid >= self._reach(seat):
            seat.mucked = True
            return
        seat.dealt_in = seat.folded = True
        self._add(seat, "f")

    def put_in(self, seat: SiteSeat, amount: Money) -> None:
        """A check, call, bet or raise that costs this much."""
        seat.dealt_in, seat.bet, seat.paid = True, seat.bet + amount, seat.paid + amount
        if raises := seat.bet > self._highest:
            self._callers[len(self._actions)], self._highest = self._could_call(seat), seat.bet
        self._add(seat, f"cbr {seat.bet}" if raises else "cc")

    def _add(self, seat: SiteSeat, action: str) -> None:
        if math.isnan(seat.number):
            before = self._actions[-1][0] if self._actions else self._blinds.get("big")
            seat.number = (before.number if before else self.button) + _BESIDE
        self._actions.append((seat, action))

    def deal_board(self, cards: str) -> None:
        self._actions.append((None, f"d db {cards_text(parse_cards(cards))}"))
        self._highest = 0
        for seat in self.seats.values():
            seat.bet = 0

    def see(self, seat: SiteSeat, cards: str, *, shown: bool = False) -> None:
        seen = parse_cards(cards)
        seat.cards = tuple(dict.fromkeys(seat.cards + seen))
        if shown:
            seat.shown = tuple(dict.fromkeys(seat.shown + seen))

    def return_uncalled(self, pot: Money) -> None:
        """Give back an uncalled bet that the text passes over, if the site's pot shows that it went back."""
        *_, second, top = sorted(self.order(), key=lambda seat: seat.paid - seat.dead)
        uncalled = (top.paid - top.dead) - (second.paid - second.dead)
        if sum(seat.paid for seat in self.seats.values()) - uncalled == pot:
            top.received += uncalled

    def _reach(self, seat: SiteSeat) -> Money:
        return min(seat.stack, self.cap or seat.stack)

    def _could_call(self, raiser: SiteSeat) -> list[SiteSeat]:
        rivals = (seat for seat in self.seats.values() if seat is not raiser and not seat.folded)
        return [seat for seat in rivals if self._reach(seat) - seat.paid + seat.bet > self._highest]

    def _big_blind(self) -> Money:
        """What it costs to call, which is more than a short stack could post."""
        if (seat := self._blinds.get("big")) is None:
            return self.big_blind
        return max(seat.blind, self.big_blind) if seat.ante + seat.blind >= seat.stack else seat.blind

    def order(self) -> list[SiteSeat]:
        """Those who were dealt in, from the button's left. Heads-up, the big blind is first."""
        seats = [seat for seat in self.seats.values() if seat.dealt_in]
        if len(seats) < 2:
            raise InputError("fewer than two seated players take part in the hand.")
        if len(seats) == 2 and "big" in self._blinds:
            return sorted(seats, key=lambda seat: seat is not self._blinds["big"])
        return sorted(seats, key=lambda seat: (seat.number <= self.button, seat.number))

    def fields(self) -> dict[str, Any]:
        seats = self.order()
        is_bomb_pot = not (self._blinds or (self._actions and self._actions[0][0]))
        if not is_bomb_pot and (spent := [seat for seat in seats[:2] if seat.ante == seat.stack]):
            self._blinds.setdefault("big", spent[-1])  # The ante left it nothing to post.
        big = self._big_blind()
        nets = [seat.received + seat.aside - seat.paid for seat in seats]
        listed = {
            "seats": [seat.number for seat in seats],
            "finishing_stacks": [seat.stack + net for seat, net in zip(seats, nets, strict=True)],
        }
        is_listed = all(seat.stack != INFINITE and isinstance(seat.number, int) for seat in seats)
        ante = max(seat.ante for seat in seats)
        antes = [(ante if seat.ante == seat.stack else seat.ante) + seat.dead for seat in seats]
        blinds = [
            big if seat is self._blinds.get("big") else -seat.blind if seat in self._newcomers else seat.blind
            for seat in seats
        ]
        way = -1 if len(seats) == 2 else 1
        cashed_out, aside = [seat.cashed_out for seat in seats], [seat.aside for seat in seats]
        rare: dict[str, Any] = {"_pot_limit": self.betting == "PL", "_betting_cap": self.cap}
        rare |= {"_cashed_out": any(cashed_out) and cashed_out, "_side_payments": any(aside) and aside}
        return {
            "variant": "FT" if self.limit else "NT",
            "ante_trimming_status": len(set(antes)) == 1,
            "antes": antes[::way],
            "blinds_or_straddles": blinds[::way],
            **({"small_bet": big, "big_bet": 2 * big} if self.limit else {"min_bet": big}),
            "starting_stacks": [seat.stack for seat in seats],
            "actions": self._phh_actions(seats),
            "players": [seat.name for seat in seats],
            **(listed if is_listed else {"_results": nets}),
            **self.more,
            "_site": self.site,
            **{key: value for key, value in rare.items() if value},
        }

    def _phh_actions(self, seats: list[SiteSeat]) -> list[str]:
        """Sites tell of shows at any time. In PHH they follow the last bet."""
        names = {seat.name: f"p{number}" for number, seat in enumerate(seats, 1)}
        deals = [f"d dh {names[seat.name]} {_pair(seat.cards)}" for seat in seats]
        play = [f"{names[seat.name]} {text}" if seat else text for seat, text in self._actions]
        for at, callers in self._callers.items():  # Only now is it known who was dealt in.
            if not any(seat.dealt_in for seat in callers):
                play[at] = f"{play[at].split()[0]} {UNCALLABLE}"
        end = max((number for number, (seat, _) in enumerate(self._actions, 1) if seat), default=0)
        live = [seat for seat in seats if not seat.folded]
        shows = [f"{names[seat.name]} sm {_pair(seat.shown)}" for seat in live if seat.shown]
        mucks = [f"{names[seat.name]} sm" for seat in live if seat.mucked and not seat.shown]
        return deals + play[:end] + shows + play[end:] + mucks


def _pair(cards: tuple[int, ...]) -> str:
    return cards_text(cards).ljust(4, "?")
