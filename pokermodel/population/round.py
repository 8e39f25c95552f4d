"""One round, in five phases: seat, choose, play, learn, and remove the broke.

The ways to seat and to go broke follow the phases. A run picks one of each, which the round calls by a hook.
"""

import math

import numpy as np

from pokermodel._compile import Rng, Span, call, compiled, not_inlined, part, prefetch, short_range
from pokermodel.base.rng import subkey
from pokermodel.game.actions import Kind
from pokermodel.game.betting import clear_table
from pokermodel.game.deck import SHOE_SIZE
from pokermodel.game.hand import GENERATION, NOBODY
from pokermodel.learning.rule import NO_WINNER
from pokermodel.population.state import (
    NO_PARENT,
    AgentRow,
    CensusRow,
    PlayRequest,
    RunState,
    Stream,
    draw_peer,
    start_learning,
    strategy_at,
    update_strategy,
    weigh_again,
)
from pokermodel.table.dealer import DEALER_STREAM, add_deck, play_from_shoe, seat_player, shuffle_shoe

_LOOKAHEAD = 12  # Seats. In a large population, an agent's row has to be fetched long before its hand.


def play_round(state: RunState) -> None:
    """Each phase has random numbers of its own, so a change to one does not disturb the others."""
    prepare_stacks(state)
    state.now.round += 1
    key = subkey(state.key, state.now.round)

    seat_agents(state, subkey(key, Stream.SEATING))
    choose_strategies(state, subkey(key, Stream.CHOICES))
    may_be_broke = play_tables(state, subkey(key, Stream.TABLES))
    learn(state, subkey(key, Stream.LEARNING))
    pass_on_values(state, subkey(key, Stream.HEREDITY))
    if may_be_broke:
        remove_broke(state, subkey(subkey(key, Stream.BIRTHS), 1))


@compiled
def play_rounds(state: RunState, request: PlayRequest) -> None:
    """The entry from Python. If fewer than two agents are left, the remaining censuses repeat the last."""
    count = state.strategy_count
    while True:
        over = state.now.alive < 2
        while request.censuses_taken < len(request.census_rounds) and (
            over or request.census_rounds[request.censuses_taken] <= state.now.round
        ):
            take_census(state, part(request.censuses, request.censuses_taken * count, count))
            for tally in range(len(state.tallies) if len(request.tallies) else 0):
                request.tallies[request.censuses_taken * len(state.tallies) + tally] = state.tallies[tally]
            if state.heredity.measure.address:
                call(state.heredity.measure, state, request)
            request.censuses_taken += 1
        if over or state.now.round >= request.last_round:
            return
        play_round(state)


def prepare_stacks(state: RunState) -> None:
    """Before a round, restore the stacks, or remove those whom a user has left broke."""
    if state.reset_stacks:
        restore_stacks(state)
    elif state.now.may_be_broke:
        remove_broke(state, subkey(subkey(subkey(state.key, state.now.round + 1), Stream.BIRTHS), 0))
    state.now.may_be_broke = False


def restore_stacks(state: RunState) -> None:
    """Give every living agent the starting stack again, for `reset_stacks`."""
    entered = left = 0
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        entered, left = entered + max(state.stack - row.stack, 0), left + max(row.stack - state.stack, 0)
        row.stack = state.stack
    state.now.ledger.entered += entered
    state.now.ledger.left += left


def seat_agents(state: RunState, key: int) -> None:
    """Put the living at tables: at random, by stakes or on a network."""
    state.rng.key = key
    call(state.seat_agents, state, state.rng)


@not_inlined
def choose_strategies(state: RunState, key: int) -> None:
    """Each agent picks its heaviest strategy or, if the learning rule draws, one in proportion to weight."""
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        row.choice = row.strategy
        if state.learning.draws and row.total_weight > 0:
            state.rng.key = subkey(key, agent)
            row.choice = strategy_at(state.learning.chances_of(agent), state.rng.random() * row.total_weight)


