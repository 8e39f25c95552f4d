"""Makes the stored equilibria of push-fold, Leduc and preflop. Nothing here is random.

In preflop each seat is solved in a game of its own, where it has a few sizes and its opponent has all those
of the ladder. So it is trained against every raise that it will have to read. A solution has a line for the
big blind, and one for each way in which the small blind can stay in. A line has a turn for each rung. After
a raise of its own at that turn it has a last turn, again for each rung, where it folds, calls or goes all-in.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pokermodel.cards.cards import CLASS_COUNT
from pokermodel.game.actions import CALL, FOLD, Action
from pokermodel.game.position import Position, Step
from pokermodel.game.rules import GAMES, Stakes
from pokermodel.solving import grids
from pokermodel.solving.cfr import Solver
from pokermodel.solving.deals import class_deals, deals_of
from pokermodel.solving.grids import ALL_IN, STORED_ONE
from pokermodel.solving.policy import LOST, NO_ROW, Policy, TreeBuilder, tabulate
from pokermodel.solving.push_fold import PushFoldStakes, equilibrium_chances
from pokermodel.solving.summaries import LEAST_RAISE

_ENDLESS = 10_000  # From about 1,000 big blinds, only aces play push-fold.
_LEDUC_ITERATIONS = 5_000

_CHIPS = 1000  # In a big blind.
_ITERATIONS = 200
_USUAL_ITERATIONS = 500  # Where the small blind is half the big one.
_LARGEST_RAISE = 0.5  # As a share of the stack. Beyond it, all-in serves as well.
_DEEP = 60  # From this stack on, the small blind may raise twice without going all-in.
_SIZED = (-3, -5)  # The steps that raise to three and to five times the bet.
_TOP, _LAST_TOP = 26, 8  # The rung of all-in, at a turn and at a last turn. The least raise is at 0.


def _ladder(tree: TreeBuilder, rungs: Iterable[int], called: int = LOST) -> int:
    return tree.place([*((LEAST_RAISE, place, NO_ROW) for place in rungs), (CALL, called, NO_ROW)])


def regenerate_push_fold() -> None:
    deep = (1 - step / grids.PUSH_DEEP_STEPS for step in range(grids.PUSH_DEEP_STEPS))
    stacks = [1 + step / 2 for step in range(grids.PUSH_EVEN_STEPS)]
    stacks += [*(grids.PUSH_EVEN_UP_TO / share for share in deep), _ENDLESS]
    blinds = np.linspace(0, 1, grids.PUSH_BLIND_STEPS + 1).tolist()
    chances = [[equilibrium_chances(PushFoldStakes(stack, blind)) for stack in stacks] for blind in blinds]
    push_fold_policy(np.rint(np.array(chances) * grids.PUSH_CERTAIN).astype(np.int16)).store("push_fold")


def push_fold_policy(chances: Any) -> Policy:
    tree = TreeBuilder()
    pushing, calling = (tree.place([(ALL_IN, LOST, row), (FOLD, LOST, NO_ROW)]) for row in range(2))
    return tree.policy(GAMES["push-fold"], chances, [(_ladder(tree, [calling]), pushing)])


def regenerate_leduc() -> None:
    """For every stack that can run out, and for deep ones."""
    rules, solvers = GAMES["leduc"].rules(), {}
    for stack in range(1, rules.most_lost(10**6) + 1):
        solvers[stack] = Solver(Position.start(rules, stack), deals_of(rules))
        solvers[stack].iterate(_LEDUC_ITERATIONS)

    def chances(position: Position) -> dict[Action, Any]:
        found = solvers[position.hand.effective_stack].at(position)
        return {action: row.round(6) for action, row in found.items()}

    tabulate([solver.positions[0] for solver in solvers.values()], chances).store("leduc")


def preflop_tree() -> tuple[Policy, int]:
    """A policy with no chances yet, and the number of its rows."""
    tree, rows = TreeBuilder(), 4  # The first rows are those of the small blind's first move.

    def turn(steps: Iterable[Step], after: Any = lambda step: LOST) -> int:
        nonlocal rows
        numbered = [(step, rows + number) for number, step in enumerate(steps)]
        rows += len(numbered)
        return tree.place([(FOLD, LOST, NO_ROW), *((step, after(step), row) for step, row in numbered)])

    def last_turns(step: Step) -> int:
        if step not in _SIZED:
            return LOST
        return _ladder(tree, [turn((CALL, ALL_IN)) for _ in range(_LAST_TOP + 1)])

    def line(step: Step = CALL) -> int:
        if step == ALL_IN:
            return LOST
        *rungs, called = (turn((CALL, *_SIZED, ALL_IN), last_turns) for _ in range(_TOP + 2))
        return _ladder(tree, rungs, called)

    big_blind, opening = line(), zip((CALL, *_SIZED, ALL_IN), range(4), strict=True)
    small_blind = tree.place([(FOLD, LOST, NO_ROW), *((step, line(step), row) for step, row in opening)])
    return tree.policy(GAMES["preflop"], [], [(big_blind, small_blind)]), rows


def _own_steps(stack: int, position: Position) -> dict[Step, Action]:
    spot = position.spot
    steps = {FOLD: FOLD, CALL: CALL} if spot.call else {CALL: CALL}
    if not spot.raises:
        return steps
    is_first = position.depth < 2 or (position.depth == 2 and position.history[0] == CALL)
    for step in _SIZED if is_first else _SIZED[: position.depth == 2 and stack > _DEEP * _CHIPS]:
        if -step * spot.bet <= _LARGEST_RAISE * stack:
            steps[step] = -step * spot.bet
    return steps | {ALL_IN: stack}


def _actions(seat: int, stack: int, position: Position) -> list[Action]:
    spot = position.spot
    if spot.actor == seat:
        return list(_own_steps(stack, position).values())
    top = _TOP if position.depth < 2 else _LAST_TOP
    sizes = np.geomspace(spot.bet, stack, (top + 1) * bool(spot.raises)).tolist()
    return [*(position.nearest(round(size)) for size in sizes), CALL, *[FOLD] * bool(spot.call)]


def as_bytes(chances: Any) -> Any:
    """Rounded so that each hand's chances still add up to 1. The traces of early iterations are dropped."""
    kept = np.where(chances < 1 / STORED_ONE, 0, chances)
    return np.diff(np.rint(np.cumsum(kept, axis=0) / kept.sum(axis=0) * STORED_ONE), axis=0, prepend=0)


