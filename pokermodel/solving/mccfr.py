"""Trains the blueprints by Monte Carlo CFR (Lanctot and others, 2009), on the betting engine.

A deal is a board and many holdings for each seat, from two halves of the deck so that any two can meet. One
seat tries every step at each of its turns, and the other plays one at random, with all its holdings at once.
Later deals weigh more. Threads share one table without locks, so only one thread repeats exactly.
"""

import math
import sys
from typing import Any

import numpy as np

from pokermodel._compile import (
    Array,
    Rng,
    Span,
    Struct,
    array,
    compiled,
    copy_bytes,
    short_range,
    stoppable_pool,
)
from pokermodel.base.rng import subkey
from pokermodel.base.slices import usable_cores
from pokermodel.cards.cards import DECK_SIZE, card_mask, hand_class
from pokermodel.cards.evaluator import evaluate
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE, look_up, unpack
from pokermodel.cards.strength import strength_counts
from pokermodel.game import betting
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.deck import FULL_BOARD, board_mask
from pokermodel.game.hand import NOBODY, Hand, used_bytes
from pokermodel.game.rules import GAMES, Game, Sizing, Stakes, Street
from pokermodel.solving.abstraction import (
    BUCKETS,
    MOST_STEPS,
    blurred,
    bucket_of,
    least_chances,
    line_of,
    lines_of,
    nearest_depths,
)
from pokermodel.solving.build import as_bytes
from pokermodel.solving.policy import LOST, Policy, TreeBuilder
from pokermodel.solving.summaries import sized

DEALS = {"limit": 3_000_000, "no-limit": 1_500_000}
_STAKES = Stakes(small_blind=10, big_blind=20)  # Chips enough that a share of the pot is hardly rounded.
_OTHER_STACKS, _SHORTEST, _DEEPEST = 0.25, 5, 150  # The share of deals that are not at the usual stack.
_BATCH, _HOLDINGS, _MOST_TURNS = 1000, 32, 32
# Lines and buckets forget how they were reached, so a regret counts by the chance that the seat plays its way
# there. Each step has this much added to its chance, so that it also learns where it would not go.
_STRAYING = 0.05
_EXPLORING = 0.2  # The share of the opponent's steps that are drawn evenly, so that rare lines come up.
_TINY = 1e-20  # The least regret and reach. Where no step has more regret, all are as likely.
_REGRETS, _PLAYED = range(2)


class _Turn(Struct):
    """One at which the learning seat tries its steps, one after another."""

    hand: Hand
    line: int
    step: int
    action: int  # That of the last step that was played out.
    reach: Array[float] = array(_HOLDINGS)  # The weight of each of the opponent's holdings.
    weights: Array[float] = array(_HOLDINGS)  # How much the regrets of each of its own holdings count.
    chances: Array[Array[float]] = array(MOST_STEPS, _HOLDINGS)
    values: Array[Array[float]] = array(MOST_STEPS, _HOLDINGS)


class _Range(Struct):
    """One seat's holdings, from the worst at a showdown up."""

    values: Array[int] = array(_HOLDINGS)
    buckets: Array[Array[int]] = array(len(Street), _HOLDINGS)


class _Trainer(Struct):
    rng: Rng
    weight: float
    usual_stack: int
    equities: Span[int]
    counts: Span[int]  # Of the steps on each line.
    steps: Span[int]
    ranges: Array[_Range] = array(2)
    beaten: Array[int] = array(_HOLDINGS)  # How many of the opponent's holdings each of the learner's beats,
    matched: Array[int] = array(_HOLDINGS)  # and beats or ties.
    reach_below: Array[float] = array(_HOLDINGS + 1)
    turns: Array[_Turn] = array(_MOST_TURNS)  # The first stands for the deal.


