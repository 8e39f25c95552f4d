"""The stored equilibrium of heads-up preflop as a policy, for all the classes at once."""

from collections import defaultdict
from typing import Any

import numpy as np

from pokermodel._compile import compiled as compile_
from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.game.actions import Action
from pokermodel.game.hand import Hand
from pokermodel.game.position import Position
from pokermodel.solving.deals import Vector, class_deals
from pokermodel.solving.policy import TablePolicy
from pokermodel.solving.preflop_grid import MOVE_COUNT, MOVES, action_of, solutions_for, weigh_moves


def _every_class(table: Any, blinds: float, hand: Hand, chances: Any) -> None:
    for hand_class in range(CLASS_COUNT):
        total = weigh_moves(table, blinds, hand, hand_class, chances[hand_class])
        for move in range(MOVE_COUNT):
            chances[hand_class, move] /= total if total else 1.0


_compiled_classes = compile_(_every_class)


def preflop_policy(root: Position, *, compiled: bool = True) -> TablePolicy:
    table, blinds = solutions_for(root.hand.rules)

    def chances(position: Position) -> dict[Action, Vector]:
        by_move, by_action = np.empty((CLASS_COUNT, MOVE_COUNT)), defaultdict[Action, Any](float)
        (_compiled_classes if compiled else _every_class)(table, blinds, position.hand, by_move)
        for move in MOVES:
            by_action[position.nearest(action_of(move, position.hand, position.spot.bet))] += by_move[:, move]
        return by_action

    return TablePolicy(root, class_deals(), chances)