def play_tables(state: RunState, key: int) -> bool:
    """Each table plays a hand or, by `sittings.py`, many. Returns whether anyone may have gone broke."""
    if not state.sittings.play.address:
        return play_hands(state, key)
    state.rng.key = key
    call(state.sittings.play, state, state.rng)
    return True


@not_inlined
def play_hands(state: RunState, key: int) -> bool:
    """Play one hand at each table, with at most the buy-in at risk. Returns whether anyone went broke."""
    table, start, anyone_broke = state.table, 0, False
    for number in range(state.now.table_count):
        if number % SHOE_SIZE == 0:
            fill_shoe(state, key, number)
        end = state.table_ends[number]
        clear_table(table.hand)
        for seat in short_range(end - start):
            place = start + seat
            agent, coming = state.seated[place], state.seated[min(place + _LOOKAHEAD, state.now.alive - 1)]
            prefetch(state.rows, coming)
            row = state.rows[agent]
            brought = min(row.stack, state.buy_in)
            seat_player(table, row.number, row.choice, brought, row.stack - brought)
        play_from_shoe(table, number % SHOE_SIZE)
        anyone_broke |= collect_winnings(state, start)
        start = end
    table.last_called = NOBODY  # No strategy is to blame for what follows.
    return anyone_broke


@not_inlined
def fill_shoe(state: RunState, key: int, first: int) -> None:
    """Shuffle the decks for as many tables as the shoe holds, from this one on."""
    table, start = state.table, state.table_ends[first - 1] if first else 0
    table.shoe.count = 0
    for place in short_range(min(SHOE_SIZE, state.now.table_count - first)):
        end = state.table_ends[first + place]
        add_deck(table, subkey(key, first + place), end - start)
        start = end
    shuffle_shoe(table)


def collect_winnings(state: RunState, start: int) -> bool:
    """Add each player's gain to its stack, and record its hand. Returns whether any went broke."""
    hand, anyone_broke = state.table.hand, False
    for position in short_range(hand.seats):
        state.gains[position] = hand.players[position].gain
    winner = winner_among(state, start, hand.seats)
    for position in short_range(hand.seats):
        row = state.rows[state.seated[start + position]]
        note_gain(state, row, state.gains[position], winner)
        note_hand(state, row, position)
        anyone_broke |= state.is_broke(row)
    if hand.raked:
        count_rake(state)
    return anyone_broke


def note_gain(state: RunState, row: AgentRow, gain: int, winner: int) -> None:
    row.previous_stack, row.gain = row.stack, gain
    row.stack += gain
    state.profits[row.choice] += gain
    row.last_round, row.strategy_used, row.winner_row = state.now.round, row.choice, winner
    row.winner = NO_WINNER if winner == NOBODY else state.rows[winner].choice


def note_hand(state: RunState, row: AgentRow, position: int) -> None:
    player, seat = state.table.hand.players[position], state.table.seats[position]
    row.cards[0], row.cards[1] = seat.player_view.cards[0], seat.player_view.cards[1]
    row.in_pot, row.last_action = player.put, player.last
    row.perceived_equity, row.bluffing = seat.state.perceived_equity, seat.state.is_bluffing
    row.represented_rank = seat.state.represented_rank


@not_inlined
def count_rake(state: RunState) -> None:
    """The strategies are charged a hand's rake in proportion to what they put in."""
    table, hand, pot = state.table, state.table.hand, 0
    state.now.ledger.raked += hand.raked
    for position in short_range(hand.seats):
        pot += hand.players[position].put
    for position in short_range(hand.seats):
        state.tallies_of(table.seats[position].strategy)[0] += hand.players[position].put / pot * hand.raked


def winner_among(state: RunState, start: int, seats: int) -> int:
    """The agent with the largest of the `gains`, drawn evenly from equals, or NOBODY if none gained."""
    winner, best, ties = NOBODY, 0, 1
    if seats == 2 and state.gains[0] != state.gains[1]:
        ahead = int(state.gains[1] > state.gains[0])
        return state.seated[start + ahead] if state.gains[ahead] > 0 else NOBODY
    state.rng.key = subkey(state.table.deck.key, DEALER_STREAM)
    for position in short_range(seats):
        gain, agent = state.gains[position], state.seated[start + position]
        if (gain == best) & (gain > 0):
            ties += 1
            winner = agent if state.rng.below(ties) == 0 else winner
        winner, ties = (agent if gain > best else winner), (1 if gain > best else ties)
        best = max(best, gain)
    return winner


