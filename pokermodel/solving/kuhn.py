"""Exact results for the Kuhn games: payoffs and best responses."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple, TypeAlias

from pokermodel.game.small_decks import rank_names
from pokermodel.solving.betting_tree import End, History, Turn, kuhn_betting, turns

Situation: TypeAlias = tuple[int, History]  # A player's card, from 0 up, and the moves so far.


class Policy(NamedTuple):
    """How to play a Kuhn game in both seats: the chance of each legal move in each situation."""

    game: str
    deck: int
    chances: Mapping[Situation, Mapping[str, Fraction]]


def gain(end: End, first_card: int, second_card: int) -> Fraction:
    return end.win if first_card > second_card else end.lose


def first_seat_payoff(first: Policy, second: Policy) -> Fraction:
    """What the player who acts first expects to gain in a hand."""

    def value(node: Turn | End, cards: tuple[int, ...]) -> Fraction:
        if isinstance(node, End):
            return gain(node, *cards)
        chances = (first, second)[node.seat].chances[cards[node.seat], node.history]
        return sum((p * value(node.moves[move], cards) for move, p in chances.items() if p), Fraction())

    deals = list(permutations(range(first.deck), 2))
    return sum((value(kuhn_betting(first.game), cards) for cards in deals), Fraction()) / len(deals)


def payoff(policy: Policy, rival: Policy) -> Fraction:
    """What a policy expects to gain in a hand, sitting in each seat half the time."""
    return (first_seat_payoff(policy, rival) - first_seat_payoff(rival, policy)) / 2


def best_response_payoff(policy: Policy, seat: int) -> Fraction:
    """The most that a player in this seat, 0 or 1, can expect to gain against a policy that it knows."""

    def value(node: Turn | End, own: int, reach: dict[int, Fraction]) -> Fraction:
        if isinstance(node, End):
            end = node.seen_from(seat)
            return sum((chance * gain(end, own, other) for other, chance in reach.items()), Fraction())
        if node.seat == seat:
            return max(value(below, own, reach) for below in node.moves.values())
        total = Fraction()
        for move, below in node.moves.items():
            further = {other: p * policy.chances[other, node.history][move] for other, p in reach.items()}
            total += value(below, own, further)
        return total

    cards, deal = range(policy.deck), Fraction(1, policy.deck * (policy.deck - 1))
    root = kuhn_betting(policy.game)
    return sum((value(root, own, {c: deal for c in cards if c != own}) for own in cards), Fraction())


def exploitability(policy: Policy) -> Fraction:
    """What a best response gains a hand, sitting in each seat half the time. It is 0 for an equilibrium."""
    return (best_response_payoff(policy, 0) + best_response_payoff(policy, 1)) / 2


def plain_chances(turn: Turn, card: int, deck: int) -> dict[str, Fraction]:
    """The default where any move would do: stay in with the upper half of the deck, and otherwise fold."""
    chosen = turn.nearest("call") if 2 * card >= deck - 1 else "fold"
    return {move: Fraction(move == chosen) for move in turn.moves}


def policy_rows(policy: Policy) -> list[tuple[int, str, str, Mapping[str, Fraction]]]:
    """The seat (1 or 2), the moves so far, the card and the chances, for each situation that can arise."""
    return [
        (turn.seat + 1, ", ".join(turn.history), name, policy.chances[card, turn.history])
        for turn in sorted(turns(kuhn_betting(policy.game)), key=lambda turn: turn.seat)
        for card, name in reversed(list(enumerate(rank_names(policy.deck))))
        if not turn.history[1:] or policy.chances[card, turn.history[:-2]][turn.history[-2]]
    ]
