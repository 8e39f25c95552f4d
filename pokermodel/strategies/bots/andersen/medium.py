"""The threshold player of A. C. Andersen (IT3105 project report, 2011)."""

from enum import IntEnum

from pokermodel.base.settings import parameter, spell
from pokermodel.cards.cards import card_mask
from pokermodel.cards.evaluator import Category, category, evaluate
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View


class Aversion(IntEnum):
    """How much a threshold player dislikes risk."""

    MEDIUM = 0
    HIGH = 1
    LOW = 2


# The strengths above which `medium` raises and calls, by aversion.
MEDIUM_THRESHOLDS = ((0.65, 0.35), (0.90, 0.60), (0.40, 0.10))


def least_raise(view: View) -> Action:
    return raise_to(view.min_raise) if view.can_raise else CALL


def threshold_action(view: View, score: float, to_raise: float, to_call: float) -> Action:
    if score > to_raise:
        return least_raise(view)
    return CALL if score > to_call else FOLD


def threshold_verdict(view: View, score: float, to_raise: float, to_call: float) -> str:
    """`threshold_action` in words."""
    verb = "raise" if view.raises else "bet"
    if score > to_raise:
        outcome = f"so it {verb}s" if view.can_raise else f"but it may not {verb}"
        return f"above the {to_raise:.0%} it needs to {verb}, {outcome}"
    if score > to_call:
        return f"above the {to_call:.0%} it needs to stay in, but not the {to_raise:.0%} it needs to {verb}"
    return f"not above the {to_call:.0%} it needs to stay in"


@compilable
class Medium(Strategy):
    """Raises, calls or folds by two thresholds on its hand's strength."""

    aversion: Aversion = parameter(Aversion.MEDIUM, "Its aversion to risk, which sets the thresholds.")
    check_when_free: bool = free_check_parameter()

    def act(self, view: View) -> Action:
        to_raise, to_call = MEDIUM_THRESHOLDS[int(self.aversion)]
        self.perceived_equity = view.strength
        action = threshold_action(view, self.perceived_equity, to_raise, to_call)
        return or_check(view, action, self.check_when_free)

    def explain(self, view: View, action: Action) -> Explanation:
        strength, (to_raise, to_call) = view.strength, MEDIUM_THRESHOLDS[self.aversion]
        verdict = threshold_verdict(view, strength, to_raise, to_call)
        remark = free_check_remark(view, action, rule_folds=strength <= to_call)
        return Explanation(
            f"Its strength is {strength:.0%}: {verdict}.{remark}",
            {"strength": strength, "to raise": to_raise, "to call": to_call},
        )


def visible_cards(view: View) -> int:
    """Its own cards and the board, as a set."""
    mask = card_mask(view.cards[0]) + card_mask(view.cards[1])
    for card in view.board:
        mask += card_mask(card)
    return mask


@compilable
class Basic(Strategy):
    """Acts at random before the flop, and by the kind of hand that it holds after it."""

    check_when_free: bool = free_check_parameter()
    wanted: int = scratch(0)

    def act(self, view: View) -> Action:
        self.wanted = self.by_rule(view)
        return or_check(view, self.wanted, self.check_when_free)

    def by_rule(self, view: View) -> Action:
        if view.street == Street.PREFLOP:
            return threshold_action(view, view.random(), 2 / 3, 1 / 3)
        held = category(evaluate(visible_cards(view)))
        if held >= Category.THREE_OF_A_KIND:
            return least_raise(view)
        return CALL if held >= Category.PAIR else FOLD

    def explain(self, view: View, action: Action) -> Explanation:
        remark = free_check_remark(view, action, rule_folds=self.wanted == FOLD)
        if view.street == Street.PREFLOP:
            return Explanation(
                f"Before the flop it folds, calls or raises at random.{remark}", {"chance": 1 / 3}
            )
        held = category(evaluate(visible_cards(view)))
        return Explanation(
            f"Its hand is {spell(held).replace('-', ' ')}. It bets or raises with three of a kind or better, "
            f"stays in with one or two pair, and folds the rest.{remark}",
            {"category": int(held), "to raise": int(Category.THREE_OF_A_KIND), "to call": int(Category.PAIR)},
        )
