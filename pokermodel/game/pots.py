"""Paying out: the main pot, side pots, ties, odd chips and the rake."""

from pokermodel._compile import Array, short_range
from pokermodel.game.hand import Hand

_NO_CEILING = 2**63 - 1


def settle(hand: Hand, values: Array[int]) -> None:
    """Set what each player `won`, given the value of each live player's cards. Higher is better."""
    staked, floor, paid = _return_unmatched(hand), -1, 0
    while floor != _NO_CEILING:
        ceiling, winner, winners = _next_pot(hand, values, floor)
        chips = hand.dead + (staked if ceiling == _NO_CEILING else _staked_up_to(hand, ceiling)) - paid
        paid += chips
        if hand.rules.rake:
            rake = int(chips * hand.rules.rake)
            hand.raked, chips = hand.raked + rake, chips - rake
        if winners == 1:
            hand.players[winner].won += chips
        else:
            share, odd = divmod(chips, winners)
            for seat in short_range(hand.seats):  # Odd chips go one each, starting left of the button.
                wins = int(_claim(hand, values, seat, floor) == values[winner])
                hand.players[seat].won += wins * (share + int(odd > 0))
                odd -= wins
        floor = ceiling


def _return_unmatched(hand: Hand) -> int:
    """Give back the part of the largest stake that nobody matched. Returns the sum of what stays staked."""
    top, largest, second, staked = 0, 0, 0, 0
    for seat in short_range(hand.seats):
        put = hand.players[seat].put
        top, staked = (seat if put > largest else top), staked + put
        largest, second = max(largest, put), max(second, min(largest, put))
    hand.players[top].put = second
    hand.players[top].stack += largest - second
    return staked - (largest - second)


def _staked_up_to(hand: Hand, ceiling: int) -> int:
    chips = 0
    for seat in short_range(hand.seats):
        chips += min(hand.players[seat].put, ceiling)
    return chips


def _claim(hand: Hand, values: Array[int], seat: int, floor: int) -> int:
    """A player's value for the pot above this stake, or -1 if it has no part in that pot."""
    player = hand.players[seat]
    return values[seat] | -int((player.put <= floor) | player.folded)


def _next_pot(hand: Hand, values: Array[int], floor: int) -> tuple[int, int, int]:
    """The stake at which the pot above `floor` ends, a seat that wins it, and how many seats do."""
    ceiling, highest, best, winner, winners = _NO_CEILING, 0, 0, 0, 0
    for seat in short_range(hand.seats):
        value, put = _claim(hand, values, seat, floor), hand.players[seat].put
        ceiling = min(ceiling, put if value >= 0 else _NO_CEILING)
        highest = max(highest, put if value >= 0 else 0)
        winners = 1 if value > best else winners + int(value == best)
        winner, best = (seat if value >= best else winner), max(best, value)
    # The last pot also takes whatever players put in beyond it before they folded.
    return (_NO_CEILING if ceiling == highest else ceiling), winner, winners