def preflop_solution(folded: float, stack_bb: float) -> Any:
    """The rows of one point of the grid. A hand that never comes to a turn gets zeros, which pack well."""
    stack, (tree, row_count) = max(round(stack_bb * _CHIPS), _CHIPS + 1), preflop_tree()
    root = Position.start(GAMES["preflop"].rules(Stakes(round(folded * _CHIPS), _CHIPS)), stack)
    rows = np.zeros((row_count, CLASS_COUNT), np.uint8)

    def store(solver: Solver, seat: int, node: int, place: int, reach: Any) -> None:
        if not solver.children(node):
            return
        links = tree.links[place + 1 : place + 1 + 3 * tree.links[place]].reshape(-1, 3).tolist()
        if solver.positions[node].spot.actor != seat:
            for child, (_, below, _) in zip(solver.children(node), links, strict=False):
                store(solver, seat, child, below, reach)
            return
        by_step = {step: (below, row) for step, below, row in links}
        steps, chances = _own_steps(stack, solver.positions[node]), as_bytes(solver.chances(node))
        for step, child, chance in zip(steps, solver.children(node), chances, strict=True):
            below, row = by_step[step]
            if row != NO_ROW:
                rows[row] = chance * reach
            if below != LOST:
                store(solver, seat, child, below, reach & (chance > 0))

    for seat in range(2):
        solver = Solver(root, class_deals(), partial(_actions, seat, stack))
        solver.iterate(_USUAL_ITERATIONS if folded == 0.5 else _ITERATIONS)
        store(solver, seat, 0, tree.roots[0, seat], np.ones(CLASS_COUNT, bool))
    return rows


def regenerate_preflop() -> None:
    for place, folded in enumerate(grids.PREFLOP_BLINDS):
        chances = [preflop_solution(folded, stack) for stack in grids.PREFLOP_STACKS.tolist()]
        replace(preflop_tree()[0], chances=np.array(chances)).store(f"preflop_{place}")
