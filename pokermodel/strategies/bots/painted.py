"""A strategy that is only data: a painted chart of starting hands, a raise size and a bluffing rate."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from pokermodel._compile import Span
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.settings import parameter
from pokermodel.cards.cards import CLASS_COUNT, CLASS_SIZES, HOLDING_CLASSES
from pokermodel.cards.preflop import RANKED_CLASSES, rank_name
from pokermodel.cards.ranges import range_text, read_term
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.rules import Rules, Street
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

_NO_HANDS = "none"
# After the flop: how far its equity must be from an even share towards certainty, to bet and to raise a bet.
_LEAD_TO_BET, _LEAD_TO_RAISE = 0.3, 0.7


class Paint(IntEnum):
    """What it does with a starting hand."""

    FOLD = 0
    STEAL = 1
    CALL = 2
    RAISE = 3


@compilable
class Painted(Strategy):
    """Plays a chart of starting hands, with one raise size and a bluffing rate, as students do in a room.

    Ranges are written with spaces, as in `raises=TT+ AQs+`, and a hand belongs to the first that has it.
    After the flop it bets and calls by its equity, and bluffs at the same rate when nobody has bet.
    """

    raises: str = parameter("15%", "Hands that raise, re-raise once, and then call.")
    calls: str = parameter("35%", "Hands that call any raise. In push-fold they also go all-in.")
    steals: str = parameter(_NO_HANDS, "Hands that raise if nobody has, and fold to a raise.")
    size: float = parameter(1.0, "How much it bets or raises by, in pots.", minimum=0, maximum=1000)
    bluff: float = parameter(0.1, "The chance that it steals with any other hand.", minimum=0, maximum=1)
    by_rank: Span[int]
    paint: int = scratch(0)

    def _check(self) -> None:
        self._chart()

    def _chart(self) -> np.ndarray:
        ranges = [_classes_in(str(text)) for text in (self.raises, self.calls, self.steals)]
        return np.select(ranges, [Paint.RAISE, Paint.CALL, Paint.STEAL], Paint.FOLD).astype(np.int64)

    def prepare(self, rules: Rules) -> None:
        self.by_rank = self._chart()[RANKED_CLASSES]

    def deal(self, view: View) -> None:
        self.paint = int(self.by_rank[view.rank - 1])
        if self.paint == Paint.FOLD and view.random() < self.bluff:
            self.is_bluffing = True

    def act(self, view: View) -> Action:
        if view.street != Street.PREFLOP:
            return self.after_flop(view)
        opens = self.paint == Paint.STEAL or self.is_bluffing
        if (opens and view.raises == 1) or (self.paint == Paint.RAISE and view.raises <= 2):
            return self.sized_raise(view)
        return CALL if self.paint >= Paint.CALL or view.call == 0 else FOLD

    def after_flop(self, view: View) -> Action:
        self.perceived_equity = equity = view.equity
        even = 1 / (view.opponents + 1)
        lead = (equity - even) / (1 - even)
        if view.call == 0:
            self.is_bluffing = lead < _LEAD_TO_BET and view.random() < self.bluff
            return self.sized_raise(view) if lead >= _LEAD_TO_BET or self.is_bluffing else CALL
        if lead >= _LEAD_TO_RAISE and view.raises == 1:
            return self.sized_raise(view)
        # Whoever bets has better cards than random ones, so it discounts its equity.
        return CALL if equity * view.equity_against(1) >= view.pot_odds else FOLD

    def sized_raise(self, view: View) -> Action:
        return raise_to(view.bet + view.call + self.size * (view.pot + view.call))

    def explain(self, view: View, action: Action) -> Explanation:
        numbers = {"equity": view.equity, "pot odds": view.pot_odds}
        if view.street == Street.PREFLOP:
            bluff = ", but this time it is a bluff" if self.is_bluffing else ""
            text = f"{rank_name(view.rank)} is painted to {Paint(self.paint).name.lower()}{bluff}."
        elif view.call:
            text = f"Its equity is {view.equity:.0%}, against a bet at pot odds of {view.pot_odds:.0%}."
        else:
            text = f"Its equity is {view.equity:.0%}{', and it bluffs' if self.is_bluffing else ''}."
        return Explanation(text, numbers)


def ranges_of(chart: Sequence[int]) -> dict[str, str]:
    """The parameters that give this `Paint` to each class, in the order of the 13×13 grid.

    >>> ranges_of([Paint.RAISE, Paint.CALL, Paint.CALL] + [Paint.FOLD] * 166)
    {'raises': 'AA', 'calls': 'AQs+', 'steals': 'none'}
    """
    by_holding = np.array(chart)[HOLDING_CLASSES]
    paints = {"raises": Paint.RAISE, "calls": Paint.CALL, "steals": Paint.STEAL}
    return {
        name: range_text(1.0 * (by_holding == paint)).replace(",", " ") or _NO_HANDS
        for name, paint in paints.items()
    }


@lru_cache(maxsize=1024)
def _classes_in(text: str) -> np.ndarray:
    limits.PAINTED_LENGTH.check(len(text))
    chosen = np.zeros(CLASS_COUNT, bool)
    if "," in text or not text.strip():
        raise InputError(f"Cannot read the range {quote(text)}. Write it with spaces, as TT+ AQs+, or none.")
    for term in text.split() if text.strip().lower() != _NO_HANDS else ():
        chosen |= _whole_classes(term)
    return chosen


@lru_cache(maxsize=1024)
def _whole_classes(term: str) -> np.ndarray:
    _, holdings, weight = read_term(term)
    counts = np.bincount(HOLDING_CLASSES, holdings)
    if weight != 1 or (counts % CLASS_SIZES).any():
        raise InputError(f"{quote(term)} is only part of a class. Paint whole ones, such as AKs or TT+.")
    return counts > 0
