"""Exact results for the Kuhn games: payoffs and best replies."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from pokermodel.game.actions import Action
from pokermodel.game.deck import rank_names
from pokermodel.game.position import Position
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.betting_tree import DEEP_STACK, End, History, Turn, kuhn_betting, kuhn_rules, turns
from pokermodel.solving.deals import Vector, deals_of
from pokermodel.solving.payoffs import gains_by_hand
from pokermodel.solving.policy import TablePolicy

Situation: TypeAlias = tuple[int, History]  # A player's card, from 0 up, and the moves so far.


class KuhnPolicy(NamedTuple):
    """How to play a Kuhn game in both seats: the chance of each legal move in each situation."""

    game: str
    deck: int
    chances: Mapping[Situation, Mapping[str, Fraction]]
    exact: bool = True  # False if the chances were found by trial.
    learns: bool = False
    warm_up: int = 0  # The hands that its strategy had played.


def gain(end: End, first_card: int, second_card: int) -> Fraction:
    return end.win if first_card > second_card else end.lose


def _as_policy(table: KuhnPolicy) -> TablePolicy:
    rules = kuhn_rules(table.game, table.deck)

    def history(position: Position) -> History:
        return (
            (*history(position.parent), position.parent.move_name(position.step)) if position.parent else ()
        )

    def chances(position: Position) -> dict[Action, Vector]:
        rows = [table.chances[card, history(position)] for card in range(table.deck)]
        return {a: np.array([row[position.move_name(a)] for row in rows], object) for a in position.actions()}

    return TablePolicy(Position.start(rules, DEEP_STACK), deals_of(rules, Fraction), chances)


def first_seat_payoff(first: KuhnPolicy, second: KuhnPolicy) -> Fraction:
    """What the player who acts first expects to gain in a hand."""
    return Fraction(gains_by_hand(_as_policy(first), _as_policy(second), 0).sum())


def payoff(policy: KuhnPolicy, rival: KuhnPolicy) -> Fraction:
    """What a policy expects to gain in a hand, sitting in each seat half the time."""
    return (first_seat_payoff(policy, rival) - first_seat_payoff(rival, policy)) / 2


def exploitability(policy: KuhnPolicy) -> Fraction:
    """What a best reply gains a hand, sitting in each seat half the time. It is 0 for an equilibrium."""
    return Fraction(best_reply(_as_policy(policy)).exploitability)


def plain_chances(turn: Turn, card: int, deck: int) -> dict[str, Fraction]:
    """The default where any move would do: stay in with the upper half of the deck, and otherwise fold."""
    chosen = turn.nearest("call") if 2 * card >= deck - 1 else "fold"
    return {move: Fraction(move == chosen) for move in turn.moves}


def policy_rows(policy: KuhnPolicy) -> list[tuple[int, str, str, Mapping[str, Fraction]]]:
    """The seat (1 or 2), the moves so far, the card and the chances, for each situation that can arise."""
    return [
        (turn.seat + 1, ", ".join(turn.history), name, policy.chances[card, turn.history])
        for turn in sorted(turns(kuhn_betting(policy.game)), key=lambda turn: turn.seat)
        for card, name in reversed(list(enumerate(rank_names(policy.deck))))
        if not turn.history[1:] or policy.chances[card, turn.history[:-2]][turn.history[-2]]
    ]
