"""Seating a file's players, and taking their antes and blinds."""

from types import SimpleNamespace
from typing import cast

from pokermodel.game.betting import (
    open_street,
    pay,
    seat_stacks,
)
from pokermodel.game.hand import LOGGED_MOVES, NO_CARD, Hand
from pokermodel.game.histories.payout import HOLE
from pokermodel.game.histories.setup import UNLIMITED, HandSetup


def seated(setup: HandSetup) -> Hand:
    """A `Hand` of plain objects. They seat more than compiled code's records, and are quicker in Python."""
    players = [SimpleNamespace(shown=[NO_CARD] * HOLE) for _ in setup.stacks]
    hand = cast(Hand, SimpleNamespace(rules=setup.rules, players=players))
    seat_stacks(hand, [min(stack or UNLIMITED, setup.betting_cap) for stack in setup.stacks])
    hand.move_count = LOGGED_MOVES  # No strategy will look back on the moves, so none is logged.
    return hand


def post_antes(hand: Hand, setup: HandSetup) -> list[int]:
    owed = [min(ante, player.stack) for ante, player in zip(setup.antes, hand.players, strict=True)]
    returns_unmatched = setup.trims_antes and len(set(setup.antes)) > 1
    most = sorted(owed)[-2] if returns_unmatched else max(owed)
    paid = [pay(hand, hand.players[seat], min(owed[seat], most)) for seat in range(hand.seats)]
    if not setup.trims_antes:
        hand.dead = sum(paid)
        for player in hand.players:
            player.put = 0
    return paid


def post_blinds(hand: Hand, setup: HandSetup) -> list[int]:
    blinds = setup.blinds
    for player, blind in zip(hand.players, blinds, strict=True):
        player.bet = pay(hand, player, abs(blind))
    last = max(range(hand.seats), key=lambda seat: (blinds[seat], seat))
    if len(blinds) == 2 and blinds[0] == blinds[1] > 0:  # The button is first, but pokerkit has it last.
        bettors = (step.seat for *_, step in setup.steps if step.verb in ("f", "cc", "cbr"))
        last = int(not setup.ours and next(bettors, 1) == 0)
    open_street(hand, max(map(abs, blinds)), last)
    if not setup.ours:  # The standard cap does not count the blind.
        hand.raises = 0
    return [player.bet for player in hand.players]
