"""Solves heads-up preflop at each point of the grid in `preflop_grid.py`.

Each seat is solved in a game of its own, where it has a few sizes and its opponent has all those of the
grid. So it is trained against every raise that it will have to read. Nothing here is random.
"""

from functools import partial
from typing import Any

import numpy as np

from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.cards.stored_tables import save_tables
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.position import Position
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving import preflop_grid as grid
from pokermodel.solving.cfr import Solver
from pokermodel.solving.deals import class_deals

_CHIPS = 1000  # In a big blind.
_ITERATIONS = 200
_USUAL_ITERATIONS = 500  # Where the small blind is half the big one.
_LARGEST_RAISE = 0.5  # As a share of the stack. Beyond it, all-in serves as well.
_DEEP = 60  # From this stack on, the small blind may raise twice without going all-in.


def _own_moves(stack: int, position: Position) -> dict[int, Action]:
    spot = position.spot
    moves = {grid.FOLDING: FOLD, grid.CALLING: CALL} if spot.call else {grid.CALLING: CALL}
    if not spot.raises:
        return moves
    is_first = position.depth < 2 or (position.depth == 2 and position.history[0] == CALL)
    sized = (
        grid.TIMES_THE_BET
        if is_first
        else grid.TIMES_THE_BET[: position.depth == 2 and stack > _DEEP * _CHIPS]
    )
    for move, times in enumerate(sized, grid.SMALL_RAISE):
        if times * spot.bet <= _LARGEST_RAISE * stack:
            moves[move] = times * spot.bet
    return moves | {grid.ALL_IN: stack}


def _actions(seat: int, stack: int, position: Position) -> list[Action]:
    spot = position.spot
    if spot.actor == seat:
        return list(_own_moves(stack, position).values())
    steps = grid.STEPS if position.depth < 2 else grid.LAST_STEPS
    sizes = np.geomspace(spot.bet, stack, (steps + 1) * bool(spot.raises)).tolist()
    return [*(position.nearest(round(size)) for size in sizes), CALL, *[FOLD] * bool(spot.call)]


def _as_bytes(chances: Any) -> Any:
    """Rounded so that each hand's chances still add up to 1. The traces of early iterations are dropped."""
    kept = np.where(chances < 1 / grid.CERTAIN, 0, chances)
    return np.diff(np.rint(np.cumsum(kept, axis=0) / kept.sum(axis=0) * grid.CERTAIN), axis=0, prepend=0)


def _store(solver: Solver, stack: int, rows: Any, node: int, row: int, reach: Any, is_last: bool) -> None:
    """Write a turn and those below it. A hand that never comes there gets zeros, which pack well."""
    moves = _own_moves(stack, solver.positions[node])
    for move, child, chance in zip(
        moves, solver.children(node), _as_bytes(solver.chances(node)), strict=True
    ):
        if move != grid.FOLDING:
            rows[row + (min(move - 1, 1) if is_last else move - 1)] = chance * reach
        for size, below in enumerate(solver.children(child)):
            if solver.children(below):
                start = grid.last_row(row, move, size) if row else grid.turn_row(move, size)
                _store(solver, stack, rows, below, start, reach & (chance > 0), is_last=row > 0)


def solution(folded: float, stack_bb: float, iterations: int) -> Any:
    """The rows of one point of the grid."""
    stack = max(round(stack_bb * _CHIPS), _CHIPS + 1)
    root = Position.start(GAMES["preflop"].rules(Stakes(round(folded * _CHIPS), _CHIPS)), stack)
    rows, everything = np.zeros((grid.ROWS, CLASS_COUNT), np.uint8), np.ones(CLASS_COUNT, bool)
    for seat in range(2):
        solver = Solver(root, class_deals(), partial(_actions, seat, stack))
        solver.iterate(iterations)
        if seat == root.spot.actor:
            _store(solver, stack, rows, 0, 0, everything, is_last=False)
            continue
        for size, node in enumerate(solver.children(0)):
            if solver.children(node):
                _store(solver, stack, rows, node, grid.turn_row(grid.BIG_BLIND_LINE, size), everything, False)
    return rows


def iterations_for(folded: float) -> int:
    return _USUAL_ITERATIONS if folded == 0.5 else _ITERATIONS


def regenerate() -> None:
    for place, folded in enumerate(grid.FOLDED):
        chances = [solution(folded, stack, iterations_for(folded)) for stack in grid.STACKS.tolist()]
        save_tables(f"preflop_{place}", {"chances": np.array(chances)})
