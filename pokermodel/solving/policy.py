"""A policy: a table of chances by situation, in flat arrays that compiled code can play from.

A situation is a place in the tree of the betting, and a holding. `links` holds each place as its number of
children, and then three numbers for each: the step that leads there, the child's place, and the row of
`chances` that has each holding's chance of that step. In a game that is too large for a tree, each place is
one of `summaries.py`, and leads nowhere.
"""

import io
import zipfile
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from pokermodel._compile import Span
from pokermodel.base import limits
from pokermodel.base.errors import InputError, placed, quote
from pokermodel.cards.cards import RANKS
from pokermodel.cards.preflop import preflop_equity
from pokermodel.cards.stored_tables import Tables, load_tables, save_tables
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import check_target, write_file
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import LOGGED_MOVES, Hand
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.game.rules import Game, Rules, Sizing, Stakes, parse_game
from pokermodel.solving.deals import Vector, class_deals
from pokermodel.solving.summaries import BANDS, LEAST_RAISE, band_of, sized, steps_by_summary, summary_of

N = TypeVar("N", bound=Hashable)
Chances: TypeAlias = Callable[[Position], Mapping[Action, Vector]]  # Of each action, with each holding.
SUFFIX, VERSION = ".policy", 1
LOST = -1  # The place of a position that the tree does not hold.
NO_ROW = -1  # That of a step which is not the player's own choice.


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """How to play one game: a table of chances by situation. Give it wherever a strategy is asked for."""

    game: Game
    links: NDArray[np.int64]
    chances: NDArray[Any]  # [row, holding]. A grid of solutions has an axis for each stake before these.
    roots: NDArray[np.int64]  # [stack from 1, seat], the last for all deeper stacks too; or else [summary].
    name: str = ""  # That of the file that it came from.

    @property
    def summarised(self) -> bool:
        return self.roots.ndim == 1

    def at(self, position: Position) -> dict[Action, Vector]:
        """Each action's chance with each hand: a card of a small deck, or a class of hold'em hand."""
        hand, found = position.hand, dict[Action, Vector]()
        if self.summarised:
            place = int(self.roots[summary_of(hand)])
            columns = _bands_of_classes()
        else:
            place = find_place(self.links, self.roots.ravel(), hand)  # type: ignore[arg-type]
            hands = self.chances.shape[-1] if hand.rules.holdem else hand.rules.deck
            columns = np.arange(hands) * self.chances.shape[-1] // hands
        for step, row in steps_at(self.links, place):  # type: ignore[arg-type]
            action = position.nearest(sized(step, hand))
            found[action] = found.get(action, 0) + self.chances[row, columns]
        return found

    def save(self, path: str | PathLike[str]) -> None:
        """Write a `.policy` file, which is only data."""
        check_target(path, (SUFFIX,))
        write_file(path, self.to_bytes())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Policy":
        """Read a `.policy` file. Its strategy is named by the file's stem."""
        return replace(cls.from_bytes(read_bytes(path), str(path)), name=Path(path).stem)

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez_compressed(content, **self._tables())  # type: ignore[arg-type]
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, place: str) -> "Policy":
        """Only a policy on the situations of `blank_policy` is taken, so that every index in it is sound."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.FILE_BYTES.check(sum(part.file_size for part in archive.infolist()), place)
            tables = dict(np.load(io.BytesIO(content), allow_pickle=False))
            if (version := int(tables["version"])) > VERSION:
                raise InputError(f"{place} is a policy of version {quote(version)}. Upgrade pokermodel.")
            with placed(place):
                found = cls._of(tables)
            blank = blank_policy(found.game.rules(Stakes(deck=min(found.chances.shape[1], len(RANKS)))))
            chances = found.chances.astype(float)
            is_sound = np.array_equal(found.links, blank.links) and chances.shape == blank.chances.shape
            is_sound = is_sound and bool(chances.min() >= 0) and np.allclose(blank.totals(chances), 1)
        except InputError:
            raise
        except Exception:  # NumPy and zipfile have many ways to say it.
            is_sound = False
        if not is_sound:
            raise InputError(f"{place} is not a policy file, or is damaged.")
        return replace(blank, chances=chances)

    def totals(self, amounts: NDArray[Any]) -> NDArray[Any]:
        """In each row of an array like `chances`, the sum over all the rows of its situation."""
        starts, counts = self._situations
        return np.repeat(np.add.reduceat(amounts, starts, axis=-2), counts, axis=-2)

    def places(self) -> Iterator[int]:
        place = 0
        while place < len(self.links):
            yield place
            place += 1 + 3 * int(self.links[place])

    @cached_property
    def _situations(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The first row of each place where a player chooses, and the number of its rows."""
        firsts = np.array([self.links[place + 3] for place in self.places() if self.links[place]])
        return firsts[firsts != NO_ROW], np.diff([*firsts[firsts != NO_ROW], self.chances.shape[-2]])

    def store(self, name: str) -> None:
        """Put it among the tables that come with the package."""
        save_tables(name, self._tables())

    @classmethod
    def stored(cls, name: str) -> "Policy":
        return cls._of(load_tables(name))

    def _tables(self) -> Tables:
        heading = {"version": np.array(VERSION), "game": np.array(str(self.game))}
        return heading | {"links": self.links, "chances": self.chances, "roots": self.roots}

    @classmethod
    def _of(cls, tables: Tables) -> "Policy":
        return cls(parse_game(tables["game"].item()), tables["links"], tables["chances"], tables["roots"])

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # Without what is cached.

    def __repr__(self) -> str:
        return f"<Policy {self.name + ' ' if self.name else ''}for {self.game.name}>"


