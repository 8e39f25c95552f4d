"""The simplest player of A. C. Andersen (IT3105 project report, 2011)."""

from pokermodel.base.settings import spell
from pokermodel.cards.cards import card_mask
from pokermodel.cards.evaluator import Category, category, evaluate
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.rules import Street
from pokermodel.strategies.bots.andersen.medium import least_raise, threshold_action
from pokermodel.strategies.bots.free_checks import free_check_parameter, free_check_remark, or_check
from pokermodel.strategies.strategy import Explanation, Strategy, compilable, scratch
from pokermodel.strategies.view import View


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
