"""Players that always do the same thing, to measure others against."""

from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.strategies.strategy import Explanation, Strategy, compilable
from pokermodel.strategies.view import View


class _Baseline(Strategy):
    games = "any"

    def explain(self, view: View, action: Action) -> Explanation:
        text = f"It will {self.name.replace('-', ' ')} if it may, whatever its equity."
        if action == FOLD and view.call == 0:
            text += " A check is free, but it is a baseline that gives up every hand."
        return Explanation(text, super().explain(view, action).numbers)


@compilable
class AlwaysCall(_Baseline):
    """Checks or calls, whatever it holds."""

    def act(self, view: View) -> Action:
        return CALL


@compilable
class AlwaysRaise(_Baseline):
    """Raises by the least allowed, and calls where it cannot."""

    def act(self, view: View) -> Action:
        return raise_to(view.min_raise)


@compilable
class AlwaysFold(_Baseline):
    """Folds at its first turn, even when a check is free."""

    def act(self, view: View) -> Action:
        return FOLD
