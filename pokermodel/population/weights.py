"""What the round does with one agent's weights."""

import math

from pokermodel._compile import Span, call, part, short_range
from pokermodel.learning.experience import NO_PEER, NO_WINNER
from pokermodel.learning.state import BadWeights
from pokermodel.population.state import RunState


def strategy_at(weights: Span[float], point: float) -> int:
    """The strategy whose weight covers this point, when the weights are laid end to end."""
    chosen, below = 0, 0.0
    for strategy in short_range(len(weights) - 1):
        below += weights[strategy]
        chosen += int(below <= point)
    return chosen


def update_strategy(state: RunState, agent: int) -> None:
    """Total the weights, and switch to the heaviest strategy if it outweighs the agent's. Ties are drawn."""
    row, weights = state.rows[agent], state.learning.chances_of(agent)
    total = heaviest = lightest = 0.0
    for strategy in short_range(len(weights)):
        weight = weights[strategy]
        total += weight
        heaviest = weight if weight > heaviest else heaviest
        lightest = weight if weight < lightest else lightest
    if (lightest < 0) | (not total < math.inf):
        raise BadWeights
    row.total_weight = total
    if weights[row.strategy] < heaviest:
        ties, rng = 0, state.learning.experience._own.rng
        for strategy in short_range(len(weights)):
            if weights[strategy] == heaviest:
                ties += 1
                row.strategy = strategy if rng.below(ties) == 0 else row.strategy


def draw_peer(state: RunState, agent: int) -> None:
    """Show it another living agent, or on a network a living neighbour. It has just played, so one exists."""
    experience = state.learning.experience
    pool = state.neighbours_of(agent) if len(state.links) else part(state.living, 0, state.now.alive)
    while True:
        peer = pool[experience._own.rng.below(len(pool))]
        row = state.rows[peer]
        if peer != agent and row.alive:
            experience._peer, experience._peer_used, experience._peer_gain = peer, row.strategy_used, row.gain
            return


def start_learning(state: RunState, agent: int, key: int, keep_weights: bool) -> None:
    """Give a new agent a fresh copy of the rule, and call its `start`."""
    learning, experience, row = state.learning, state.learning.experience, state.rows[agent]
    fresh = len(learning.memories) - learning.words
    for word in range(learning.words):
        learning.memories[agent * learning.words + word].bits = learning.memories[fresh + word].bits
    rule = learning.turn_to(agent, key)
    if keep_weights:
        experience._own.weights = learning.spare_weights
    for strategy in range(learning.strategies):
        experience._own.weights[strategy] = 1.0 if strategy == row.strategy else 0.0
    experience.used, experience.winner, experience._peer = row.strategy, NO_WINNER, NO_PEER
    experience.gain, experience.stack_before, experience.round = 0, row.stack, state.now.round
    learning.starting = True
    if learning.start.address:
        call(learning.start, rule, experience)
    weigh_again(state, agent, experience._own.rng.key)


def weigh_again(state: RunState, agent: int, key: int) -> None:
    """Bring an agent's chances and strategy up to date, after its weights have been set."""
    learning = state.learning
    rule = learning.turn_to(agent, key)
    if learning.choose.address:
        call(learning.choose, rule, learning.experience)
    update_strategy(state, agent)
