"""An exact equilibrium of a Kuhn game, by the sequence-form linear program.

The program is that of Koller, Megiddo and von Stengel (1994). It is solved in floating point, read back
as fractions, and then proved: no best response gains against it.
"""

from fractions import Fraction
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokermodel.solving.betting_tree import End, History, Turn, kuhn_betting, kuhn_rules, turns
from pokermodel.solving.kuhn import (
    KuhnPolicy,
    Situation,
    exploitability,
    first_seat_payoff,
    gain,
    plain_chances,
)

Floats = NDArray[np.float64]
_LARGEST_DENOMINATOR = 100_000


class KuhnEquilibrium(NamedTuple):
    value: Fraction  # To the player who acts first.
    policy: KuhnPolicy


class _Sequences(NamedTuple):
    """A seat's variables: for each card and each of its moves, the chance that it plays up to that move."""

    columns: dict[Situation | None, int]  # None is the empty sequence, whose chance is 1.
    flow: Floats  # flow @ chances is (1, 0, 0, ...): the moves of a turn share the chance of getting there.
    even: Floats  # The chances for a player who picks every move evenly.


@cache
def kuhn_equilibrium(game: str = "kuhn", deck: int = 3) -> KuhnEquilibrium:
    """Of the game's equilibria, one that gains the most from a player who picks every move evenly."""
    kuhn_rules(game, deck)
    root = kuhn_betting(game)
    seats = [_sequences(root, deck, seat) for seat in range(2)]
    gains = np.zeros((len(seats[0].columns), len(seats[1].columns)))
    for cards in permutations(range(deck), 2):
        _add_gains(root, cards, [0, 0], seats, gains)
    found = _safest(gains, seats[0], seats[1]), _safest(-gains.T, seats[1], seats[0])
    chances = {}
    for turn in turns(root):
        for card in range(deck):
            reached = {
                move: Fraction(
                    found[turn.seat][seats[turn.seat].columns[card, (*turn.history, move)]]
                ).limit_denominator(_LARGEST_DENOMINATOR)
                for move in turn.moves
            }
            total = sum(reached.values())
            shares = {move: chance / (total or 1) for move, chance in reached.items()}
            chances[card, turn.history] = shares if total else plain_chances(turn, card, deck)
    policy = KuhnPolicy(game, deck, chances)
    if exploitability(policy):
        raise ArithmeticError(f"The linear program for {game} with {deck} cards gave no exact equilibrium.")
    return KuhnEquilibrium(first_seat_payoff(policy, policy), policy)


def _sequences(root: Turn, deck: int, seat: int) -> _Sequences:
    own = [(card, turn) for card in range(deck) for turn in turns(root) if turn.seat == seat]
    ends: list[Situation | None] = [
        (card, (*turn.history, move)) for card, turn in own for move in turn.moves
    ]
    columns = {sequence: column for column, sequence in enumerate([None, *ends])}
    flow, even = np.zeros((1 + len(own), len(columns))), np.ones(len(columns))
    flow[0, 0] = 1
    for row, (card, turn) in enumerate(own, 1):
        before = columns.get((card, turn.history[:-1]), 0)
        after = [columns[card, (*turn.history, move)] for move in turn.moves]
        flow[row, before], flow[row, after] = -1, 1
        even[after] = even[before] / len(after)
    return _Sequences(columns, flow, even)


def _add_gains(
    node: Turn | End, cards: tuple[int, ...], last: list[int], seats: list[_Sequences], gains: Floats
) -> None:
    if isinstance(node, End):
        gains[last[0], last[1]] += gain(node, *cards)
        return
    for move, below in node.moves.items():
        history: History = (*node.history, move)
        further = last.copy()
        further[node.seat] = seats[node.seat].columns[cards[node.seat], history]
        _add_gains(below, cards, further, seats, gains)


def _safest(gains: Floats, own: _Sequences, rival: _Sequences) -> Floats:
    """The chances that secure the most. The second program keeps that, and drops dominated moves."""
    from scipy.optimize import linprog

    size, duals = len(own.columns), len(rival.flow)
    bounds: list[tuple[float | None, float | None]] = [(0, None)] * size + [(None, None)] * duals
    at_most = np.hstack([-gains.T, rival.flow.T])
    equal = np.hstack([own.flow, np.zeros((len(own.flow), duals))])

    def highest(goal: Floats) -> Floats:
        found = linprog(
            -goal, at_most, np.zeros(len(at_most)), equal, np.eye(len(equal))[0], bounds, "highs-ds"
        )
        return np.asarray(found.x)

    secured = highest(np.eye(size + duals)[size])[size]
    bounds[size] = (secured, secured)
    return highest(np.concatenate([gains @ rival.even, np.zeros(duals)]))[:size]
