from fractions import Fraction

from pokermodel.game.actions import CALL
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES
from pokermodel.solving.behaviour import Known
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.deals import deals_of


def choices(node):
    own = node.choice.tolist() if hasattr(node, "choice") else None
    return own, {step: choices(child) for step, (_, child) in node.children.items()}


def test_rounding_never_chooses_between_equally_good_moves():
    def reply_to_a_caller(number):
        root = Position.start(GAMES["leduc"].rules(), 100)
        deals = deals_of(root.hand.rules, number)
        return list(map(choices, best_reply(Known(root, deals, lambda _: {CALL: deals.ones()})).roots))

    assert reply_to_a_caller(float) == reply_to_a_caller(Fraction)
