"""Results for strategies in the Kuhn games, in chips a hand: Fractions, or floats if draws were sampled."""

from fractions import Fraction

from pokermodel.base.errors import InputError, quote
from pokermodel.solving.kuhn import exploitability, first_seat_payoff, payoff
from pokermodel.strategies.probes.policies import kuhn_policy
from pokermodel.strategies.probes.warm_up import WARM_UP_HANDS, parse_warm_up


def kuhn_payoff(
    strategy: object,
    rival: object,
    *,
    game: str = "kuhn",
    deck: int = 3,
    seat: int | None = None,
    warm_up: int = WARM_UP_HANDS,
    seed: int = 0,
) -> Fraction | float:
    """What a strategy expects to gain from a rival: in seat 1 or 2, or by default in each half the time.

    `warm_up` and `seed` are as for `solve`.

    >>> kuhn_payoff("hodges-lehmann", "maximin", game="kuhn-two-raises")
    Fraction(1, 8)
    """
    if seat not in (None, 1, 2):
        raise InputError(
            f"The seat is {quote(seat)}. Give 1 to act first, 2 to act second, or None for both."
        )
    own, other = (kuhn_policy(given, game, deck, parse_warm_up(warm_up, seed)) for given in (strategy, rival))
    if seat is None:
        gain = payoff(own, other)
    else:
        gain = first_seat_payoff(own, other) if seat == 1 else -first_seat_payoff(other, own)
    return gain if own.exact and other.exact else float(gain)


def kuhn_exploitability(
    strategy: object, *, game: str = "kuhn", deck: int = 3, warm_up: int = WARM_UP_HANDS, seed: int = 0
) -> Fraction | float:
    """What a best response gains from a strategy, sitting in each seat half the time.

    >>> kuhn_exploitability("always-raise")
    Fraction(1, 3)
    """
    policy = kuhn_policy(strategy, game, deck, parse_warm_up(warm_up, seed))
    return exploitability(policy) if policy.exact else float(exploitability(policy))
