"""The five strategies of Foote, Gooyabadi and Addleman (Games 14(6):73, 2023), and their rule."""

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parameter
from pokermodel.base.text import percent_style
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.preflop import equity_of_rank, rank_name
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View


def pot_odds_action(view: View, equity: float) -> Action:
    """Fold without the odds to call. Otherwise put in the most whose odds stay favourable once matched."""
    if equity != equity:  # NaN. `math.isnan` would stop a probe from following a drawn equity.
        raise ValueError("the equity given to pot_odds_action is not a number")
    if equity < view.pot_odds:
        return FOLD
    chips = view.stack
    if equity < 0.5:
        chips = int(min(float(chips), equity * (view.pot - view.call) / (1 - 2 * equity)))
    if view.can_raise and view.bet + chips >= view.min_raise:
        return raise_to(view.bet + chips)
    return CALL if view.can_call else FOLD


class _PotOddsPlayer(Strategy):
    def explain(self, view: View, action: Action) -> Explanation:
        equity, odds = self.perceived_equity, view.pot_odds
        verb, style = "raise" if view.raises else "bet", percent_style(equity, odds)
        if equity < odds:
            verdict = f"less than the pot odds of {odds:{style}}"
            verdict += ", so it folds" if action == FOLD else ", but its real hand has the odds to call"
        elif action == FOLD:
            verdict = "too little to go all-in, and it may not just call"
        elif action == CALL:
            verdict = f"enough for the pot odds of {odds:{style}}, but "
            verdict += f"not for a {verb}" if view.can_raise else f"it may not {verb}"
        elif equity >= 0.5:
            verdict = f"at least even, so it {verb}s as much as it may"
        else:
            verdict = f"more than the pot odds of {odds:{style}}, so it {verb}s as far as the odds allow"
        numbers = {"perceived equity": equity, "true equity": view.equity, "pot odds": odds}
        return Explanation(f"{self.source_of_equity()} {equity:{style}}: {verdict}.", numbers)

    def source_of_equity(self) -> str:
        if self.is_bluffing:
            return f"It plays as if it held {rank_name(self.represented_rank)}, worth"
        return "Its cards' equity is"


@compilable
class Rational(_PotOddsPlayer):
    """Plays the pot odds with its cards' true equity."""

    def act(self, view: View) -> Action:
        self.perceived_equity = view.equity
        return pot_odds_action(view, self.perceived_equity)


@compilable
class Bluffer(_PotOddsPlayer):
    """Plays the pot odds as if it held a strong hand."""

    probability: float = parameter(1.0, "The chance that it bluffs a hand.", minimum=0, maximum=1)
    aggression: int = parameter(
        1, "The rank of the hand it represents: 1 is AA.", minimum=1, maximum=CLASS_COUNT
    )

    def deal(self, view: View) -> None:
        if view.random() < self.probability:
            self.is_bluffing, self.represented_rank = True, self.aggression

    def act(self, view: View) -> Action:
        self.perceived_equity = (
            equity_of_rank(self.aggression, view.opponents + 1) if self.is_bluffing else view.equity
        )
        action = pot_odds_action(view, self.perceived_equity)
        if action == FOLD and self.is_bluffing and pot_odds_action(view, view.equity) != FOLD:
            return CALL
        return action


class _RandomEquityPlayer(_PotOddsPlayer):
    low: float = parameter(0.0, "The least equity that it draws.", minimum=0, maximum=1)
    high: float = parameter(1.0, "The most equity that it draws.", minimum=0, maximum=1)

    def draw_equity(self, view: View) -> None:
        self.perceived_equity = self.low + (self.high - self.low) * view.random()

    def source_of_equity(self) -> str:
        return "It ignores its cards, and drew an equity of"

    def _check(self) -> None:
        if self.low > self.high:
            raise InputError(f"low ({self.low:g}) is above high ({self.high:g}).")


@compilable
class OneChoiceRandom(_RandomEquityPlayer):
    """Plays the pot odds with an equity drawn at random once a hand."""

    def deal(self, view: View) -> None:
        self.draw_equity(view)

    def act(self, view: View) -> Action:
        return pot_odds_action(view, self.perceived_equity)


@compilable
class ForgetfulRandom(_RandomEquityPlayer):
    """Plays the pot odds with an equity drawn at random for every decision."""

    def act(self, view: View) -> Action:
        self.draw_equity(view)
        return pot_odds_action(view, self.perceived_equity)


@compilable
class WheelSpinRandom(Strategy):
    """Folds, calls or raises with equal chances, and raises by a random amount."""

    games = "any"
    check_when_free: bool = free_check_parameter()
    spin: int = scratch(0)

    def act(self, view: View) -> Action:
        self.spin = int(view.random() * wheel_size(view))
        if self.spin == 0:
            return or_check(view, FOLD, self.check_when_free)
        if self.spin == 1 and view.can_call:
            return CALL
        return raise_to(view.min_raise + int(view.random() * (view.max_raise - view.min_raise + 1)))

    def explain(self, view: View, action: Action) -> Explanation:
        size, remark = wheel_size(view), free_check_remark(view, action, rule_folds=self.spin == 0)
        return Explanation(
            f"It ignores its cards, and spun a wheel of {size} actions.{remark}", {"chance": 1 / size}
        )


def wheel_size(view: View) -> int:
    return 1 + int(view.can_call) + int(view.can_raise)
