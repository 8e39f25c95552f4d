"""Who took each pot of a finished hand. A record holds only the gains, so the pots are worked out again."""

from typing import NamedTuple

from pokermodel.game.records import HandRecord


class Pot(NamedTuple):
    chips: int  # Before the rake.
    winners: tuple[int, ...]  # Seats. There are none if the rake took it all.


def pots_of(hand: HandRecord) -> list[Pot]:
    """The main pot and then the side pots. Neighbours that have the same winners are given as one.

    Whoever is paid, and has no claim to a higher pot, wins this one. The winners of the pot above share it if
    they were paid more than the higher pots hold.
    """
    stakes, dead = _matched_stakes(hand)
    paid = [p.gain + stake + ante for p, stake, ante in zip(hand.players, stakes, dead, strict=True)]
    live = [seat for seat in range(len(stakes)) if seat not in hand.folded()]
    levels = sorted({stakes[seat] for seat in live})
    totals = [sum(dead) + sum(min(stake, level) for stake in stakes) for level in [*levels[:-1], max(stakes)]]
    pots: list[Pot] = []
    surplus = 0
    for level, total, below in reversed(list(zip(levels, totals, [0, *totals], strict=False))):
        newcomers = [seat for seat in live if stakes[seat] == level and paid[seat] > 0]
        winners = tuple(sorted([*newcomers, *(pots[0].winners if surplus > 0 else ())]))
        chips = total - below
        surplus += sum(paid[seat] for seat in newcomers) - (chips - int(chips * hand.rules.rake))
        if pots and pots[0].winners == winners:
            chips += pots.pop(0).chips
        pots.insert(0, Pot(chips, winners))
    return pots


def _matched_stakes(hand: HandRecord) -> tuple[list[int], list[int]]:
    """What each seat bet and a rival matched, and what it paid straight into the main pot."""
    antes_are_dead = hand.fields and not hand.fields.get("ante_trimming_status")
    dead = [player.ante if antes_are_dead else 0 for player in hand.players]
    stakes = [stake - ante for stake, ante in zip(hand.stakes(), dead, strict=True)]
    return [min(stake, sorted(stakes)[-2]) for stake in stakes], dead