@cache
def _bands_of_classes() -> NDArray[np.int64]:
    hand = Hand(rules=parse_game("preflop").rules())
    return np.array([band_of(preflop_equity(one, other, 2), hand) for one, other in class_deals().cards])


def blank_policy(rules: Rules) -> Policy:
    """An even choice in every situation that a learner tells apart. Suits make no difference to those."""
    return _blank_policy(rules.game, rules.deck)


@lru_cache(maxsize=16)
def _blank_policy(game: Game, deck: int) -> Policy:
    rules = game.rules(Stakes(deck=deck))
    if game.holdem or not game.solvable:
        tree, rows, places = TreeBuilder(), list[Vector](), []
        for steps in steps_by_summary(rules):
            ends = [(step, LOST, row) for row, step in enumerate(steps, len(rows))]
            places.append(tree.place(ends) if steps else LOST)
            rows += [np.full(BANDS, 1 / len(steps)) for _ in steps]
        return tree.policy(game, rows, places)

    def even(position: Position) -> dict[Action, Vector]:
        actions = position.sensible_actions()
        return dict.fromkeys(actions, np.full(deck // rules.suits, 1 / len(actions)))

    return tabulate([Position.start(rules, rules.most_lost(limits.CHIPS.most))], even, alike=rules.suits)


class TreeBuilder:
    """Builds the links of a policy, from its ends up."""

    def __init__(self) -> None:
        self._links: list[int] = []

    def place(self, children: Iterable[tuple[Step, int, int]]) -> int:
        """Add a place, given each child's step, place and row."""
        numbers, place = [number for child in children for number in child], len(self._links)
        self._links += [len(numbers) // 3, *numbers]
        return place

    def policy(self, game: Game, chances: Any, roots: Sequence[Any]) -> Policy:
        return Policy(game, np.array(self._links, np.int64), np.array(chances), np.array(roots, np.int64))


def pack(
    game: Game, roots: Sequence[Sequence[N]], children: Callable[[N], Iterable[tuple[Step, N, Vector | None]]]
) -> tuple[Policy, dict[N, int]]:
    """All that can be reached, and each node's place. A child that is the player's choice has a row."""
    tree, rows, places = TreeBuilder(), list[Vector](), dict[N, int]()

    def place(node: N) -> int:
        if node not in places:
            below = []  # The rows of one place follow each other, after all those below it.
            for step, child, row in [(step, place(child), row) for step, child, row in children(node)]:
                below.append((step, child, NO_ROW if row is None else len(rows)))
                rows.extend([] if row is None else [row])
            places[node] = tree.place(below)
        return places[node]

    starts = [[place(root) for root in seats] for seats in roots]
    return tree.policy(game, rows, starts), places


def step_for(action: Action, sizing: Sizing) -> Step:
    return action if sizing == Sizing.ANY else min(action, LEAST_RAISE)


def tabulate(roots: Sequence[Position], chances: Chances, alike: int = 1) -> Policy:
    """The policy that has these chances, from a start for each stack. So many board cards are `alike`."""
    rules = roots[0].hand.rules

    def children(position: Position) -> Iterator[tuple[Step, Position, Vector | None]]:
        if position.spot.actor == DEALER:
            dealt = [position.after(card) for card in range(0, rules.deck, alike)]
            yield from ((card, dealt[card // alike], None) for card in range(rules.deck))
        elif position.spot.actor >= 0:
            for action, row in chances(position).items():
                yield step_for(action, rules.sizing), position.after(action), row

    return pack(rules.game, [(root, root) for root in roots], children)[0]


def link_at(links: Span[int], place: int, number: int) -> tuple[Step, int, int]:
    """The step, the place and the row of one of a place's children."""
    link = place + 1 + 3 * number
    return int(links[link]), int(links[link + 1]), int(links[link + 2])


def child_of(links: Span[int], place: int, step: Step) -> int:
    for number in range(0 if place == LOST else int(links[place])):
        taken, child, _ = link_at(links, place, number)
        if taken == step:
            return child
    return LOST


def find_place(links: Span[int], roots: Span[int], hand: Hand) -> int:
    """Follow a hand's moves and board. A raise beyond the shorter stack counts as all-in."""
    root = 2 * (min(hand.effective_stack, len(roots) // 2) - 1) + hand.actor
    place, dealt = int(roots[root]) if hand.move_count < LOGGED_MOVES else LOST, 0
    for index in range(hand.move_count + 1):
        street = hand.moves[index].street if index < min(hand.move_count, LOGGED_MOVES) else hand.street
        if dealt < hand.rules.board_sizes[street]:
            place, dealt = child_of(links, place, hand.board[dealt]), dealt + 1
        if index < hand.move_count:
            move, step = hand.moves[index], LEAST_RAISE
            if hand.rules.sizing == Sizing.ANY:
                step = min(move.bet, hand.effective_stack - hand.rules.ante)
            place = child_of(links, place, step if move.kind == Kind.RAISE else CALL)
    return place


def steps_at(links: Span[int], place: int) -> list[tuple[Step, int]]:
    """Each step from a place, and its row. There is none from LOST."""
    return [link_at(links, place, number)[::2] for number in range(0 if place == LOST else links[place])]


def drawn_step(
    links: Span[int], chances: Span[float], place: int, holdings: int, holding: int, draw: float
) -> Step:
    """The step from a place, for a random number from 0 up to 1."""
    step, total = FOLD, 0.0
    for number in range(int(links[place])):
        taken, _, row = link_at(links, place, number)
        chance = float(chances[row * holdings + holding])
        if chance > 0:
            step, total = taken, total + chance
            if draw < total:
                break
    return step
