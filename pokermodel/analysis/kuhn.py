"""Exact results for strategies in the Kuhn games, in chips a hand."""

from fractions import Fraction

from pokermodel.base.errors import InputError, quote
from pokermodel.solving.kuhn import exploitability, first_seat_payoff, payoff
from pokermodel.strategies.probes.kuhn import kuhn_policy


def kuhn_payoff(
    strategy: object, rival: object, *, game: str = "kuhn", deck: int = 3, seat: int | None = None
) -> Fraction:
    """What a strategy expects to gain from a rival: in seat 1 or 2, or by default in each half the time.

    >>> kuhn_payoff("hodges-lehmann", "maximin", game="kuhn-two-raises")
    Fraction(1, 8)
    """
    if seat not in (None, 1, 2):
        raise InputError(
            f"The seat is {quote(seat)}. Give 1 to act first, 2 to act second, or None for both."
        )
    own, other = (kuhn_policy(given, game, deck) for given in (strategy, rival))
    if seat is None:
        return payoff(own, other)
    return first_seat_payoff(own, other) if seat == 1 else -first_seat_payoff(other, own)


def kuhn_exploitability(strategy: object, *, game: str = "kuhn", deck: int = 3) -> Fraction:
    """What a best response gains from a strategy, sitting in each seat half the time.

    >>> kuhn_exploitability("always-raise")
    Fraction(1, 3)
    """
    return exploitability(kuhn_policy(strategy, game, deck))
