"""The one loop that plays a hand, for every game, strategy, population and match."""

from collections.abc import Sequence

from pokermodel._compile import (
    Array,
    Hook,
    Span,
    Struct,
    array,
    call,
    compiled,
    copy_bytes,
    heed_stop,
    short_range,
)
from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import fraction, subkey
from pokermodel.game.betting import (
    clear_table,
    has_next_street,
    nearest_legal,
    next_street,
    post_blinds,
    settle,
    sit,
    skip_idle_streets,
    take_action,
)
from pokermodel.game.deck import Deck, Shoe, deal_board, show_down
from pokermodel.game.hand import NOBODY, Hand, row_of
from pokermodel.strategies.view import View

EVERYONE = -2
# The streams of a table's key. Seat n's strategy has stream STRATEGY_STREAM + n.
RAKE_STREAM, CARD_STREAM, DEALER_STREAM, STRATEGY_STREAM = range(-1, 3)


class SelfReport(Struct):
    """What every strategy may report about its own play. Its state starts with these fields."""

    perceived_equity: float
    represented_rank: int
    is_bluffing: bool
    begun: bool  # Whether a Python strategy has been made ready for this hand.


class StrategyState(SelfReport):
    """Room for any compiled strategy's `self`."""

    scratch: Array[int] = array(limits.SCRATCH_BYTES.most // 8)


class EvolvingField(Struct):
    """Where an agent's value of a parameter is kept, and where in a seat it goes."""

    column: int
    word: int
    whole: bool


class PlayerFields(Struct):
    """What each player of a compiled strategy has for itself. See `compiled_players.py`."""

    restore: Hook  # Before the deal.
    save: Hook  # After the hand.
    start: Hook  # To its `__init__`, if it has one.
    words: int
    rows: Span[int]
    parameters: Span[EvolvingField]  # Those that evolve.
    values: Span[float]
    columns: int
    seat_floats: Span[float]  # The table's seats, seen as numbers of either kind.
    seat_integers: Span[int]


class StrategyHooks(Struct):
    """Pointers to a strategy's methods, and the state in which it starts each hand."""

    deal: Hook
    act: Hook
    observe: Hook
    own: PlayerFields
    memory_kind: int  # Strategies that share their memory share this number.
    size: int
    initial_state: StrategyState  # Its first `size` bytes are the strategy at the start of a hand.


class Seat(Struct):
    strategy: int
    player_view: View  # Numba takes any attribute named "view" for an array method.
    state: StrategyState


class PokerTable(Struct):
    """Everything needed to play a hand. A run plays all its hands, one after another, at one of these."""

    strategies: Span[StrategyHooks]
    anyone_observes: bool  # Or has fields to save.
    last_called: int  # The strategy last called, to blame for an exception.
    watcher: Hook  # Called at each decision, and at the end, of hands that `watched` is dealt into.
    watched: int  # An agent's row, EVERYONE or NOBODY.
    action: int  # The decision that the watcher is called for.
    hand: Hand
    shuffler: Hook  # To `shoe.shuffle`, which is compiled once for all the loops that play hands.
    shoe: Shoe
    seats: Array[Seat] = array(MOST_SEATS)

    @property
    def deck(self) -> Deck:
        """The cards of the present hand."""
        return self.shoe.decks[self.shoe.in_use]


def seat_players(
    table: PokerTable, players: Sequence[int] | Span[int], stack: int, reserve: int = 0, first: int = 0
) -> None:
    """Clear the table and seat these players with equal stacks. Player n is agent n, with strategy n.

    `players[first]` sits left of the button, and the rest follow in order, round to the start of the list.
    """
    clear_table(table.hand)
    count = len(players)
    for seat in short_range(count):
        player = players[first + seat - (0 if first + seat < count else count)]
        seat_player(table, player, player, stack, reserve)


def seat_player(table: PokerTable, agent: int, strategy: int, stack: int, reserve: int = 0) -> None:
    """Seat one more agent, with any strategy and stack, left of the last. `clear_table` comes first."""
    seat = table.seats[table.hand.seats]
    seat.strategy, seat.player_view._reserve = strategy, reserve
    sit(table.hand, agent, stack)


def play_hand(table: PokerTable, key: int) -> None:
    """Play out the hand that this key deals. Each player's `gain` then holds the result."""
    start_hand(table, key)
    finish_hand(table)


def start_hand(table: PokerTable, key: int) -> None:
    """Shuffle a deck for this hand alone, post the blinds and deal."""
    table.shoe.count = 0
    add_deck(table, key, table.hand.seats)
    shuffle_shoe(table)
    _deal_from_shoe(table, 0)


def add_deck(table: PokerTable, key: int, seats: int) -> None:
    """Put in the shoe the deck for the hand of this key. `shuffle_shoe` follows the last."""
    deck = table.shoe.decks[table.shoe.count]
    deck.key, deck.seats, deck.rng.key = key, seats, subkey(key, CARD_STREAM)
    table.shoe.count += 1


def shuffle_shoe(table: PokerTable) -> None:
    call(table.shuffler, table.shoe, table.hand.rules)


def play_from_shoe(table: PokerTable, deck: int) -> None:
    """`play_hand`, for the deck at this place in a shuffled shoe."""
    _deal_from_shoe(table, deck)
    finish_hand(table)


def _deal_from_shoe(table: PokerTable, deck: int) -> None:
    hand, table.shoe.in_use = table.hand, deck
    post_blinds(hand)
    for position in short_range(hand.seats):
        _deal_hole_cards(table, position, subkey(table.deck.key, STRATEGY_STREAM + position))


def finish_hand(table: PokerTable, outsiders: int = 0) -> None:
    """Play from the present turn to the end. If an `act` raises, another call asks that player again.

    It stops at a turn of the first so many strategies, whose `outsiders` take their actions themselves.
    """
    hand, watching = table.hand, _is_watched(table)
    while True:
        if hand.actor != NOBODY:
            if outsiders and table.seats[hand.actor].strategy < outsiders:
                return
            _take_turn(table, watching)
        elif has_next_street(hand):
            skip_idle_streets(hand)
            next_street(hand)
            deal_board(table.deck, hand, hand.rules.board_sizes[hand.street])
        else:
            break
    if hand.live > 1:
        show_down(table.deck, hand)
    settle(hand, table.deck.values, rake_rounding(table))
    if watching:
        call(table.watcher, table, hand)
    if table.anyone_observes:
        _call_observers(table)


play_one_hand = compiled(play_hand)


def rake_rounding(table: PokerTable) -> float:
    """The draw that rounds this hand's rake up or down."""
    return fraction(subkey(table.deck.key, RAKE_STREAM)) if table.hand.rules.rake else 0.0


def _is_watched(table: PokerTable) -> bool:
    watching = table.watched == EVERYONE
    if table.watched >= 0:
        for position in short_range(table.hand.seats):
            watching |= row_of(table.hand.players[position].agent) == table.watched
    return watching


def _deal_hole_cards(table: PokerTable, position: int, key: int) -> None:
    seat = table.seats[position]
    hooks, view = table.strategies[seat.strategy], seat.player_view
    view.cards[0], view.cards[1] = table.deck.hole[position][0], table.deck.hole[position][1]
    view._scratch.rng.key = key
    copy_bytes(seat.state, hooks.initial_state, hooks.size)
    if hooks.own.restore.address:
        table.last_called = seat.strategy
        call(hooks.own.restore, hooks.own, seat)
    if hooks.deal.address:
        table.last_called = seat.strategy
        call(hooks.deal, seat.state, view)


def _take_turn(table: PokerTable, watching: bool) -> None:
    seat = table.seats[table.hand.actor]
    table.last_called = seat.strategy
    table.action = nearest_legal(
        table.hand, call(table.strategies[seat.strategy].act, seat.state, seat.player_view)
    )
    heed_stop()
    if watching:
        call(table.watcher, table, table.hand)
    take_action(table.hand, table.action)


def _call_observers(table: PokerTable) -> None:
    for position in short_range(table.hand.seats):
        seat = table.seats[position]
        hooks = table.strategies[seat.strategy]
        if hooks.observe.address:
            seat.player_view.first_observer = True
            for earlier in short_range(position):
                other = table.strategies[table.seats[earlier].strategy]
                if other.observe.address and other.memory_kind == hooks.memory_kind:
                    seat.player_view.first_observer = False
            table.last_called = seat.strategy
            call(hooks.observe, seat.state, seat.player_view)
        if hooks.own.save.address:
            call(hooks.own.save, hooks.own, seat)
