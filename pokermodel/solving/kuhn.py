"""Exact results for the Kuhn games: payoffs, best replies and an equilibrium, all in Fractions.

The equilibrium is from the sequence-form linear program of Koller, Megiddo and von Stengel (1994). That is
solved in floating point, read back as fractions, and then proved: no best reply gains against it.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import chain, permutations
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.cards.cards import RANKS
from pokermodel.game.actions import Action
from pokermodel.game.hand import NOBODY
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, KUHN, Rules, Stakes
from pokermodel.solving.behaviour import Known, gains_by_hand
from pokermodel.solving.best_reply import best_reply
from pokermodel.solving.deals import Vector, deals_of
from pokermodel.solving.policy import Policy, tabulate

Situation: TypeAlias = tuple[int, tuple[str, ...]]  # A player's card, from 0 up, and the moves so far.
Floats = NDArray[np.float64]
DECKS = range(3, len(RANKS) + 1)
DEEP_STACK = 10**15
_LARGEST_DENOMINATOR = 100_000


def kuhn_rules(game: object, deck: int = DECKS[0]) -> Rules:
    if not isinstance(deck, Integral) or deck not in DECKS:
        raise InputError(f"The deck is {quote(deck)}. Give a number of cards from {DECKS[0]} to {DECKS[-1]}.")
    return GAMES[choose(str(game), list(KUHN), "Kuhn game")].rules(Stakes(deck=int(deck)))


def kuhn_start(game: object, deck: int = DECKS[0]) -> Position:
    return Position.start(kuhn_rules(game, deck), DEEP_STACK)


def turns(position: Position) -> Iterator[Position]:
    if position.spot.actor != NOBODY:
        yield position
        for below in position.named_moves().values():
            yield from turns(below)


def kuhn_policy(start: Position, weights: Callable[[Position, int], Mapping[str, Fraction]]) -> Policy:
    """From the weight of each move at a turn, with a card.

    Where no move has any, it stays in with the upper half of the deck, and otherwise folds.
    """
    deck = start.hand.rules.deck

    def chances(turn: Position) -> dict[Action, Vector]:
        moves = turn.named_moves()
        table = np.array(
            [[Fraction(weights(turn, card).get(move, 0)) for move in moves] for card in range(deck)]
        )
        for card in np.flatnonzero(table.sum(axis=1) == 0):
            table[card, -2 if 2 * card >= deck - 1 else -1] += 1
        shares = table.T / table.sum(axis=1)
        return {below.step: row for below, row in zip(moves.values(), shares, strict=True)}

    return tabulate([start], chances)


def named_chances(policy: Policy) -> dict[Situation, dict[str, Fraction]]:
    """The chance of each legal move, in every situation."""
    found = {}
    for turn in turns(_start_of(policy)):
        rows = policy.at(turn)
        for card in range(policy.chances.shape[1]):
            found[card, turn.named_history] = {turn.move_name(a): row[card] for a, row in rows.items()}
    return found


def _start_of(policy: Policy) -> Position:
    return kuhn_start(policy.game, policy.chances.shape[1])


def _behaviour(policy: Policy) -> Known:
    start = _start_of(policy)
    return Known(start, deals_of(start.hand.rules, Fraction), policy.at)


def first_seat_payoff(first: Policy, second: Policy) -> Fraction:
    """What the player who acts first expects to gain in a hand."""
    return Fraction(gains_by_hand(_behaviour(first), _behaviour(second), 0).sum())


def payoff(policy: Policy, rival: Policy) -> Fraction:
    """What a policy expects to gain in a hand, sitting in each seat half the time."""
    return (first_seat_payoff(policy, rival) - first_seat_payoff(rival, policy)) / 2


def exploitability(policy: Policy) -> Fraction:
    """What a best reply gains a hand, sitting in each seat half the time. It is 0 for an equilibrium."""
    return Fraction(best_reply(_behaviour(policy)).exploitability)


class _Sequences(NamedTuple):
    """A seat's variables: for each card and each of its moves, the chance that it plays up to that move."""

    columns: dict[Situation | None, int]  # None is the empty sequence, whose chance is 1.
    flow: Floats  # flow @ chances is (1, 0, 0, ...): the moves of a turn share the chance of getting there.
    even: Floats  # The chances for a player who picks every move evenly.


@cache
def kuhn_equilibrium(game: object = "kuhn", deck: int = 3) -> Policy:
    """Of the game's equilibria, one that gains the most from a player who picks every move evenly."""
    start = kuhn_start(game, deck)
    seats = [_sequences(start, deck, seat) for seat in range(2)]
    gains = np.zeros((len(seats[0].columns), len(seats[1].columns)))
    for cards in permutations(range(deck), 2):
        _add_gains(start, cards, [0, 0], seats, gains)
    found = _safest(gains, seats[0], seats[1]), _safest(-gains.T, seats[1], seats[0])

    def weights(turn: Position, card: int) -> dict[str, Fraction]:
        reached, columns = found[turn.spot.actor], seats[turn.spot.actor].columns
        return {
            move: Fraction(reached[columns[card, below.named_history]]).limit_denominator(
                _LARGEST_DENOMINATOR
            )
            for move, below in turn.named_moves().items()
        }

    if exploitability(policy := kuhn_policy(start, weights)):
        raise ArithmeticError(f"The linear program for {game} with {deck} cards gave no exact equilibrium.")
    return policy


def _sequences(start: Position, deck: int, seat: int) -> _Sequences:
    own = [(card, turn) for card in range(deck) for turn in turns(start) if turn.spot.actor == seat]
    ends = [[(card, below.named_history) for below in turn.named_moves().values()] for card, turn in own]
    columns = {sequence: column for column, sequence in enumerate([None, *chain(*ends)])}
    flow, even = np.zeros((1 + len(own), len(columns))), np.ones(len(columns))
    flow[0, 0] = 1
    for row, ((card, turn), moves) in enumerate(zip(own, ends, strict=True), 1):
        before, after = columns.get((card, turn.named_history[:-1]), 0), [columns[move] for move in moves]
        flow[row, before], flow[row, after] = -1, 1
        even[after] = even[before] / len(after)
    return _Sequences(columns, flow, even)


def _add_gains(
    position: Position, cards: tuple[int, ...], last: list[int], seats: list[_Sequences], gains: Floats
) -> None:
    if (seat := position.spot.actor) == NOBODY:
        gains[last[0], last[1]] += position.spot.gain(0, 1 if cards[0] > cards[1] else -1)
        return
    for below in position.named_moves().values():
        further = last.copy()
        further[seat] = seats[seat].columns[cards[seat], below.named_history]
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
