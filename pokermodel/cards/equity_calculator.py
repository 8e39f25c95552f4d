"""The chances of some hands against each other, if all stay to the showdown."""

from dataclasses import dataclass

import numpy as np

from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import EQUITY_SAMPLES, MOST_SEATS
from pokermodel.base.rng import draw_seed
from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.cards.cards import DECK_SIZE, card_text, cards_in, cards_text, mask_of, parse_cards
from pokermodel.cards.ranges import RANDOM, Range, is_one_hand, parse_ranges
from pokermodel.cards.showdowns import Progress, count_showdowns, sample_showdowns

DEFAULT_SAMPLES = 4_000_000
_BATCHES = 200  # The spread between batches gives the error.
_FEWEST_SAMPLES = 1000
_LONGEST_NAME = 32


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
    combos: float = 0.0
    """The holdings in its range that the board and the dead cards leave, each counted by its weight."""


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
    dead: str = ""

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and rows of text, for people."""
        columns = {"Equity": "{.equity:.2%}", "Win": "{.win:.2%}", "Tie": "{.tie:.2%}"}
        if not all(is_one_hand(hand.hand) for hand in self.hands):
            columns["Combos"] = "{.combos:,g}"
        if not self.exact:
            columns["Standard error"] = "{.stderr:.3%}"
        rows = [[_shorten(row.hand), *(form.format(row) for form in columns.values())] for row in self.hands]
        return ["Hand", *columns], rows

    def caption(self) -> str:
        """The setting and the method, in a line."""
        unnamed = self.players - len(self.hands)
        setting = f"On {self.board}" if self.board else "Before the flop"
        if self.dead:
            setting += f", with {self.dead} dead"
        if unnamed:
            setting += f", against {counted(unnamed, 'random hand')}"
        deals = counted(self.deals, "deal")
        method = f"Exact, over {deals}" if self.exact else f"Sampled from {deals}, with seed {self.seed}"
        return f"{setting}. {method}."


def _shorten(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rsplit(",", 1)[0] + ",…"


def _all_ranges(named: list[Range], players: int | None) -> list[Range]:
    """The named hands, then the random opponents."""
    if not named:
        raise InputError("Name at least one hand, such as AsKd or QQ.")
    wanted = max(len(named), 2) if players is None else players
    count = parse_number(wanted, "players", minimum=2, maximum=MOST_SEATS)
    if count < len(named):
        raise InputError(f"There are {len(named)} hands but {count} players. players counts everyone.")
    return named + [RANDOM] * (count - len(named))


def _check_cards(ranges: list[Range], board: int, dead: int) -> None:
    dealt = board
    for cards in (dead, *(hand.known for hand in ranges)):
        if twice := cards_in(dealt & cards):
            places = "the hands, the board and the dead cards" if dead else "the hands and the board"
            raise InputError(f"The card {card_text(twice[0])} appears twice among {places}.")
        dealt |= cards
    if dead.bit_count() > (spare := DECK_SIZE - 5 - 2 * len(ranges)):
        raise InputError(
            f"With {len(ranges)} players at most {spare} cards can be dead, not {dead.bit_count()}."
        )


def _impossible(named: list[Range], board: str, dead: str) -> InputError:
    missing = [f"the board {board}"] * bool(board) + [f"{dead} dead"] * bool(dead)
    hands = ", ".join(f"({_shorten(hand.name)})" if "," in hand.name else hand.name for hand in named)
    return InputError(f"One deck cannot deal {hands}{' with ' * bool(missing)}{' and '.join(missing)}.")


def equity(
    *hands: str,
    board: str = "",
    players: int | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int | None = None,
    dead: str = "",
    progress: Progress = lambda done, total: None,
) -> Equities:
    """The chances of hands such as "AsKs", "AKs" or "random", or ranges such as "TT+,77:0.5", on a board.

    Random opponents fill the table up to `players`; a hand alone faces one. Nobody is dealt the `dead` cards.
    The result is exact heads-up, and wherever else that takes a second or two. Otherwise `samples` deals are
    drawn from `seed`.

    >>> round(equity("AA").hands[0].equity, 6)
    0.852037
    """
    board_cards, dead_cards = parse_cards(board), parse_cards(dead)
    if (size := len(board_cards)) not in (0, 3, 4, 5):
        raise InputError(f"The board {quote(board)} must have 3, 4 or 5 cards, not {size}, as in Ah7d2c.")
    board_mask, dead_mask = mask_of(board_cards), mask_of(dead_cards)
    named = parse_ranges(hands)
    ranges = _all_ranges(named, players)
    _check_cards(ranges, board_mask, dead_mask)
    samples = parse_number(samples, "samples", minimum=_FEWEST_SAMPLES)
    EQUITY_SAMPLES.check(samples)
    seed = draw_seed() if seed is None else parse_number(seed, "seed", minimum=0, maximum=np.inf)

    board, dead, gone = cards_text(board_cards), cards_text(dead_cards), board_mask + dead_mask
    if blocked := [hand for hand in named if not hand.combos(gone)]:
        raise _impossible(blocked[:1], board, dead)

    exact = count_showdowns(ranges, board_mask, dead_mask, progress)
    if exact is None:
        sizes = [(samples + batch) // _BATCHES for batch in range(_BATCHES)]
        tallies = sample_showdowns(ranges, board_mask, dead_mask, sizes, seed, progress)
    else:
        tallies = exact[0][np.newaxis]
    if not tallies.any():
        raise _impossible(named, board, dead)
    return Equities(
        hands=tuple(_summarise(hand, gone, tallies[:, player]) for player, hand in enumerate(named)),
        exact=exact is not None,
        board=board,
        players=len(ranges),
        deals=samples if exact is None else exact[1],
        seed=seed if exact is None else None,
        dead=dead,
    )


def _summarise(hand: Range, gone: int, batches: np.ndarray) -> HandEquity:
    """One player's chances, from its row of each batch's tally."""
    deals = batches.sum(axis=1)
    pots = (batches[:, 1:] / np.arange(1, batches.shape[1])).sum(axis=1)
    total = deals.sum()
    share = pots.sum() / total
    spread = np.std(pots - share * deals, ddof=1) if len(batches) > 1 else 0
    return HandEquity(
        hand=hand.name,
        equity=float(share),
        win=float(batches[:, 1].sum() / total),
        tie=float(batches[:, 2:].sum() / total),
        stderr=float(spread * np.sqrt(len(batches)) / total),
        combos=hand.combos(gone),
    )
