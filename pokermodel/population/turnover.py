"""Birth, and what becomes of agents who cannot pay the big blind and ante: a function for each `on_broke`."""

import math

import numpy as np

from pokermodel._compile import Rng, call, compiled, part
from pokermodel.base.rng import subkey
from pokermodel.game.actions import Kind
from pokermodel.game.hand import GENERATION
from pokermodel.population.state import NO_PARENT, AgentRow, RunState, Stream, start_learning


@compiled
def populate(state: RunState) -> None:
    """Start an agent in every row. The caller has set each row's `strategy`, and cleared the weights."""
    for agent in range(len(state.rows)):
        row = state.rows[agent]
        state.learning.weights_of(agent)[row.strategy] = row.total_weight = 1.0
        row.number = agent
        _begin_life(state, row)
        state.living[agent] = agent
    state.now.alive = len(state.rows)


@compiled
def start_founders(state: RunState) -> None:
    """What `populate` leaves out, because most learning rules do not need it."""
    key = subkey(subkey(state.key, 0), Stream.LEARNING)
    for agent in range(len(state.rows)):
        start_learning(state, agent, subkey(key, agent), False)


def restore_stacks(state: RunState) -> None:
    """Give every living agent the starting stack again, for `reset_stacks`."""
    entered = left = 0
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        entered, left = entered + max(state.stack - row.stack, 0), left + max(row.stack - state.stack, 0)
        row.stack = state.stack
    state.now.ledger.entered += entered
    state.now.ledger.left += left


def die(state: RunState, rng: Rng) -> None:
    """If nobody can pay, those with any chips play on, all in for the blinds, so that somebody wins."""
    living, survivors, anyone_can_pay = part(state.living, 0, state.now.alive), 0, False
    for agent in living:
        if not state.is_broke(state.rows[agent]):
            anyone_can_pay = True
            break
    for agent in living:
        row = state.rows[agent]
        if state.is_broke(row) and (anyone_can_pay or not row.stack):
            _go_broke(state, row)
            row.alive = False
        else:
            state.living[survivors] = agent
            survivors += 1
    state.now.alive = survivors


def rebuy(state: RunState, rng: Rng) -> None:
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        if state.is_broke(row):
            _go_broke(state, row)
            _give_stack(state, row)


def replace(state: RunState, rng: Rng) -> None:
    """A newborn takes the place, with the weights of a survivor drawn in proportion to chips."""
    living, chips = part(state.living, 0, state.now.alive), 0
    chips_up_to = np.empty(len(living), np.int64)
    for place in range(len(living)):
        row = state.rows[living[place]]
        chips += 0 if state.is_broke(row) else row.stack
        chips_up_to[place] = chips
    for agent in living:
        row = state.rows[agent]
        if not state.is_broke(row):
            continue
        _go_broke(state, row)
        if not state.departed[agent].unique_id:
            state.departed[agent] = row
        row.parent_id, parent = 0, agent  # With no survivor at all, it takes after the dead agent.
        if rng.random() < state.learning.experience.mutation:
            row.strategy, parent = rng.below(state.strategy_count), NO_PARENT
        elif chips:
            chip = min(rng.below(chips), chips - 1)
            parent = living[int(np.searchsorted(chips_up_to, chip, side="right"))]
            _inherit(state, agent, parent)
        row.number += GENERATION
        _begin_life(state, row)
        start_learning(state, agent, subkey(rng.key, agent + 1), parent != NO_PARENT)
        if state.evolution.pass_to_newborn.address:
            state.evolution.newborn, state.evolution.parent = agent, parent
            # It goes on with the newborn's own stream, so that the draws of parents stay the same.
            call(state.evolution.pass_to_newborn, state.evolution, state.learning.experience._own.rng)
        _erase_memories_of(state, agent)


def _erase_memories_of(state: RunState, agent: int) -> None:
    """Erase what strategies remember about this row, because a new agent now has it."""
    for memory in state.memories:
        for byte in range(agent * memory.record_size, (agent + 1) * memory.record_size):
            memory.bytes[byte] = False


def _go_broke(state: RunState, row: AgentRow) -> None:
    state.deaths[row.strategy_used] += 1
    state.now.busts += 1
    state.now.ledger.left += row.stack
    row.stack = 0


def _give_stack(state: RunState, row: AgentRow) -> None:
    row.stack = state.stack
    state.now.ledger.entered += state.stack


def _inherit(state: RunState, agent: int, parent: int) -> None:
    for strategy in range(state.strategy_count):
        state.learning.weights_of(agent)[strategy] = state.learning.weights_of(parent)[strategy]
    state.rows[agent].parent_id = state.rows[parent].unique_id
    state.rows[agent].strategy = state.rows[parent].strategy


def _begin_life(state: RunState, row: AgentRow) -> None:
    _give_stack(state, row)
    state.now.last_id += 1
    row.unique_id, row.alive, row.strategy_used, row.previous_stack = (
        state.now.last_id,
        True,
        row.strategy,
        row.stack,
    )
    row.hands_survived = row.last_round = row.gain = row.in_pot = row.represented_rank = 0
    row.perceived_equity, row.last_action, row.bluffing = math.nan, Kind.NONE, False


ON_BROKE = {"die": die, "rebuy": rebuy, "replace": replace}
