"""Tables that last for more than a hand. A round reaches `play_sittings` by a hook.

All tables play their first hand, then those that go on play their second, and so on. So the decks are
shuffled many at a time, as for lone hands, and the blinds of freeze-outs double everywhere at once.
"""

from pokermodel._compile import Rng, Span, call, not_inlined, part, short_range
from pokermodel.base.rng import fraction, subkey
from pokermodel.game.betting import clear_table, rake_of
from pokermodel.game.deck import SHOE_SIZE
from pokermodel.game.hand import NOBODY
from pokermodel.game.rules import Rules
from pokermodel.population.round import count_rake, note_gain, note_hand, winner_among
from pokermodel.population.state import Chair, RunState, Sitting
from pokermodel.table.dealer import (
    RAKE_STREAM,
    PokerTable,
    add_deck,
    play_from_shoe,
    seat_player,
    shuffle_shoe,
)

_NEXT_HAND = 2**32  # From the stream of a table's hand to that of its next. The first is a lone hand's.


def play_sittings(state: RunState, rng: Rng) -> None:
    sittings, table, key = state.sittings, state.table, rng.key
    most_chips, going, played = _sit_down(state), state.now.table_count, 0
    sittings.first_rules = table.hand.rules
    while going:
        if sittings.freeze_out and played and played % sittings.level_hands == 0:
            _double_stakes(table.hand.rules, most_chips)
            _announce_blinds(state)
        going = _play_a_hand_at_each(state, going, key, played)
        played += 1
    if sittings.freeze_out and played > sittings.level_hands:
        table.hand.rules = sittings.first_rules
        _announce_blinds(state)
    table.last_called = NOBODY  # No strategy is to blame for what follows.


def _sit_down(state: RunState) -> int:
    """Everyone brings a buy-in, which is the same for all in a freeze-out. Returns the most at any table."""
    start = most_chips = 0
    for number in range(state.now.table_count):
        sitting, end, buy_in = state.sittings.going[number], state.table_ends[number], state.buy_in
        sitting.table, sitting.start, sitting.seats = number, start, end - start
        sitting.players, sitting.button = sitting.seats, sitting.seats - 1
        for place in range(start, end if state.sittings.freeze_out else start):
            buy_in = min(buy_in, state.rows[state.seated[place]].stack)
        for place in range(start, end):
            chair, row = state.sittings.chairs[place], state.rows[state.seated[place]]
            chair.chips = chair.brought = min(row.stack, buy_in)
            chair.number, chair.strategy, chair.reserve = row.number, row.choice, row.stack - chair.brought
            chair.place = chair.equals = 1
        start, most_chips = end, max(most_chips, sitting.seats * buy_in * int(state.sittings.freeze_out))
    return most_chips


def _double_stakes(rules: Rules, most_chips: int) -> None:
    """At last the ante puts everyone all in, so it ends even if all fold and the small blind is 0."""
    if rules.entry >= most_chips:
        rules.ante = max(rules.ante, most_chips)
        return
    rules.small_blind *= 2
    rules.big_blind *= 2
    rules.ante *= 2
    for street in range(len(rules.bets)):
        rules.bets[street] *= 2 if rules.bets[street] < most_chips else 1


def _announce_blinds(state: RunState) -> None:
    if state.sittings.new_blinds.address:
        state.table.last_called = NOBODY
        call(state.sittings.new_blinds, state, state.rng)


@not_inlined
def _play_a_hand_at_each(state: RunState, going: int, key: int, played: int) -> int:
    """Returns how many tables go on. They move to the front of `sittings.going`."""
    sittings, table, still_going = state.sittings, state.table, 0
    for index in range(going):
        if index % SHOE_SIZE == 0:
            _fill_shoe(table, part(sittings.going, index, min(SHOE_SIZE, going - index)), key, played)
        sitting = sittings.going[index]
        _seat_from_button(state, sitting)
        play_from_shoe(table, index % SHOE_SIZE)
        _move_chips(state, sitting)
        is_over = sitting.players < 2 or played + 1 == sittings.hands
        if is_over or sitting.players < table.hand.seats:
            _leave_table(state, sitting, played, is_over)
        if is_over:
            _cash_out(state, sitting)
        else:
            if still_going < index:
                sittings.going[still_going] = sitting
            still_going += 1
    return still_going


