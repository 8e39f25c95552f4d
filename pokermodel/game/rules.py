"""The games. A `Game` and its stakes give a `Rules` record, which the betting engine reads."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import comb
from typing import Any, NamedTuple

from pokermodel._compile import Array, Struct, array
from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose, normalise
from pokermodel.base.settings import match_keys, parse_number
from pokermodel.cards.cards import DECK_SIZE, RANKS, SUITS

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


class Rules(Struct):
    """What the engine needs to know about a game and its stakes."""

    deck: int
    suits: int
    hole_cards: int
    full_board: int  # The board cards at a showdown,
    board_sizes: Array[int] = array(len(Street))  # and on each street.
    streets: int
    small_blind: int
    big_blind: int
    ante: int
    sizing: Sizing
    bets: Array[int] = array(len(Street))  # The least or fixed bet on each street.
    cap: int  # Bets and raises allowed on a street. The big blind counts as the first.
    first_turn_raises: bool  # Whether a player may raise only on its first turn.
    rake: float
    rake_cap: int  # The most that the house takes from a hand, or 0 for no limit.
    usual_stack: int  # What players bring to their first hand.
    _name: Array[int] = array(limits.GAME_NAME_LENGTH.most // 8)  # The game's, as bytes.

    @property
    def game(self) -> "Game":
        """The game that these are the rules of. Compiled code cannot ask."""
        name = bytes(self._name).rstrip(b"\0").decode()
        return parse_game(name if name in GAMES and GAMES[name].built_in else _definition(name, self))

    @property
    def small_bet(self) -> int:
        return self.bets[0]

    @property
    def big_bet(self) -> int:
        return self.bets[3]

    @property
    def holdem(self) -> bool:
        """Whether the cards are those of Texas hold'em."""
        return self.hole_cards == 2

    @property
    def entry(self) -> int:
        """The chips that a player must have to be dealt in."""
        return self.big_blind + self.ante

    @property
    def unit(self) -> int:
        """What winnings are counted in: the big blind, or the ante where there are no blinds."""
        return self.big_blind if self.big_blind else self.ante

    def bet_size(self, street: int) -> int:
        return self.bets[min(street, 3)]

    def set_bets(self, small: int, big: int | None = None) -> None:
        """Hold'em's sizes: one before the turn, and one from it on."""
        self.bets[0] = self.bets[1] = small
        self.bets[2] = self.bets[3] = big or small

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
    rake_cap: int | None = None


