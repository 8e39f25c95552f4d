"""Birth, and what becomes of agents who cannot pay the big blind and ante: a function for each `on_broke`."""

import math

import numpy as np

from pokermodel._compile import Rng, compiled, part
from pokermodel.game.actions import Kind
from pokermodel.population.world import Row, World


@compiled
def populate(world: World) -> None:
    """Bring every row to life, as an agent of its `lead` strategy."""
    for agent in range(len(world.rows)):
        _start_afresh(world, agent, world.rows[agent].lead)
        _begin_life(world, world.rows[agent])
        world.living[agent] = agent
    world.now.alive = len(world.rows)


def die(world: World, rng: Rng) -> None:
    survivors = 0
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        if world.is_broke(row):
            _go_broke(world, row)
            row.alive = False
        else:
            world.living[survivors] = agent
            survivors += 1
    world.now.alive = survivors


def rebuy(world: World, rng: Rng) -> None:
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        if world.is_broke(row):
            _go_broke(world, row)
            _give_stack(world, row)


def replace(world: World, rng: Rng) -> None:
    """A newborn takes the place, with the weights of a survivor drawn in proportion to chips."""
    living, chips = part(world.living, 0, world.now.alive), 0
    chips_up_to = np.empty(len(living), np.int64)
    for place in range(len(living)):
        row = world.rows[living[place]]
        chips += 0 if world.is_broke(row) else row.stack
        chips_up_to[place] = chips
    for agent in living:
        row = world.rows[agent]
        if not world.is_broke(row):
            continue
        _go_broke(world, row)
        if rng.random() < world.tuning.mutation:
            _start_afresh(world, agent, rng.below(world.strategy_count))
        elif chips:  # With no survivor at all, the newborn has only its predecessor to take after.
            chip = min(rng.below(chips), chips - 1)
            _inherit(world, agent, living[int(np.searchsorted(chips_up_to, chip, side="right"))])
        _begin_life(world, row)
        _be_forgotten(world, agent)


def _be_forgotten(world: World, agent: int) -> None:
    """What strategies knew about the dead does not hold for the newborn."""
    for memory in world.memories:
        for byte in range(agent * memory.record_size, (agent + 1) * memory.record_size):
            memory.bytes[byte] = False


def _go_broke(world: World, row: Row) -> None:
    world.deaths[row.strategy] += 1
    world.now.busts += 1
    world.now.ledger.left += row.stack
    row.stack = 0


def _give_stack(world: World, row: Row) -> None:
    row.stack = world.stack
    world.now.ledger.entered += world.stack


def _inherit(world: World, agent: int, parent: int) -> None:
    for strategy in range(world.strategy_count):
        world.weights_of(agent)[strategy] = world.weights_of(parent)[strategy]
    world.rows[agent].lead = world.rows[parent].lead
    world.rows[agent].total_weight = world.rows[parent].total_weight


def _start_afresh(world: World, agent: int, own: int) -> None:
    row, weights = world.rows[agent], world.weights_of(agent)
    row.lead, row.total_weight = own, 0.0
    for strategy in range(len(weights)):
        weights[strategy] = world.starting_weight if world.starting_weight else int(strategy == own)
        row.total_weight += weights[strategy]


def _begin_life(world: World, row: Row) -> None:
    _give_stack(world, row)
    world.now.last_id += 1
    row.unique_id, row.alive, row.strategy, row.previous_stack = world.now.last_id, True, row.lead, row.stack
    row.hands_survived = row.last_round = row.gain = row.in_pot = row.represented_rank = 0
    row.perceived_equity, row.last_action, row.bluffing = math.nan, Kind.NONE, False


ON_BROKE = {"die": die, "rebuy": rebuy, "replace": replace}