@not_inlined
def _fill_shoe(table: PokerTable, going: Span[Sitting], key: int, played: int) -> None:
    table.shoe.count = 0
    for sitting in going:
        add_deck(table, subkey(key, sitting.table + played * _NEXT_HAND), sitting.players)
    shuffle_shoe(table)


def _seat_from_button(state: RunState, sitting: Sitting) -> None:
    table, seat = state.table, sitting.button
    clear_table(table.hand)
    for _ in short_range(sitting.seats):
        seat = seat + 1 if seat + 1 < sitting.seats else 0
        chair = state.sittings.chairs[sitting.start + seat]
        if chair.chips:
            state.sittings.dealt_in[table.hand.seats] = seat
            seat_player(table, chair.number, chair.strategy, chair.chips, chair.reserve)


def _move_chips(state: RunState, sitting: Sitting) -> None:
    """The button goes to the next player who still has chips."""
    hand, sitting.players = state.table.hand, 0
    for position in short_range(hand.seats):
        seat = state.sittings.dealt_in[position]
        chair = state.sittings.chairs[sitting.start + seat]
        chair.chips += hand.players[position].gain
        sitting.button = sitting.button if sitting.players else seat
        sitting.players += int(chair.chips > 0)
    if hand.raked:
        count_rake(state)


@not_inlined
def _leave_table(state: RunState, sitting: Sitting, played: int, everyone: bool) -> None:
    """Of those who go out in one hand, whoever began it with more has the better place."""
    hand, dealt_in = state.table.hand, state.sittings.dealt_in
    chairs = part(state.sittings.chairs, sitting.start, sitting.seats)
    for position in range(hand.seats):
        chair, row = chairs[dealt_in[position]], state.rows[state.seated[sitting.start + dealt_in[position]]]
        if everyone or not chair.chips:
            note_hand(state, row, position)
            row.hands_survived += played  # Its last is counted once it is known not to be broke.
        if not chair.chips:
            chair.place, chair.equals, lost = sitting.players + 1, 0, -hand.players[position].gain
            for other in range(hand.seats):
                if not chairs[dealt_in[other]].chips:
                    chair.place += int(-hand.players[other].gain > lost)
                    chair.equals += int(-hand.players[other].gain == lost)


@not_inlined
def _cash_out(state: RunState, sitting: Sitting) -> None:
    """The winner is whoever gained most at the table, whatever the prizes are."""
    chairs = part(state.sittings.chairs, sitting.start, sitting.seats)
    for seat in range(sitting.seats):
        state.gains[seat] = chairs[seat].chips - chairs[seat].brought
    winner = winner_among(state, sitting.start, sitting.seats)
    if state.sittings.freeze_out:
        _pay_prizes(state, chairs)
    for seat in range(sitting.seats):
        row = state.rows[state.seated[sitting.start + seat]]
        note_gain(state, row, chairs[seat].chips - chairs[seat].brought, winner)


def _pay_prizes(state: RunState, chairs: Span[Chair]) -> None:
    """A short table shares the pool among the places that it has. Odd chips go to the first."""
    sittings, seats, pool = state.sittings, len(chairs), len(chairs) * chairs[0].brought
    raked = rake_of(pool, sittings.house_rules, fraction(subkey(state.table.deck.key, RAKE_STREAM - 1)), 0)
    state.now.ledger.raked += raked
    left = pool = pool - raked
    for chair in chairs:
        tallies, own, everyones = state.tallies_of(chair.strategy), 0, 0
        tallies[0] += raked / seats
        for place in range(1, seats + 1):
            everyones += sittings.prizes[place - 1] * chair.equals
            if chair.place <= place < chair.place + chair.equals:
                own += sittings.prizes[place - 1]
                tallies[place] += 1 / chair.equals
        chair.chips = pool // everyones * own + pool % everyones * own // everyones  # It cannot overflow.
        left -= chair.chips
    for chair in chairs:
        chair.chips += left if chair.place == 1 else 0
