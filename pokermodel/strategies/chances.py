"""A view's equity and strength after the flop, each worked out at most once a street."""

from collections.abc import Iterable

from pokermodel._compile import Span, Struct, compiled_when_needed
from pokermodel.cards.cards import card_mask
from pokermodel.cards.postflop.counting import count_equities, river_equity, unpack
from pokermodel.cards.postflop.store import STORE
from pokermodel.cards.postflop.table import look_up
from pokermodel.cards.strength import strength_counts

_UNKNOWN = -1
_RIVER_SIZE = 5


class Chances(Struct):
    """What is known of one player's cards on the present board."""

    _writable = True
    table: Span[int]  # Empty until `TableSupply` has one. Equities are the same without it, only slower.
    counted: int  # How often the table was missed.
    first: int
    second: int
    board: int
    packed: int
    ahead: int
    tied: int
    holdings: int

    def look(self, first: int, second: int, board: int) -> None:
        if board != self.board or first != self.first or second != self.second:
            self.first, self.second, self.board = first, second, board
            self.packed = self.ahead = _UNKNOWN

    def strength(self, opponents: int) -> float:
        if self.ahead == _UNKNOWN:
            _count_holdings(self)
        against_one, strength = (self.ahead + self.tied / 2) / self.holdings, 1.0
        for _ in range(opponents):  # `**` rounds differently when compiled.
            strength *= against_one
        return strength

    def equity(self, opponents: int, board_size: int) -> float:
        if board_size == _RIVER_SIZE:
            if self.ahead == _UNKNOWN:
                _count_holdings(self)
            return river_equity(self.ahead, self.tied, opponents)
        if self.packed == _UNKNOWN:
            _find_equities(self)
        return unpack(self.packed, opponents)


# These two are compiled for plain Python strategies too, and for none that stays before the flop.
@compiled_when_needed
def _count_holdings(chances: Chances) -> None:
    ahead, tied, behind = strength_counts(card_mask(chances.first) + card_mask(chances.second), chances.board)
    chances.ahead, chances.tied, chances.holdings = ahead, tied, ahead + tied + behind


@compiled_when_needed
def _find_equities(chances: Chances) -> None:
    if len(chances.table):
        chances.packed = look_up(chances.table, chances.first, chances.second, chances.board)
    else:
        chances.packed = count_equities(card_mask(chances.first) + card_mask(chances.second), chances.board)
        chances.counted += 1


class TableSupply:
    """Hands the table of equities to the players at one poker table, once the process has it."""

    def __init__(self, players: Iterable[Chances]) -> None:
        self._waiting = list(players)

    def refresh(self) -> None:
        """Call this between stretches of play."""
        if not self._waiting:
            return
        counted = 0
        for chances in self._waiting:
            counted, chances.counted = counted + chances.counted, 0
        if (table := STORE.get(counted)) is not None:
            while self._waiting:
                self._waiting.pop().table = table
