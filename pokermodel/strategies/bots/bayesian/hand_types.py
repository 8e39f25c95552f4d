"""The states of the card nodes: the 17 types of hand, and a board's texture, called its look."""

from pokermodel.cards.cards import card_count, suit_ranks
from pokermodel.cards.evaluator import Category, category, evaluate

_BANDS = ("nine or lower", "ten or jack", "queen", "king", "ace")
TYPE_NAMES = (
    *(f"{band} high" for band in _BANDS),
    *(f"pair of {band}" for band in ("nines or lower", "tens or jacks", "queens", "kings", "aces")),
    *(kind.name.lower().replace("_", " ") for kind in Category if kind > Category.PAIR),
)
TYPES = len(TYPE_NAMES)
_BAND_OF_RANK = (0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4)
_FIRST_PAIR, _TWO_PAIR = len(_BANDS), 2 * len(_BANDS)
LOOKS = 27


def hand_type(cards: int) -> int:
    """The type of a set of two, or five to seven, cards: its place in TYPE_NAMES."""
    if card_count(cards) >= 5:
        above_two_pair = category(evaluate(cards)) - Category.TWO_PAIR
        if above_two_pair >= 0:
            return _TWO_PAIR + above_two_pair
    ranks, repeated = _ranks(cards)
    return _FIRST_PAIR + _top_band(repeated) if repeated else _top_band(ranks)


def board_look(board: int) -> int:
    """How paired, how suited and how connected a board is, each from 0 to 2, as one number."""
    ranks, _ = _ranks(board)
    paired = card_count(board) - card_count(ranks)
    suited = connected = 2
    for suit in range(4):
        suited = max(suited, card_count(suit_ranks(board, suit)))
    with_low_ace = ranks << 1 | ranks >> 12
    for lowest in range(10):
        connected = max(connected, card_count(with_low_ace >> lowest & 0b11111))
    return 9 * min(paired, 2) + 3 * min(suited - 2, 2) + min(connected - 2, 2)


def _ranks(cards: int) -> tuple[int, int]:
    """The ranks that a set holds, and those that it holds more than once, a bit each."""
    ranks = repeated = 0
    for suit in range(4):
        repeated |= ranks & suit_ranks(cards, suit)
        ranks |= suit_ranks(cards, suit)
    return ranks, repeated


def _top_band(ranks: int) -> int:
    top = 12
    while top and not ranks >> top:
        top -= 1
    return _BAND_OF_RANK[top]
