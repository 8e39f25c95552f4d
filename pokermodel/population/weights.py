"""Agents' weights: choosing a strategy from them, and updating them by the learning rule."""

from pokermodel._compile import Rng, Span, call, part
from pokermodel.base.rng import subkey
from pokermodel.population.world import World


def choose_strategies(world: World, key: int) -> None:
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        row.choice = row.lead
        if world.draws and row.total_weight > 0:
            world.rng.key = subkey(key, agent)
            row.choice = _weight_at(world.weights_of(agent), world.rng.random() * row.total_weight)


def _weight_at(weights: Span[float], mark: float) -> int:
    """Which weight covers this mark, when they are laid end to end."""
    chosen, below = 0, 0.0
    for strategy in range(len(weights) - 1):
        below += weights[strategy]
        chosen += int(below <= mark)
    return chosen


def learn_from_hands(world: World, key: int) -> None:
    """Everyone who played this round and survived it learns, all from the round as it was played."""
    experience = world.experience
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        if row.last_round != world.now.round or world.is_broke(row):
            continue
        row.hands_survived += 1
        experience.weights, experience.rng.key = world.weights_of(agent), subkey(key, agent)
        experience.used, experience.winner = row.strategy, row.winner
        experience.gain, experience.stack_before = row.gain, row.previous_stack
        if world.compares:
            peer = world.rows[_draw_peer(world, agent, experience.rng)]
            experience.peer_used, experience.peer_gain = peer.strategy, peer.gain
        call(world.learn, experience, world.tuning)
        _update_lead(world, agent, experience.rng)


def _update_lead(world: World, agent: int, rng: Rng) -> None:
    """The lead changes only when it is overtaken, and then by a draw among the heaviest."""
    row, weights = world.rows[agent], world.weights_of(agent)
    total = heaviest = 0.0
    for weight in weights:
        total += weight
        heaviest = weight if weight > heaviest else heaviest
    row.total_weight = total
    if weights[row.lead] < heaviest:
        ties = 0
        for strategy in range(len(weights)):
            if weights[strategy] == heaviest:
                ties += 1
                row.lead = strategy if rng.below(ties) == 0 else row.lead


def _draw_peer(world: World, agent: int, rng: Rng) -> int:
    """Another agent who began the round alive: on a network, a neighbour. One who played always has one."""
    pool = world.neighbours_of(agent) if len(world.links) else part(world.living, 0, world.now.alive)
    while True:
        peer = pool[rng.below(len(pool))]
        if peer != agent and world.rows[peer].alive:
            return peer
