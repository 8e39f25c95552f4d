"""For the bots whose sources have them fold a hand that they could check."""

from typing import Any

from pokermodel.base.settings import parameter
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.strategies.view import View


def free_check_parameter() -> Any:
    return parameter(False, "Check where its source has it fold with nothing to call.")


def or_check(view: View, action: Action, check_when_free: bool) -> Action:
    return CALL if check_when_free and action == FOLD and view.call == 0 else action


def free_check_remark(view: View, action: Action, *, rule_folds: bool) -> str:
    """A sentence to end an explanation with, if the bot's rule says fold and a check is free."""
    if view.call > 0 or not rule_folds:
        return ""
    if action == FOLD:
        return " A check is free, but its source has it fold anyway. Set check_when_free to change that."
    return " A check is free, so it checks instead of folding."
