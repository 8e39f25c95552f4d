"""Solves Leduc hold'em for every stack that can run out, and for deep ones, as one playbook."""

from collections.abc import Iterator

import numpy as np

from pokermodel.cards.stored_tables import save_tables
from pokermodel.game.position import DEALER, Position, Step
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving.cfr import Solver
from pokermodel.solving.deals import Vector, deals_of
from pokermodel.solving.playbook import Playbook, pack

_ITERATIONS = 5_000
_RULES = GAMES["leduc"].rules(Stakes())
_Node = tuple[Solver, int]


def _children(node: _Node) -> Iterator[tuple[Step, _Node, Vector | None]]:
    solver, index = node
    for place, child in enumerate(solver.children(index)):
        is_card = solver.positions[index].spot.actor == DEALER
        row = None if is_card else solver.chances(index)[place].round(6)
        yield solver.positions[child].step, (solver, child), row


def solutions() -> tuple[Playbook, list[int]]:
    """The playbook, and its root for each stack from 1 up."""
    stacks = range(1, _RULES.most_lost(10**6) + 1)
    roots = [(Solver(Position.start(_RULES, stack), deals_of(_RULES)), 0) for stack in stacks]
    for solver, _ in roots:
        solver.iterate(_ITERATIONS)
    book = pack(roots, _RULES, lambda node: node[0].positions[node[1]].spot, _children)
    return book, [book.places[root] for root in roots]


def regenerate() -> None:
    book, roots = solutions()
    save_tables("leduc", {"links": book.links, "chances": book.chances, "roots": np.array(roots, np.int64)})
