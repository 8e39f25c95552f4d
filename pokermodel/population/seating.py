"""The ways to put the living at tables. Each fills `world.seated`, with a random button at every table."""

import numpy as np

from pokermodel._compile import Rng, Span, part
from pokermodel.population.world import World


def seat_at_random(world: World, rng: Rng) -> None:
    """Full tables, and one short one for whoever is left. An agent left alone sits out."""
    _shuffle_living(world, rng)
    tables = 0
    for start in range(0, world.now.alive - 1, world.seats):
        world.table_ends[tables] = min(start + world.seats, world.now.alive)
        tables += 1
    world.now.table_count = tables


def seat_by_stakes(world: World, rng: Rng) -> None:
    """The same tables, filled in order of stack. Who sits out is still left to chance."""
    seat_at_random(world, rng)
    players = world.table_ends[world.now.table_count - 1] if world.now.table_count else 0
    agents, stacks = np.empty(players, np.int64), np.empty(players, np.int64)
    for place in range(players):
        agents[place], stacks[place] = world.seated[place], world.rows[world.seated[place]].stack
    for place, source in enumerate(np.argsort(-stacks, kind="mergesort")):
        world.seated[place] = agents[source]
    start = 0
    for end in part(world.table_ends, 0, world.now.table_count):
        _shuffle(part(world.seated, start, end - start), rng)
        start = end


def seat_on_network(world: World, rng: Rng) -> None:
    """In random order, each free agent hosts a table of its free neighbours. With none, it sits out."""
    _shuffle_living(world, rng)
    hosts, free = np.empty(world.now.alive, np.int64), np.zeros(len(world.rows), np.bool_)
    for place in range(world.now.alive):
        hosts[place] = world.seated[place]
        free[hosts[place]] = True
    start = tables = 0
    for turn in range(len(hosts)):
        host = int(hosts[turn])
        if not free[host]:
            continue
        world.seated[start], guests, seen = host, 0, 0
        for neighbour in world.neighbours_of(host):  # A reservoir sample, so that all are as likely.
            if free[neighbour]:
                seen += 1
                chair = guests if guests < world.seats - 1 else rng.below(seen)
                if chair < world.seats - 1:
                    world.seated[start + 1 + chair], guests = neighbour, max(guests, chair + 1)
        if guests:
            players = part(world.seated, start, guests + 1)
            for agent in players:
                free[agent] = False
            _shuffle(players, rng)
            start += guests + 1
            world.table_ends[tables] = start
            tables += 1
    world.now.table_count = tables


def _shuffle_living(world: World, rng: Rng) -> None:
    for place in range(world.now.alive):
        world.seated[place] = world.living[place]
    _shuffle(part(world.seated, 0, world.now.alive), rng)


def _shuffle(agents: Span[int], rng: Rng) -> None:
    for place in range(1, len(agents)):
        other = rng.below(place + 1)
        agents[place], agents[other] = agents[other], agents[place]
