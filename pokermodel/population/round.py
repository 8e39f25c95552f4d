"""One round, in five phases: seat, choose, play, learn, and remove the broke."""

from pokermodel._compile import call, compiled, not_inlined, part, prefetch, short_range
from pokermodel.base.rng import subkey
from pokermodel.game.betting import clear_table
from pokermodel.game.deck import SHOE_SIZE
from pokermodel.game.hand import NOBODY
from pokermodel.learning.experience import NO_WINNER
from pokermodel.population.census import take_census
from pokermodel.population.state import PlayRequest, RunState, Stream, draw_peer, strategy_at, update_strategy
from pokermodel.population.turnover import restore_stacks
from pokermodel.table.dealer import DEALER_STREAM, add_deck, play_from_shoe, seat_player, shuffle_shoe

_LOOKAHEAD = 12  # Seats. In a large population, an agent's row has to be fetched long before its hand.


def play_round(state: RunState) -> None:
    """Each phase has random numbers of its own, so a change to one does not disturb the others."""
    prepare_stacks(state)
    state.now.round += 1
    key = subkey(state.key, state.now.round)

    seat_agents(state, subkey(key, Stream.SEATING))
    choose_strategies(state, subkey(key, Stream.CHOICES))
    anyone_broke = play_hands(state, subkey(key, Stream.TABLES))
    learn(state, subkey(key, Stream.LEARNING))
    pass_on_values(state, subkey(key, Stream.HEREDITY))
    if anyone_broke:
        remove_broke(state, subkey(subkey(key, Stream.BIRTHS), 1))


def prepare_stacks(state: RunState) -> None:
    """Before a round, restore the stacks, or remove those whom new blinds or a user have left broke."""
    if state.reset_stacks:
        restore_stacks(state)
    elif state.now.may_be_broke:
        remove_broke(state, subkey(subkey(subkey(state.key, state.now.round + 1), Stream.BIRTHS), 0))
    state.now.may_be_broke = False


def seat_agents(state: RunState, key: int) -> None:
    """Put the living at tables: at random, by stakes or on a network. The three ways are in `seating.py`."""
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


@not_inlined
def learn(state: RunState, key: int) -> None:
    """The learning rule updates the weights of everyone who played this round and is not broke."""
    learning, experience = state.learning, state.learning.experience
    experience.round, learning.starting = state.now.round, False
    for agent in part(state.living, 0, state.now.alive):
        row = state.rows[agent]
        if row.last_round != state.now.round or state.is_broke(row):
            continue
        row.hands_survived += 1
        rule = learning.turn_to(agent, subkey(key, agent))
        experience.used, experience.winner = row.strategy_used, row.winner
        experience.gain, experience.stack_before = row.gain, row.previous_stack
        if learning.compares:
            draw_peer(state, agent)
        call(learning.update, rule, experience)
        update_strategy(state, agent)


def pass_on_values(state: RunState, key: int) -> None:
    """The end of learning, where parameters evolve: imitators inherit them. See `heredity.py`."""
    if state.evolution.pass_to_imitators.address:
        state.rng.key = key
        call(state.evolution.pass_to_imitators, state, state.rng)


def remove_broke(state: RunState, key: int) -> None:
    """Agents who cannot pay for a hand die, rebuy or are replaced. The three ways are in `turnover.py`."""
    state.rng.key = key
    call(state.on_broke, state, state.rng)


def collect_winnings(state: RunState, start: int) -> bool:
    """Add each player's gain to its stack, and record its hand. Returns whether any went broke."""
    table, hand = state.table, state.table.hand
    winner, anyone_broke = winning_strategy(state), False
    for position in short_range(hand.seats):
        player, seat = hand.players[position], table.seats[position]
        row = state.rows[state.seated[start + position]]
        row.previous_stack, row.gain = row.stack, player.gain
        row.stack += row.gain
        state.profits[seat.strategy] += row.gain
        row.last_round, row.strategy_used, row.winner = state.now.round, seat.strategy, winner
        row.cards[0], row.cards[1] = seat.player_view.cards[0], seat.player_view.cards[1]
        row.in_pot, row.last_action = player.put, player.last
        row.perceived_equity, row.bluffing = seat.state.perceived_equity, seat.state.is_bluffing
        row.represented_rank = seat.state.represented_rank
        anyone_broke |= state.is_broke(row)
    state.now.ledger.raked += hand.raked
    return anyone_broke


def winning_strategy(state: RunState) -> int:
    """The strategy of the largest gain, drawn evenly where there are several."""
    table, winner, best, ties = state.table, NO_WINNER, 0, 1
    state.rng.key = subkey(table.deck.key, DEALER_STREAM)
    for position in short_range(table.hand.seats):
        gain, strategy = table.hand.players[position].gain, table.seats[position].strategy
        if (gain == best) & (gain > 0):
            ties += 1
            winner = strategy if state.rng.below(ties) == 0 else winner
        winner, ties = (strategy if gain > best else winner), (1 if gain > best else ties)
        best = max(best, gain)
    return winner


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
            if state.evolution.measure.address:
                call(state.evolution.measure, state, request)
            request.censuses_taken += 1
        if over or state.now.round >= request.last_round:
            return
        play_round(state)
