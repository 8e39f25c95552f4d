"""A scenario's `arrivals`: between two rounds, some agents take up a strategy."""

from pokermodel._compile import Span, compiled, part
from pokermodel.base.rng import subkey
from pokermodel.population.state import RunState, Stream
from pokermodel.population.weights import weigh_again


@compiled
def take_up(state: RunState, strategy: int, count: int, number: int) -> None:
    """So many living agents, drawn evenly from those who play another, put all their weight on a strategy."""
    key = subkey(subkey(subkey(state.key, state.now.round), Stream.ARRIVALS), number)
    living, others = part(state.living, 0, state.now.alive), 0
    for agent in living:
        others += int(state.rows[agent].strategy != strategy)
    for agent in living:
        if state.rows[agent].strategy == strategy:
            continue
        state.rng.key = subkey(subkey(key, 0), agent)
        if state.rng.below(others) < count:
            _move_weight(state.learning.weights_of(agent), strategy)
            weigh_again(state, agent, subkey(subkey(key, 1), agent))
            count -= 1
        others -= 1


def _move_weight(weights: Span[float], strategy: int) -> None:
    total = 0.0
    for other in range(len(weights)):
        total += weights[other]
        weights[other] = 0.0
    weights[strategy] = max(total, 1.0)
