"""Paying out: the main pot, side pots, ties, odd chips and the rake."""

from pokermodel._compile import Array
from pokermodel.game.hand import Hand

_NO_CEILING = 2**63 - 1


def settle(hand: Hand, values: Array[int]) -> None:
    """Set what each player `won`, given the value of each live player's cards. Higher is better."""
    _return_unmatched(hand)
    floor, paid = -1, 0
    while floor != _NO_CEILING:
        ceiling, best, winners = _next_pot(hand, values, floor)
        chips = hand.dead - paid
        for seat in range(hand.seats):
            chips += min(hand.players[seat].put, ceiling)
        paid += chips
        rake = int(chips * hand.rules.rake)
        hand.raked += rake
        share, odd = (chips - rake, 0) if winners == 1 else divmod(chips - rake, winners)
        for seat in range(hand.seats):  # Odd chips go one each, starting left of the button.
            wins = int(_claim(hand, values, seat, floor) == best)
            hand.players[seat].won += wins * (share + int(odd > 0))
            odd -= wins
        floor = ceiling


def _return_unmatched(hand: Hand) -> None:
    """Give back the part of the largest stake that nobody matched."""
    top, largest, second = 0, 0, 0
    for seat in range(hand.seats):
        put = hand.players[seat].put
        top = seat if put > largest else top
        largest, second = max(largest, put), max(second, min(largest, put))
    hand.players[top].put = second
    hand.players[top].stack += largest - second


def _claim(hand: Hand, values: Array[int], seat: int, floor: int) -> int:
    """A player's value for the pot above this stake, or -1 if it has no part in that pot."""
    player = hand.players[seat]
    return values[seat] if (player.put > floor) & (not player.folded) else -1


def _next_pot(hand: Hand, values: Array[int], floor: int) -> tuple[int, int, int]:
    """The stake at which the pot above `floor` ends, the value that wins it, and how many hold that value."""
    ceiling, highest, best, winners = _NO_CEILING, 0, 0, 0
    for seat in range(hand.seats):
        value, put = _claim(hand, values, seat, floor), hand.players[seat].put
        ceiling = min(ceiling, put if value >= 0 else _NO_CEILING)
        highest = max(highest, put if value >= 0 else 0)
        winners = 1 if value > best else winners + int(value == best)
        best = max(best, value)
    # The last pot also takes whatever players put in beyond it before they folded.
    return (_NO_CEILING if ceiling == highest else ceiling), best, winners
