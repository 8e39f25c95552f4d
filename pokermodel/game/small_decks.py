"""The cards of Kuhn and Leduc poker: one for each player, and at most one on the board.

A card is `rank * suits + suit`, from 0 up. A pair with the board wins, and then the higher rank.
"""

from pokermodel.cards.cards import RANKS, SUITS
from pokermodel.game.hand import Hand
from pokermodel.game.rules import Rules


def rank_names(ranks: int) -> str:
    """A deck's ranks from the lowest up. They end at the king, unless the deck needs the ace too."""
    return RANKS if ranks == len(RANKS) else RANKS[-ranks - 1 : -1]


def card_face(card: int, rules: Rules) -> str:
    """A card of any game as it is written. A deck of one suit does not name it."""
    rank, suit = divmod(card, rules.suits)
    return rank_names(rules.deck // rules.suits)[rank] + SUITS[suit - rules.suits] * (rules.suits > 1)


def small_value(card: int, board_card: int, rules: Rules) -> int:
    """What a card is worth at a showdown. Higher is better. The board card may be NO_CARD."""
    rank = card // rules.suits
    return rank + rules.deck * int(rank == board_card // rules.suits)


def small_equity(card: int, hand: Hand) -> float:
    """The share of the pot that a card wins against a random one, over the board cards that can come."""
    rules, halves, deals = hand.rules, 0, 0
    first = last = hand.board[0] if hand.board_size else -1
    if hand.board_size < rules.full_board:
        first, last = 0, rules.deck - 1
    for board_card in range(first, last + 1):
        for other in range(rules.deck):
            if other != card and other != board_card and card != board_card:
                lead = small_value(card, board_card, rules) - small_value(other, board_card, rules)
                halves += int(lead > 0) + int(lead >= 0)
                deals += 1
    return halves / (2 * deals)