class Game:
    """A heads-up game with one hole card and fixed bets. A pair with the board wins, then the higher card.

    `board` is the board's size on each street, and `bets` the bet. `cap` counts a street's bet and raises.
    Scenarios, files and links hold the game as its text, so they need no other definition of it.

    >>> big = Game("big-leduc", ranks=4, suits=2, board=(0, 1), bets=(2, 4), cap=2, ante=1)
    >>> big
    big-leduc(ranks=4, suits=2, board=0/1, bets=2/4, cap=2, ante=1)
    >>> big.rules().game == parse_game("Big Leduc") == parse_game(str(big))
    True
    """

    built_in = False
    most_seats = 2
    holdem = False
    kuhn = False
    stakes: tuple[str, ...] = ()  # The fields of `Stakes` that it takes, besides the rake.
    usual_stack_bb = 50  # In big blinds, or in antes where there are no blinds.

    def __init__(
        self,
        name: str,
        *,
        ranks: int,
        suits: int = 1,
        board: Sequence[int] = (0,),
        bets: Sequence[int] = (1,),
        cap: int = 1,
        ante: int = 1,
        help: str = "",
    ) -> None:
        self.name = normalise(str(name))
        if not re.fullmatch("[a-z][a-z0-9-]*", self.name) or self.name == "any":
            raise InputError(f"Cannot name a game {quote(name)}. Use letters a to z, digits and dashes.")
        limits.GAME_NAME_LENGTH.check(len(self.name))
        if self.name in GAMES and GAMES[self.name].built_in:
            raise InputError(f"{self.name!r} is a built-in game. Give yours another name.")

        def number(key: str, value: object, least: int, most: int) -> int:
            return int(parse_number(value, f"{self.name}: {key}", minimum=least, maximum=most))

        ranks, suits = number("ranks", ranks, 2, len(RANKS)), number("suits", suits, 1, len(SUITS))
        cap, ante = number("cap", cap, 1, limits.GAME_CAP.most), number("ante", ante, 1, limits.STACK.most)
        board = [number("board", size, 0, 1) for size in _listed(board)]
        bets = [number("bets", bet, 1, limits.STACK.most) for bet in _listed(bets)]
        if not 1 <= len(board) == len(bets) <= len(Street):
            raise InputError(
                f"{self.name}: board and bets each need one number a street, for 1 to 4 streets."
            )
        if board[0] or board != sorted(board):
            raise InputError(f"{self.name}: board must start at 0 and never shrink, as in (0, 1).")
        if ranks * suits < 2 + board[-1]:
            raise InputError(f"{self.name}: two players and a board need 3 cards, and the deck has 2.")
        self._rules = _one_card_rules(ranks, suits, board, bets, cap, ante)
        self._text = _definition(self.name, self._rules)
        self.help = help or f"One card each, with {self._text.partition('(')[2][:-1]}."
        if not isinstance(self, _FromText):
            GAMES[self.name] = self

    def rules(self, stakes: Stakes = Stakes()) -> Rules:  # noqa: B008
        """What the engine reads, at these stakes."""
        rules = Rules.from_buffer_copy(self._rules)
        name: Any = rules._name
        memoryview(name).cast("B")[: len(self.name)] = self.name.encode()
        rules.rake, rules.rake_cap = stakes.rake, stakes.rake_cap or 0
        if "deck" in self.stakes:
            rules.deck = stakes.deck
        if "big_blind" in self.stakes:
            rules.small_blind, rules.big_blind, rules.ante = stakes.small_blind, stakes.big_blind, stakes.ante
            rules.set_bets(1 if rules.sizing == Sizing.ANY else stakes.big_blind)
        if "cap" in self.stakes:
            rules.set_bets(stakes.small_bet or stakes.big_blind, stakes.big_bet or 2 * stakes.big_blind)
            rules.cap = stakes.cap
        rules.usual_stack = self.usual_stack_bb * rules.unit
        return rules

    @property
    def situations(self) -> int:
        """The turns that a player can tell apart, heads-up. For hold'em it counts only the cards."""
        rules = self._rules
        if self.holdem:
            return comb(52, 2) * (comb(50, 3) * 47 * 46 if rules.streets > 1 else 1)
        ranks, turns, ways_on = rules.deck // rules.suits, 2 + 2 * rules.cap, 1 + 2 * rules.cap
        return sum(turns * ways_on**s * ranks ** (1 + rules.board_sizes[s]) for s in range(rules.streets))

    @property
    def solvable(self) -> bool:
        return self.situations <= limits.SOLVED_SITUATIONS.most

    @property
    def measurable(self) -> bool:
        """Whether a strategy's exploitability can be found, or at least a lower bound."""
        return self.solvable or self.holdem

    def check_measurable(self) -> None:
        if not self.measurable:
            self.check_solvable()

    def check_solvable(self) -> None:
        if not self.solvable:
            size = f"{'over ' * self.holdem}{self.situations:,}"
            raise InputError(
                f"{self.name} cannot be solved: it has {size} situations, "
                f"and the limit is {limits.SOLVED_SITUATIONS.most:,}. The games that can are {SOLVABLE}."
            )

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


class _FromText(Game):
    """It does not take over its name, so that opening a file or link changes no other game."""


class _BuiltIn(Game):
    """Its name alone defines it."""

    built_in = True

    def __init__(self, name: str, help: str, rules: Rules, **facts: Any) -> None:
        self.name, self._text, self.help, self._rules, self.holdem = name, name, help, rules, rules.holdem
        vars(self).update(facts)


def _definition(name: str, rules: Rules) -> str:
    board, bets = (
        "/".join(map(str, list(each)[: rules.streets])) for each in (rules.board_sizes, rules.bets)
    )
    cards = f"ranks={rules.deck // rules.suits}, suits={rules.suits}, board={board}"
    return f"{name}({cards}, bets={bets}, cap={rules.cap}, ante={rules.ante})"


def _one_card_rules(ranks: int, suits: int, board: list[int], bets: list[int], cap: int, ante: int) -> Rules:
    return Rules(
        deck=ranks * suits,
        suits=suits,
        hole_cards=1,
        full_board=board[-1],
        board_sizes=tuple(board),
        streets=len(board),
        ante=ante,
        sizing=Sizing.FIXED,
        bets=(*bets, *bets[-1:] * (len(Street) - len(bets))),
        cap=cap,
    )