@not_inlined
def learn(state: RunState, key: int) -> None:
    """The rule updates the weights of those who played this round, though seldom of the broke."""
    learning, experience = state.learning, state.learning.experience
    experience.round, learning.starting = state.now.round, False
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        if not state.is_learning(row):
            continue
        row.hands_survived += int(not state.is_broke(row))
        rule = learning.turn_to(agent, subkey(key, agent))
        experience.used, experience.winner = row.strategy_used, row.winner
        experience.gain, experience.stack_before = row.gain, row.previous_stack
        if learning.compares:
            draw_peer(state, agent)
        call(learning.update, rule, experience)
        update_strategy(state, agent)


def pass_on_values(state: RunState, key: int) -> None:
    """The end of learning, where parameters evolve: imitators inherit them. See `heredity.py`."""
    if state.heredity.pass_to_imitators.address:
        state.rng.key = key
        call(state.heredity.pass_to_imitators, state, state.rng)


def remove_broke(state: RunState, key: int) -> None:
    """Agents who are broke die, rebuy or are replaced."""
    state.rng.key = key
    call(state.on_broke, state, state.rng)


# The ways to seat. Each fills `state.seated`, with a random button at every table.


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


# The ways to go broke.


def die(state: RunState, rng: Rng) -> None:
    survivors = 0
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        if state.is_broke(row):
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
        if state.heredity.pass_to_newborn.address:
            state.heredity.newborn, state.heredity.parent = agent, parent
            # It goes on with the newborn's own stream, so that the draws of parents stay the same.
            call(state.heredity.pass_to_newborn, state.heredity, state.learning.experience._own.rng)
        _start_memories(state, agent, parent)


ON_BROKE = {"die": die, "rebuy": rebuy, "replace": replace}


def _start_memories(state: RunState, agent: int, parent: int) -> None:
    """Erase what strategies remember about this row's last agent. A newborn has its parent's tables."""
    for memory in state.memories:
        for byte in range(agent * memory.record_size, (agent + 1) * memory.record_size):
            memory.bytes[byte] = False
    for tables in state.tables:
        for word in range(tables.size):
            inherited = 0 if parent == NO_PARENT else tables.words[parent * tables.size + word]
            tables.words[agent * tables.size + word] = inherited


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
    row.removed = False


# Before and between rounds.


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


@compiled
def start_newcomer(state: RunState, agent: int, strategy: int, stack: int) -> None:
    """Start an agent in a row that is free: a dead agent's, or one that has never been used."""
    row = state.rows[agent]
    row.number, row.strategy, row.parent_id = row.number + GENERATION if row.unique_id else agent, strategy, 0
    _begin_life(state, row)
    state.now.ledger.entered += stack - row.stack
    row.stack = row.previous_stack = stack
    key = subkey(subkey(subkey(state.key, state.now.round), Stream.JOINS), row.unique_id)
    start_learning(state, agent, key, False)
    _start_memories(state, agent, NO_PARENT)


@compiled
def switch_strategy(state: RunState, strategy: int, count: int, number: int) -> None:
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


@not_inlined
def take_census(state: RunState, census: Span[CensusRow]) -> None:
    for strategy in short_range(len(census)):
        line = census[strategy]
        line.share, line.alive, line.deaths, line.chips = 0.0, 0, state.deaths[strategy], 0
        line.profit = state.profits[strategy]
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        census[row.strategy].alive += 1
        census[row.strategy].chips += row.stack
        if state.learning.draws and row.total_weight > 0:
            chances, scale = state.learning.chances_of(agent), 1 / row.total_weight
            for strategy in short_range(len(census)):
                census[strategy].share += chances[strategy] * scale
        else:
            census[row.strategy].share += 1
    for line in census:
        line.share /= max(state.now.alive, 1)
