"""Paying out a hand from a file, where cards may stay hidden and the board may be run more than once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pokermodel.base import limits
from pokermodel.cards.cards import mask_of
from pokermodel.cards.evaluator import evaluate
from pokermodel.game.deck import FULL_BOARD
from pokermodel.game.hand import Hand
from pokermodel.game.pots import settle

HOLE = 2


@dataclass
class Cards:
    """What a file has told of the cards."""

    holes: list[list[int]]
    boards: list[list[int]] = field(default_factory=lambda: [[]])
    shown: dict[int, set[int]] = field(default_factory=dict)
    mucked: list[int] = field(default_factory=list)

    def hides(self, seat: int) -> bool:
        return len(self.shown.get(seat, ())) < HOLE

    def value(self, seat: int, board: list[int], *, dealt: bool = False) -> int:
        """A later muck beats an earlier one, and any hand beats a muck. Hidden cards do not play."""
        if seat in self.mucked:
            return 1 + self.mucked.index(seat)
        cards = [*board, *(self.holes[seat] if dealt else self.shown.get(seat, ()))]
        return limits.HISTORY_SEATS.most + (evaluate(mask_of(cards)) if len(board) == FULL_BOARD else 1)

    def leave_doubt(self, claimants: Sequence[int]) -> bool:
        """Whether none of a pot's claimants shows, or one hides cards that are known to win or tie."""
        if len(claimants) < 2 or not any(map(self.hides, claimants)):
            return False
        showing = [seat for seat in claimants if not self.hides(seat)]
        known = [seat for seat in claimants if self.hides(seat) and len(self.holes[seat]) == HOLE]
        return not showing or any(
            self.value(seat, board, dealt=True) >= max(self.value(other, board) for other in showing)
            for seat in known
            for board in self.boards
        )


def pay_out(hand: Hand, cards: Cards, unit: int) -> int:
    """Set what each player `won`. Each run of the board is for an equal part of every pot.

    A pot made of whole amounts is split in whole amounts, of `unit` chips, though the stacks may hold cents.
    Returns the unit that was used.
    """
    players = list(hand.players)
    if any(player.put % unit for player in players) or hand.dead % unit or cards.boards[1:]:
        unit = 1
    hand.dead //= unit
    for player in players:
        player.put //= unit
    totals = [0] * hand.seats
    for board in cards.boards:
        values: Any = [0 if p.folded else cards.value(seat, board) for seat, p in enumerate(players)]
        settle(hand, values)
        for seat, player in enumerate(players):
            totals[seat], player.won = totals[seat] + player.won, 0
    runs = len(cards.boards)
    odd = sum(total % runs for total in totals) // runs
    for player, total in zip(players, totals, strict=True):
        extra = odd > 0 and total % runs > 0
        player.put, player.won, odd = player.put * unit, (total // runs + extra) * unit, odd - extra
    hand.dead *= unit
    return unit