def _holdem(name: str, help: str, sizing: Sizing, streets: int, **facts: Any) -> Game:
    rules = Rules(
        deck=DECK_SIZE,
        suits=len(SUITS),
        hole_cards=2,
        full_board=HOLDEM_BOARD[-1],
        board_sizes=HOLDEM_BOARD,
        streets=streets,
        sizing=sizing,
        cap=limits.STREET_RAISES.most,
    )
    stakes = ("small_blind", "big_blind", "ante", *("small_bet", "big_bet", "cap") * (sizing == Sizing.FIXED))
    return _BuiltIn(name, help, rules, **{"stakes": stakes, "most_seats": MOST_SEATS} | facts)


def _kuhn(name: str, help: str, cap: int) -> Game:
    rules = _one_card_rules(ranks=3, suits=1, board=[0], bets=[1], cap=cap, ante=1)
    rules.first_turn_raises = True
    return _BuiltIn(name, help, rules, kuhn=True, stakes=("deck",))


_BUILT_IN = (
    _holdem(
        "preflop",
        "Hold'em with one no-limit round, then five board cards and a showdown. The least raise is one chip.",
        Sizing.ANY,
        streets=1,
    ),
    _holdem("limit", "Hold'em with four rounds of fixed bets.", Sizing.FIXED, streets=4),
    _holdem(
        "no-limit", "Hold'em with four rounds, and bets up to the whole stack.", Sizing.NO_LIMIT, streets=4
    ),
    _holdem(
        "push-fold",
        "Heads-up hold'em: the small blind goes all-in or folds, and the big blind calls or folds.",
        Sizing.ALL_IN,
        streets=1,
        most_seats=2,
        usual_stack_bb=10,
    ),
    _kuhn(
        "kuhn", "One card each from a small deck, an ante of 1, and one bet of 1. There are no blinds.", cap=1
    ),
    _kuhn(
        "kuhn-two-raises", "Kuhn poker in which each player may raise by 1, on its first turn only.", cap=2
    ),
    _BuiltIn(  # Southey and others, "Bayes' bluff: opponent modelling in poker" (2005).
        "leduc",
        "One card each from two suits of J, Q and K, an ante of 1, and two rounds with a board card between.",
        _one_card_rules(ranks=3, suits=2, board=[0, 1], bets=[2, 4], cap=2, ante=1),
    ),
)
GAMES = {game.name: game for game in _BUILT_IN}  # Users' games join these. A later one takes over its name.


def parse_game(given: object) -> Game:
    """From a `Game`, a name, or a game's text."""
    if isinstance(given, Game):
        return given
    if not (call := re.fullmatch(r"([^()]+)\((.*)\)\s*", str(given))):
        return GAMES[choose(given, GAMES, "game")]
    items = (item.partition("=") for item in call[2].split(","))
    parts = {key: value.split("/") if "/" in value else value for key, _, value in items}
    names = ("ranks", "suits", "board", "bets", "cap", "ante")
    numbers: Any = match_keys(parts, names, "part of a game")
    if missing := [name for name in names if name not in numbers]:
        raise InputError(
            f"The game {quote(given)} lacks {', '.join(missing)}. Its text must give every part."
        )
    game = _FromText(call[1], **numbers)
    return GAMES[game.name] if GAMES.get(game.name) == game else game


@dataclass(frozen=True)
class GameSet:
    """The games that pass a test. Iterating gives the names of those in `GAMES`."""

    test: Callable[[Game], bool]
    title: str = ""

    @classmethod
    def of(cls, declared: Any) -> "GameSet":
        """What a strategy declares: `"any"`, or one or more games, as objects or by name."""
        if isinstance(declared, GameSet):
            return declared
        if declared == "any":
            return cls(lambda game: True, "every game")
        names = [parse_game(game).name for game in _listed(declared)]
        return cls(lambda game: game.name in names)

    def __contains__(self, game: object) -> bool:
        return self.test(parse_game(game))

    def __iter__(self) -> Iterator[str]:
        return iter([name for name, game in GAMES.items() if self.test(game)])

    def __str__(self) -> str:
        return ", ".join(self)


HOLDEM = GameSet(lambda game: game.holdem, "hold'em")
KUHN = GameSet(lambda game: game.kuhn)
SOLVABLE = GameSet(lambda game: game.solvable)
MEASURABLE = GameSet(lambda game: game.measurable)


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
