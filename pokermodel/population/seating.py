"""The ways to put the living at tables. Each fills `state.seated`, with a random button at every table."""

import numpy as np

from pokermodel._compile import Rng, Span, part
from pokermodel.population.state import RunState


def seat_at_random(state: RunState, rng: Rng) -> None:
    """Full tables, and one short one for whoever is left. An agent left alone sits out."""
    _shuffle_living(state, rng)
    tables = 0
    for start in range(0, state.now.alive - 1, state.seats):
        state.table_ends[tables] = min(start + state.seats, state.now.alive)
        tables += 1
    state.now.table_count = tables


def seat_by_stakes(state: RunState, rng: Rng) -> None:
    """The same tables, filled in order of stack. Who sits out is still left to chance."""
    seat_at_random(state, rng)
    players = state.table_ends[state.now.table_count - 1] if state.now.table_count else 0
    agents, stacks = np.empty(players, np.int64), np.empty(players, np.int64)
    for place in range(players):
        agents[place], stacks[place] = state.seated[place], state.rows[state.seated[place]].stack
    for place, source in enumerate(np.argsort(-stacks, kind="mergesort")):
        state.seated[place] = agents[source]
    start = 0
    for end in part(state.table_ends, 0, state.now.table_count):
        _shuffle(part(state.seated, start, end - start), rng)
        start = end


def seat_on_network(state: RunState, rng: Rng) -> None:
    """In random order, each free agent hosts a table of its free neighbours. With none, it sits out."""
    _shuffle_living(state, rng)
    hosts, free = np.empty(state.now.alive, np.int64), np.zeros(len(state.rows), np.bool_)
    for place in range(state.now.alive):
        hosts[place] = state.seated[place]
        free[hosts[place]] = True
    start = tables = 0
    for turn in range(len(hosts)):
        host = int(hosts[turn])
        if not free[host]:
            continue
        state.seated[start], guests, seen = host, 0, 0
        for neighbour in state.neighbours_of(host):  # A reservoir sample, so that all are as likely.
            if free[neighbour]:
                seen += 1
                chair = guests if guests < state.seats - 1 else rng.below(seen)
                if chair < state.seats - 1:
                    state.seated[start + 1 + chair], guests = neighbour, max(guests, chair + 1)
        if guests:
            players = part(state.seated, start, guests + 1)
            for agent in players:
                free[agent] = False
            _shuffle(players, rng)
            start += guests + 1
            state.table_ends[tables] = start
            tables += 1
    state.now.table_count = tables


def _shuffle_living(state: RunState, rng: Rng) -> None:
    for place in range(state.now.alive):
        state.seated[place] = state.living[place]
    _shuffle(part(state.seated, 0, state.now.alive), rng)


def _shuffle(agents: Span[int], rng: Rng) -> None:
    for place in range(1, len(agents)):
        other = rng.below(place + 1)
        agents[place], agents[other] = agents[other], agents[place]
