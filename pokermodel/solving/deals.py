"""The hidden side of a heads-up game: which hands can meet, and who then wins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokermodel.cards.cards import CLASS_NAMES, HOLDING_CLASSES, HOLDINGS
from pokermodel.cards.preflop import (
    CLASS_EXAMPLES,
    MATCHUP_EQUITY,
    MATCHUP_PAIRS,
    holding_equity,
    holdings_apart,
)
from pokermodel.game.deck import card_face, small_value
from pokermodel.game.hand import NO_CARD
from pokermodel.game.rules import Rules

Vector: TypeAlias = NDArray[Any]  # A float, or a Fraction, for each hand.
Board: TypeAlias = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Deals:
    """The hands that a player can hold. In hold'em they are the 169 classes, or all 1,326 holdings."""

    cards: Sequence[Sequence[int]]  # The two cards of each hand. Of a class, an example.
    classes: NDArray[np.int64]  # Each hand's place among the `names`.
    names: Sequence[str]
    pairs: dict[Board, Vector]  # [own hand, rival's]: the chance of dealing both, and this board.
    lead: dict[Board, Vector]  # The same, times the first one's chance of winning less that of losing.

    def ones(self) -> Vector:
        return np.full(len(self.cards), self.pairs[()][0, 0] * 0 + 1)

    @property
    def board_cards(self) -> list[int]:
        return [board[0] for board in self.pairs if board]

    def by_class(self, amounts: Vector) -> NDArray[np.float64]:
        """Amounts for each hand, added up by class."""
        return np.bincount(self.classes, amounts.astype(float), len(self.names)).astype(float)

    def class_means(self, amounts: Vector) -> dict[str, float]:
        means = self.by_class(amounts) / np.bincount(self.classes)
        return dict(zip(self.names, means.round(12).tolist(), strict=True))


def deals_of(rules: Rules, number: Callable[[Any], Any] = float) -> Deals:
    """A game's deals. Those of a small deck can be in Fractions."""
    if rules.holdem:
        return class_deals()
    cards, boards = range(rules.deck), range(rules.deck) if rules.full_board else [NO_CARD]
    apart = ~np.eye(rules.deck, dtype=bool)
    counts, signs = {}, {}
    for card in boards:
        board, free = (card,) * rules.full_board, np.array(cards) != card
        values = np.array([small_value(own, card, rules) for own in cards])
        counts[board], signs[board] = (apart & free & free[:, None]) * 1, np.sign(values[:, None] - values)
    leads = {board: counts[board] * signs[board] for board in counts}
    leads[()], counts[()] = np.sum(list(leads.values()), axis=0), np.sum(list(counts.values()), axis=0)
    one = number(Fraction(1, int(counts[()].sum())))
    return Deals(
        cards=[(card, NO_CARD) for card in cards],
        classes=np.array(cards) // rules.suits,
        names=[card_face(card, rules)[0] for card in cards[:: rules.suits]],
        pairs={board: count.astype(np.array(one).dtype) * one for board, count in counts.items()},
        lead={board: lead.astype(np.array(one).dtype) * one for board, lead in leads.items()},
    )


@cache
def class_deals() -> Deals:
    return _holdem(CLASS_EXAMPLES, MATCHUP_PAIRS, MATCHUP_EQUITY)


@cache
def holding_deals() -> Deals:
    return _holdem(np.arange(len(HOLDINGS)), holdings_apart(), holding_equity())


def _holdem(holdings: NDArray[np.intp], ways: Vector, equity: Vector) -> Deals:
    pairs = ways / ways.sum()
    cards, classes = HOLDINGS[holdings].tolist(), HOLDING_CLASSES[holdings]
    return Deals(cards, classes, CLASS_NAMES, {(): pairs}, {(): pairs * (2 * equity - 1)})
