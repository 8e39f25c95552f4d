"""The games. Each is a `Rules` record of cards, streets and bet sizes, which the betting engine reads."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from pokermodel._compile import Array, Struct, array
from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.cards import DECK_SIZE, SUITS

HOLDEM_BOARD = (0, 3, 4, 5)  # Its size on each street.


class Street(IntEnum):
    """A round of betting. Games with one round have only `PREFLOP`."""

    PREFLOP = 0
    FLOP = 1
    TURN = 2
    RIVER = 3


class Sizing(IntEnum):
    """How large a raise may be."""

    NO_LIMIT = 0  # At least the street's last full raise.
    ANY = 1  # At least one chip.
    FIXED = 2
    ALL_IN = 3


class Ranking(IntEnum):
    """Which cards win a showdown."""

    PAIR_THEN_HIGH = 0  # A pair with the board, and then the higher card.
    BEST_FIVE = 1


class Rules(Struct):
    """What the engine needs to know about a game and its stakes."""

    deck: int
    suits: int
    hole_cards: int
    full_board: int  # The board cards at a showdown,
    board_sizes: Array[int] = array(len(Street))  # and on each street.
    ranking: Ranking
    streets: int
    small_blind: int
    big_blind: int
    ante: int
    sizing: Sizing
    small_bet: int  # The least or fixed bet on the early streets,
    big_bet: int  # and on the later ones,
    big_bet_street: int  # which start with this one.
    cap: int  # Bets and raises allowed on a street. The big blind counts as the first.
    first_turn_raises: bool  # Whether a player may raise only on its first turn.
    rake: float
    usual_stack: int  # What players bring to their first hand, or 0 if that is not known.

    @property
    def holdem(self) -> bool:
        """Whether the cards are those of Texas hold'em."""
        return self.ranking == Ranking.BEST_FIVE

    @property
    def entry(self) -> int:
        """The chips that a player must have to be dealt in."""
        return self.big_blind + self.ante

    @property
    def unit(self) -> int:
        """What winnings are counted in: the big blind, or the ante where there are no blinds."""
        return self.big_blind if self.big_blind else self.ante

    def bet_size(self, street: int) -> int:
        return self.small_bet if street < self.big_bet_street else self.big_bet

    def most_lost(self, stack: int) -> int:
        """The most that a player who brings this stack can lose in one hand."""
        if self.sizing != Sizing.FIXED:
            return stack
        bets = self.cap * sum([self.bet_size(street) for street in range(self.streets)])
        return min(stack, self.ante + bets + (self.big_blind - self.small_bet if self.big_blind else 0))


class Stakes(NamedTuple):
    """The numbers that a scenario gives to its game. Each game takes those that apply to it."""

    small_blind: int = 1
    big_blind: int = 2
    ante: int = 0
    small_bet: int | None = None
    big_bet: int | None = None
    cap: int = 4
    deck: int = 3
    rake: float = 0.0


def _holdem(stakes: Stakes, sizing: Sizing, streets: int) -> Rules:
    least = 1 if sizing == Sizing.ANY else stakes.big_blind
    return Rules(
        deck=DECK_SIZE,
        suits=len(SUITS),
        hole_cards=2,
        full_board=HOLDEM_BOARD[-1],
        board_sizes=HOLDEM_BOARD,
        ranking=Ranking.BEST_FIVE,
        streets=streets,
        small_blind=stakes.small_blind,
        big_blind=stakes.big_blind,
        ante=stakes.ante,
        sizing=sizing,
        small_bet=least,
        big_bet=least,
        big_bet_street=Street.TURN,
        cap=limits.STREET_RAISES.most,
        rake=stakes.rake,
    )


def _limit(stakes: Stakes) -> Rules:
    rules = _holdem(stakes, Sizing.FIXED, streets=4)
    rules.small_bet = stakes.small_bet or stakes.big_blind
    rules.big_bet = stakes.big_bet or 2 * stakes.big_blind
    rules.cap = stakes.cap
    return rules


def _kuhn(stakes: Stakes, cap: int) -> Rules:
    return Rules(
        deck=stakes.deck,
        suits=1,
        hole_cards=1,
        streets=1,
        ante=1,
        sizing=Sizing.FIXED,
        small_bet=1,
        big_bet=1,
        big_bet_street=Street.TURN,
        cap=cap,
        first_turn_raises=True,
        rake=stakes.rake,
    )


def _leduc(stakes: Stakes) -> Rules:
    """Southey and others, "Bayes' bluff: opponent modelling in poker" (2005)."""
    return Rules(
        deck=6,
        suits=2,
        hole_cards=1,
        full_board=1,
        board_sizes=(0, 1),
        streets=2,
        ante=1,
        sizing=Sizing.FIXED,
        small_bet=2,
        big_bet=4,
        big_bet_street=Street.FLOP,
        cap=2,
        rake=stakes.rake,
    )


class Game(NamedTuple):
    """An entry in the registry of games."""

    help: str
    most_seats: int
    rules: Callable[[Stakes], Rules]


GAMES = {
    "preflop": Game(
        "Hold'em with one no-limit round, then five board cards and a showdown. The least raise is one chip.",
        MOST_SEATS,
        lambda stakes: _holdem(stakes, Sizing.ANY, streets=1),
    ),
    "limit": Game("Hold'em with four rounds of fixed bets.", MOST_SEATS, _limit),
    "no-limit": Game(
        "Hold'em with four rounds, and bets up to the whole stack.",
        MOST_SEATS,
        lambda stakes: _holdem(stakes, Sizing.NO_LIMIT, streets=4),
    ),
    "push-fold": Game(
        "Heads-up hold'em: the small blind goes all-in or folds, and the big blind calls or folds.",
        2,
        lambda stakes: _holdem(stakes, Sizing.ALL_IN, streets=1),
    ),
    "kuhn": Game(
        "One card each from a small deck, an ante of 1, and one bet of 1. There are no blinds.",
        2,
        lambda stakes: _kuhn(stakes, cap=1),
    ),
    "kuhn-two-raises": Game(
        "Kuhn poker in which each player may raise by 1, on its first turn only.",
        2,
        lambda stakes: _kuhn(stakes, cap=2),
    ),
    "leduc": Game(
        "One card each from two suits of J, Q and K, an ante of 1, and two rounds with a board card between.",
        2,
        _leduc,
    ),
}
HOLDEM_GAMES = tuple(name for name, game in GAMES.items() if game.rules(Stakes()).holdem)
KUHN_GAMES = ("kuhn", "kuhn-two-raises")
SOLVED_GAMES = ("push-fold", *KUHN_GAMES, "preflop", "leduc")  # Heads-up, they are small enough.


def game_of(rules: Rules) -> str:
    """The name of the game that has these rules, whatever the stakes."""

    def shape(rules: Rules) -> tuple[int, ...]:
        return rules.ranking, rules.sizing, rules.streets, rules.cap * rules.first_turn_raises

    return next(name for name, game in GAMES.items() if shape(game.rules(Stakes())) == shape(rules))
