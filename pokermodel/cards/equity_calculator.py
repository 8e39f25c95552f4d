"""The chances of some hands against each other, if all stay to the showdown."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import EQUITY_SAMPLES, MOST_SEATS
from pokermodel.base.rng import draw_seed
from pokermodel.cards.cards import card_text, cards_in, cards_text, mask_of, parse_cards
from pokermodel.cards.ranges import RANDOM, Range, parse_ranges
from pokermodel.cards.showdowns import count_showdowns, sample_showdowns

DEFAULT_SAMPLES = 4_000_000
_BATCHES = 200  # The spread between batches gives the error.
_FEWEST_SAMPLES = 1000


@dataclass(frozen=True)
class HandEquity:
    """One hand's chances, as fractions of 1."""

    hand: str
    equity: float
    """Its mean share of the pot."""
    win: float
    """How often it takes the pot alone."""
    tie: float
    """How often it shares the pot."""
    stderr: float
    """The standard error of `equity`: 0 when it is exact."""


@dataclass(frozen=True)
class Equities:
    """What `equity` finds."""

    hands: tuple[HandEquity, ...]
    """The hands that were named, in their order."""
    exact: bool
    board: str
    players: int
    deals: int
    """The number of deals counted or sampled."""
    seed: int | None
    """What repeats a sampled result; None when it is exact."""

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and rows of text, for people."""
        header = ["Hand", "Equity", "Win", "Tie"]
        rows = [
            [hand.hand, f"{hand.equity:.2%}", f"{hand.win:.2%}", f"{hand.tie:.2%}"] for hand in self.hands
        ]
        if not self.exact:
            header.append("Standard error")
            for row, hand in zip(rows, self.hands, strict=True):
                row.append(f"{hand.stderr:.3%}")
        return header, rows

    def caption(self) -> str:
        """The setting and the method, in a line."""
        unnamed = self.players - len(self.hands)
        setting = f"On {self.board}" if self.board else "Before the flop"
        if unnamed:
            setting += f", against {unnamed} random hand{'s' * (unnamed > 1)}"
        deals = f"{self.deals:,} deal{'s' * (self.deals > 1)}"
        method = f"Exact, over {deals}" if self.exact else f"Sampled from {deals}, with seed {self.seed}"
        return f"{setting}. {method}."


def _whole(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least:,}, not {quote(value)}.")
    return int(value)


def _all_ranges(named: list[Range], players: int | None) -> list[Range]:
    """The named hands, then the random opponents."""
    if not named:
        raise InputError("Name at least one hand, such as AsKd or QQ.")
    count = max(len(named), 2) if players is None else _whole("players", players, 2)
    if count > MOST_SEATS:
        raise InputError(f"A table seats at most {MOST_SEATS} players, not {quote(count)}.")
    if count < len(named):
        raise InputError(f"There are {len(named)} hands but {count} players. players counts everyone.")
    return named + [RANDOM] * (count - len(named))


def _parse_board(text: str) -> tuple[int, ...]:
    cards = parse_cards(text)
    if len(cards) not in (0, 3, 4, 5):
        raise InputError(
            f"The board {quote(text)} must have 3, 4 or 5 cards, not {len(cards)}. Write it as Ah7d2c."
        )
    return cards


def _refuse_repeats(ranges: list[Range], board: int) -> None:
    dealt = board
    for hand in ranges:
        if twice := cards_in(dealt & hand.known):
            raise InputError(f"The card {card_text(twice[0])} appears twice among the hands and the board.")
        dealt |= hand.known


def equity(
    *hands: str,
    board: str = "",
    players: int | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int | None = None,
) -> Equities:
    """The chances of hands such as "AsKs", classes such as "AKs", or "random", on a board.

    Random opponents fill the table up to `players`; a hand alone faces one. The result is exact where that
    takes a second or two, as it always does heads-up. Otherwise `samples` deals are drawn from `seed`.

    >>> round(equity("AA").hands[0].equity, 6)
    0.852037
    """
    board_cards = _parse_board(board)
    board_mask = mask_of(board_cards)
    named = parse_ranges(hands)
    ranges = _all_ranges(named, players)
    _refuse_repeats(ranges, board_mask)
    samples = _whole("samples", samples, _FEWEST_SAMPLES)
    EQUITY_SAMPLES.check(samples)
    seed = draw_seed() if seed is None else _whole("seed", seed, 0)

    counted = count_showdowns(ranges, board_mask)
    if counted is None:
        random = np.random.default_rng(seed)
        sizes = [(samples + batch) // _BATCHES for batch in range(_BATCHES)]
        tallies = np.array([sample_showdowns(ranges, board_mask, size, random) for size in sizes], float)
    else:
        tallies = np.array([counted], float)
    if not tallies.any():
        on_board = f" with the board {cards_text(board_cards)}" if board_cards else ""
        raise InputError(f"One deck cannot deal {', '.join(hand.name for hand in named)}{on_board}.")
    return Equities(
        hands=tuple(_summarise(hand.name, tallies[:, player]) for player, hand in enumerate(named)),
        exact=counted is not None,
        board=cards_text(board_cards),
        players=len(ranges),
        deals=samples if counted is None else int(counted[0].sum()),
        seed=seed if counted is None else None,
    )


def _summarise(name: str, batches: np.ndarray) -> HandEquity:
    """One player's chances, from its row of each batch's tally."""
    deals = batches.sum(axis=1)
    pots = (batches[:, 1:] / np.arange(1, batches.shape[1])).sum(axis=1)
    total = deals.sum()
    share = pots.sum() / total
    spread = np.std(pots - share * deals, ddof=1) if len(batches) > 1 else 0
    return HandEquity(
        hand=name,
        equity=float(share),
        win=float(batches[:, 1].sum() / total),
        tie=float(batches[:, 2:].sum() / total),
        stderr=float(spread * np.sqrt(len(batches)) / total),
    )