def train(game: Game, deals: int, workers: int | None = None) -> Policy:
    """A policy whose roots are the lines of `abstraction.py`. Its chances are in 255ths."""
    rules = game.rules(_STAKES)
    lines = [steps for _, steps in lines_of(rules.sizing)]
    counts = np.array([len(steps) for steps in lines])
    steps = np.array([[*each, *[CALL] * (MOST_STEPS - len(each))] for each in lines])
    room = np.full(len(lines) * BUCKETS * 16 + 16, 0, np.float32)  # Each cell is to fill one cache line.
    table = room[-room.ctypes.data % 64 // 4 :][: len(room) - 16].reshape(len(lines), BUCKETS, 2, 8)
    batches, equities = math.ceil(deals / _BATCH), STORE.get(COUNTS_WORTH_A_TABLE)

    def play(batch: int) -> None:
        trainer = _Trainer(equities=equities, counts=counts, steps=steps, usual_stack=game.usual_stack_bb)
        trainer.rng.key, trainer.weight = subkey(0, batch), (batch + 1) / batches
        trainer.turns[1].hand.rules = rules
        _play_deals(trainer, table, min(deals, _BATCH))

    with stoppable_pool(workers or usable_cores()) as pool:
        for done, _ in enumerate(pool.map(play, range(batches)), 1):
            print(f"{game.name}: {done / batches:.0%}", end="\r", file=sys.stderr)
    return _average_policy(game, table[:, :, _PLAYED])


def _average_policy(game: Game, played: Any) -> Policy:
    """From the weight of each line, bucket and step."""
    rules, tree, rows, places = game.rules(), TreeBuilder(), list[Any](), []
    for (street, steps), weights in zip(lines_of(rules.sizing), played, strict=True):
        ends = [(step, LOST, row) for row, step in enumerate(steps, len(rows))]
        places.append(tree.place(ends) if weights.any() else LOST)
        if weights.any():
            weights = blurred(weights.T[: len(steps)].astype(float), street)
            weights[steps.index(CALL), ~weights.any(axis=0)] = 1  # A holding that never came here.
            weights /= weights.sum(axis=0)
            least = np.minimum(least_chances(len(places) - 1, steps)[:, None], weights.max(axis=0))
            weights[weights < least * (rules.sizing != Sizing.FIXED)] = 0
            rows += list(as_bytes(weights / weights.sum(axis=0)))
    return tree.policy(
        game, np.array(rows, np.uint8), np.take(places, nearest_depths(played.any(axis=(1, 2)))).tolist()
    )


def regenerate() -> None:
    for name, deals in DEALS.items():
        train(GAMES[name], deals).store(f"blueprint_{name}")


@compiled
def _play_deals(trainer: _Trainer, table: Any, deals: int) -> None:
    deck, holes, first = np.arange(DECK_SIZE), np.zeros(_HOLDINGS, np.int64), trainer.turns[1]
    for _ in range(deals):
        for place in range(DECK_SIZE):
            other = trainer.rng.below(place + 1)
            deck[place], deck[other] = deck[other], deck[place]
        for seat in range(2):
            _deal_range(trainer, seat, deck, holes)
        stack = float(trainer.usual_stack)
        if trainer.rng.random() < _OTHER_STACKS:
            stack = _SHORTEST * math.exp(trainer.rng.random() * math.log(_DEEPEST / _SHORTEST))
        for seat in range(2):
            betting.clear_table(first.hand)
            for agent in range(2):
                betting.sit(first.hand, agent, int(stack * first.hand.rules.big_blind))
            betting.post_blinds(first.hand)
            for own in range(_HOLDINGS):
                beaten, matched, value = 0, 0, trainer.ranges[seat].values[own]
                for other in trainer.ranges[1 - seat].values:
                    beaten, matched = beaten + int(value > other), matched + int(value >= other)
                trainer.beaten[own], trainer.matched[own], first.reach[own] = beaten, matched, 1 / _HOLDINGS
                first.weights[own] = trainer.weight
            _traverse(trainer, table, seat)


def _deal_range(trainer: _Trainer, seat: int, deck: Any, holes: Any) -> None:
    """Each of the `holes` is a holding's value, and then a byte for each card."""
    hand, held, half = trainer.turns[1].hand, trainer.ranges[seat], (DECK_SIZE - FULL_BOARD) // 2
    for index in range(FULL_BOARD):
        hand.board[index] = deck[2 * half + index]
    for own in range(_HOLDINGS):
        place = trainer.rng.below(half)
        first, second = (
            deck[seat * half + place],
            deck[seat * half + (place + 1 + trainer.rng.below(half - 1)) % half],
        )
        value = evaluate(board_mask(hand, FULL_BOARD) + card_mask(first) + card_mask(second))
        holes[own] = value << 16 | first << 8 | second
    holes.sort()
    for own in range(_HOLDINGS):
        first, second = holes[own] >> 8 & 255, holes[own] & 255
        held.values[own], held.buckets[0][own] = holes[own] >> 16, hand_class(first, second)
        for street in range(1, hand.rules.streets):
            hand.street, hand.board_size = street, hand.rules.board_sizes[street]  # type: ignore[assignment]
            board = board_mask(hand, hand.board_size)
            ahead, tied, behind = strength_counts(card_mask(first) + card_mask(second), board)
            equity = strength = (ahead + tied / 2) / (ahead + tied + behind)
            if street != Street.RIVER:
                equity = unpack(look_up(trainer.equities, first, second, board), 1)
            held.buckets[street][own] = bucket_of(equity, strength, hand)


def _traverse(trainer: _Trainer, table: Any, seat: int) -> None:
    """Depth first. The seat's turns on the way down are kept in `turns`, since nothing here can recurse."""
    depth = 1
    while True:
        turn = trainer.turns[depth]
        if not _play_to_own_turn(trainer, table, turn, seat):
            depth -= 1
            _pay(trainer, turn, trainer.turns[depth])
        while depth and not _next_step(trainer, trainer.turns[depth]):
            depth -= 1
            _learn(trainer, table, trainer.turns[depth + 1], trainer.turns[depth])
        if not depth:
            return
        turn, below, depth = trainer.turns[depth], trainer.turns[depth + 1], depth + 1
        copy_bytes(below.hand, turn.hand, used_bytes(turn.hand))
        for each in range(_HOLDINGS):
            below.reach[each] = turn.reach[each]
            below.weights[each] = turn.weights[each] * (turn.chances[turn.step][each] + _STRAYING)
        betting.take_action(below.hand, turn.action)


def _play_to_own_turn(trainer: _Trainer, table: Any, turn: _Turn, seat: int) -> bool:
    """False if the hand ends first."""
    hand = turn.hand
    while hand.actor != NOBODY or betting.has_next_street(hand):
        if hand.actor == NOBODY:
            betting.next_street(hand)
            continue
        turn.line, turn.step, turn.action = line_of(hand, trainer.rng.random()), -1, FOLD
        count, buckets = trainer.counts[turn.line], trainer.ranges[hand.actor].buckets[hand.street]
        for own in range(_HOLDINGS):
            total = 0.0
            for step in short_range(count):
                turn.chances[step][own] = regret = max(table[turn.line, buckets[own], _REGRETS, step], _TINY)
                total += regret
            for step in short_range(count):
                turn.chances[step][own] *= 1 / total
        if hand.actor == seat:
            return True
        betting.take_action(hand, _action(trainer, turn, _opponents_step(trainer, table, turn)))
    return False


def _opponents_step(trainer: _Trainer, table: Any, turn: _Turn) -> int:
    """Draw a step, and narrow the opponent's range by it. Its chances count towards the average policy."""
    buckets = trainer.ranges[turn.hand.actor].buckets[turn.hand.street]
    left, chosen, chosen_share, total = trainer.rng.random(), 0, 1.0, _whole_reach(turn) + _TINY
    for step in short_range(trainer.counts[turn.line]):
        share = 0.0
        for own in range(_HOLDINGS):
            taken = turn.reach[own] * turn.chances[step][own]
            table[turn.line, buckets[own], _PLAYED, step] += trainer.weight * trainer.weight * taken
            share += taken
        share = (1 - _EXPLORING) * share / total + _EXPLORING / trainer.counts[turn.line]
        if left >= 0:
            left, chosen, chosen_share = left - share, step, share
    for own in range(_HOLDINGS):
        reach = turn.reach[own] * turn.chances[chosen][own] * (1 / chosen_share)
        turn.reach[own] = reach if reach > _TINY else 0.0
    return chosen


def _whole_reach(turn: _Turn) -> float:
    total = 0.0
    for reach in turn.reach:
        total += reach
    return total


def _action(trainer: _Trainer, turn: _Turn, step: int) -> int:
    return betting.nearest_legal(turn.hand, sized(trainer.steps[turn.line * MOST_STEPS + step], turn.hand))


def _next_step(trainer: _Trainer, turn: _Turn) -> bool:
    """Move on to the next step that has to be played out, if there is one."""
    lost = -_whole_reach(turn) * turn.hand.players[turn.hand.actor].put
    for step in range(turn.step + 1, trainer.counts[turn.line]):
        action = _action(trainer, turn, step)
        if action != turn.action:
            turn.step, turn.action = step, action
            return True
        for own in range(_HOLDINGS):
            turn.values[step][own] = lost if action == FOLD else turn.values[turn.step][own]
    return False


def _pay(trainer: _Trainer, end: _Turn, above: _Turn) -> None:
    """Give the turn above the values of a hand that has ended. Only the opponent can have folded."""
    stake, below = min(end.hand.players[0].put, end.hand.players[1].put), trainer.reach_below
    for other in range(_HOLDINGS):
        below[other + 1] = below[other] + end.reach[other]
    total = below[_HOLDINGS]
    for own in range(_HOLDINGS):
        lead = (
            below[trainer.beaten[own]] + below[trainer.matched[own]] - total if end.hand.live > 1 else total
        )
        above.values[above.step][own] = stake * lead


def _learn(trainer: _Trainer, table: Any, turn: _Turn, above: _Turn) -> None:
    """Add to the regrets, and give the turn above the values of this one."""
    count, buckets = trainer.counts[turn.line], trainer.ranges[turn.hand.actor].buckets[turn.hand.street]
    for own in range(_HOLDINGS):
        value = 0.0
        for step in short_range(count):
            value += turn.chances[step][own] * turn.values[step][own]
        for step in short_range(count):
            table[turn.line, buckets[own], _REGRETS, step] += turn.weights[own] * (
                turn.values[step][own] - value
            )
        above.values[above.step][own] = value
