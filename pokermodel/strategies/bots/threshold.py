"""Tight and loose players, set by how many hands they play."""

import numpy as np

from pokermodel.base.settings import parameter
from pokermodel.cards.cards import CLASS_SIZES
from pokermodel.cards.preflop import RANKED_CLASSES, rank_name
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.rules import Street
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View

# The share of all holdings that have a given rank or a better one.
_SHARE_UP_TO = np.cumsum([0, *CLASS_SIZES[RANKED_CLASSES]]) / CLASS_SIZES.sum()


@compilable
class Threshold(Strategy):
    """Goes all-in with its best hands, and calls a raise with its best hands: a set share of each.

    Hands are ranked by heads-up equity. The class on a boundary is split at random, so the shares are exact.
    With any other hand it checks or folds. In limit it raises by what it may; after the flop it only calls.
    """

    push: float = parameter(0.6, "The share of hands with which it goes all-in first.", minimum=0, maximum=1)
    call: float = parameter(0.4, "The share of hands with which it calls a raise.", minimum=0, maximum=1)
    place: float = scratch(0.0)  # The share of hands that are better than this one.

    def deal(self, view: View) -> None:
        better, as_good = float(_SHARE_UP_TO[view.rank - 1]), float(_SHARE_UP_TO[view.rank])
        self.place = better + (as_good - better) * view.random()

    def act(self, view: View) -> Action:
        if view.street != Street.PREFLOP:
            return CALL
        if view.raises > 1:
            return CALL if self.place < self.call else FOLD
        if self.place < self.push:
            return raise_to(view.max_raise)
        return FOLD if view.call else CALL

    def explain(self, view: View, action: Action) -> Explanation:
        numbers = {"share of better hands": self.place, "push": self.push, "call": self.call}
        if view.street != Street.PREFLOP:
            return Explanation("After the flop it checks or calls with any hand.", numbers)
        verb, share = ("calls", self.call) if view.raises > 1 else ("pushes", self.push)
        side = "among" if self.place < share else "outside"
        return Explanation(
            f"{rank_name(view.rank)} is {side} the best {share:.0%}, with which it {verb}.", numbers
        )
