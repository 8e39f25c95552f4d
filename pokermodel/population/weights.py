"""What the choose and learn phases do with one agent's weights."""

from pokermodel._compile import Rng, Span, part
from pokermodel.population.state import RunState


def strategy_at(weights: Span[float], point: float) -> int:
    """The strategy whose weight covers this point, when the weights are laid end to end."""
    chosen, below = 0, 0.0
    for strategy in range(len(weights) - 1):
        below += weights[strategy]
        chosen += int(below <= point)
    return chosen


def update_strategy(state: RunState, agent: int, rng: Rng) -> None:
    """Total the weights, and switch to the heaviest strategy if it outweighs the agent's. Ties are drawn."""
    row, weights = state.rows[agent], state.weights_of(agent)
    total = heaviest = 0.0
    for weight in weights:
        total += weight
        heaviest = weight if weight > heaviest else heaviest
    row.total_weight = total
    if weights[row.strategy] < heaviest:
        ties = 0
        for strategy in range(len(weights)):
            if weights[strategy] == heaviest:
                ties += 1
                row.strategy = strategy if rng.below(ties) == 0 else row.strategy


def draw_peer(state: RunState, agent: int, rng: Rng) -> int:
    """Another living agent, or on a network a living neighbour. The agent has just played, so one exists."""
    pool = state.neighbours_of(agent) if len(state.links) else part(state.living, 0, state.now.alive)
    while True:
        peer = pool[rng.below(len(pool))]
        if peer != agent and state.rows[peer].alive:
            return peer
