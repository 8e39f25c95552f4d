"""Playing a Kuhn game from a table of chances, which `prepare` fills and compiled code reads."""

from typing import Any

import numpy as np

from pokermodel._compile import Span
from pokermodel.game.actions import CALL, FOLD, Action, raise_to
from pokermodel.game.deck import rank_names
from pokermodel.solving.kuhn import KuhnPolicy
from pokermodel.strategies.strategy import Explanation
from pokermodel.strategies.view import View

_COUNTS = 3  # A turn follows 0, 1 or 2 moves, of which 0, 1 or 2 were raises. That tells the turns apart.


def turn_number(card: int, moves: int, raises: int) -> int:
    return (card * _COUNTS + moves) * _COUNTS + raises


def _slot(card: int, moves: int, raises: int) -> int:
    """Where a turn's chance of raising is. The chance of not folding comes next."""
    return 2 * turn_number(card, moves, raises)


def chance_table(policy: KuhnPolicy) -> Any:
    table = np.zeros(_slot(policy.deck, 0, 0))
    for (card, history), chances in policy.chances.items():
        slot = _slot(card, len(history), history.count("raise"))
        table[slot : slot + 2] = float(chances.get("raise", 0)), float(1 - chances["fold"])
    return table


def kuhn_chances(table: Span[float], view: View) -> tuple[float, float]:
    """The chances of raising and of not folding."""
    slot = _slot(view.cards[0], len(view.moves), view.raises)
    return table[slot], table[slot + 1]


def kuhn_action(chances: tuple[float, float], view: View) -> Action:
    draw = view.random()
    if draw < chances[0]:
        return raise_to(view.min_raise)
    return CALL if draw < chances[1] else FOLD


def kuhn_explanation(drawn_by: tuple[float, float], view: View, source: str) -> Explanation:
    """`source` says where the chances come from, as in "the equilibrium"."""
    raises, stays = map(float, drawn_by)
    chances = {"raise": raises, "call" if view.call else "check": stays - raises, "fold": 1 - stays}
    mix = " and ".join(f"{move} {chance:.0%}" for move, chance in chances.items() if chance > 0)
    card = rank_names(view.rules.deck)[view.cards[0]]
    numbers = {f"chance to {move}": chance for move, chance in chances.items()}
    return Explanation(f"Holding {card} here, {source} says to {mix} of the time.", numbers)
