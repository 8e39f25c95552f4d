"""A round: seat the living, play a hand at each table, learn, and deal with the broke."""

from pokermodel._compile import Span, Struct, call, compiled, part, prefetch
from pokermodel.base.rng import subkey
from pokermodel.game.betting import clear_table
from pokermodel.learning.experience import NO_WINNER
from pokermodel.population.census import take_census
from pokermodel.population.weights import choose_strategies, learn_from_hands
from pokermodel.population.world import CensusRow, Stream, World
from pokermodel.table.dealer import DEALER_STREAM, play_hand, seat_player

_LOOKAHEAD = 12  # Seats. In a large population, an agent's row has to be fetched long before its hand.


class Orders(Struct):
    """What to do next: play up to `stop`, taking a census on reaching each of the `marks`."""

    stop: int
    new_blinds: bool  # The next round's blinds are new, so some agents may no longer afford them.
    marks: Span[int]
    tallies: Span[CensusRow]
    taken: int


@compiled
def play_rounds(world: World, orders: Orders) -> None:
    """Once fewer than two agents live, the marks that remain get the last values."""
    count = world.strategy_count
    while True:
        over = world.now.alive < 2
        while orders.taken < len(orders.marks) and (over or orders.marks[orders.taken] <= world.now.round):
            take_census(world, part(orders.tallies, orders.taken * count, count))
            orders.taken += 1
        if over or world.now.round >= orders.stop:
            return
        play_round(world, orders.new_blinds)
        orders.new_blinds = False


def play_round(world: World, new_blinds: bool) -> None:
    world.now.round += 1
    key = subkey(world.key, world.now.round)
    if world.reset_stacks:
        restore_stacks(world)
    elif new_blinds:
        world.rng.key = subkey(subkey(key, Stream.BIRTHS), 0)
        call(world.on_broke, world, world.rng)
    world.rng.key = subkey(key, Stream.SEATING)
    call(world.seat_agents, world, world.rng)
    choose_strategies(world, subkey(key, Stream.CHOICES))
    anyone_broke = play_tables(world, subkey(key, Stream.TABLES))
    learn_from_hands(world, subkey(key, Stream.LEARNING))
    if anyone_broke:
        world.rng.key = subkey(subkey(key, Stream.BIRTHS), 1)
        call(world.on_broke, world, world.rng)


def restore_stacks(world: World) -> None:
    entered = left = 0
    for agent in part(world.living, 0, world.now.alive):
        row = world.rows[agent]
        entered, left = entered + max(world.stack - row.stack, 0), left + max(row.stack - world.stack, 0)
        row.stack = world.stack
    world.now.ledger.entered += entered
    world.now.ledger.left += left


def play_tables(world: World, key: int) -> bool:
    """Returns whether anyone went broke."""
    table, start, anyone_broke = world.table, 0, False
    for number in range(world.now.table_count):
        end, table_key = world.table_ends[number], subkey(key, number)
        world.rng.key = subkey(table_key, DEALER_STREAM)
        clear_table(table.hand)
        for place in range(start, end):
            agent, coming = world.seated[place], world.seated[min(place + _LOOKAHEAD, world.now.alive - 1)]
            prefetch(world.rows, coming)
            row = world.rows[agent]
            brought = min(row.stack, world.buy_in)
            seat_player(table, agent, row.choice, brought, row.stack - brought)
        play_hand(table, table_key)
        anyone_broke |= collect_winnings(world)
        start = end
    return anyone_broke


def collect_winnings(world: World) -> bool:
    """Copy a finished hand into its players' rows. Returns whether any of them went broke."""
    table, hand = world.table, world.table.hand
    winner, anyone_broke = winning_strategy(world), False
    for position in range(hand.seats):
        player, seat = hand.players[position], table.seats[position]
        row = world.rows[player.agent]
        row.previous_stack, row.gain = row.stack, player.gain
        row.stack += row.gain
        row.last_round, row.strategy, row.winner = world.now.round, seat.strategy, winner
        row.cards[0], row.cards[1] = seat.player_view.cards[0], seat.player_view.cards[1]
        row.in_pot, row.last_action = player.put, player.last
        row.perceived_equity, row.bluffing = seat.state.perceived_equity, seat.state.is_bluffing
        row.represented_rank = seat.state.represented_rank
        anyone_broke |= world.is_broke(row)
    world.now.ledger.raked += hand.raked
    return anyone_broke


def winning_strategy(world: World) -> int:
    """The strategy of the largest gain, drawn evenly where there are several."""
    table, winner, best, ties = world.table, NO_WINNER, 0, 1
    for position in range(table.hand.seats):
        gain, strategy = table.hand.players[position].gain, table.seats[position].strategy
        if (gain == best) & (gain > 0):
            ties += 1
            winner = strategy if world.rng.below(ties) == 0 else winner
        winner, ties = (strategy if gain > best else winner), (1 if gain > best else ties)
        best = max(best, gain)
    return winner
