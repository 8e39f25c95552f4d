"""The compiled loop of a match: rotations of the players through the seats, and their scores.

A duplicate match between players who remember is played at as many tables as there are seats. Each table
plays one hand of every rotation, so nobody's memory holds a deal that is still to come.
"""

from pokermodel._compile import Array, Rng, Span, Struct, array, compiled, part, short_range
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import subkey
from pokermodel.game.shoe import SHOE_SIZE
from pokermodel.table.dealer import PokerTable, add_deck, play_from_shoe, seat_players, shuffle_shoe

_SEATING_STREAM = MOST_SEATS  # The streams below this one deal a rotation's hands.


class Score(Struct):
    """A player's totals in a session."""

    chips: int
    wins: int
    ties: int
    showdowns: int
    # The spread of its rotations' gains, measured from the first, so that equal gains give exactly zero.
    first: int
    squares: float


class Outcome(Struct):
    """How one hand went for a player."""

    gain: int
    won: bool
    tied: bool
    showed: bool


class Session(Struct):
    """A session in progress. Player n is agent n and strategy n of the table."""

    seats: int
    stack: int
    reserve: int
    duplicate: bool
    key: int
    played: int  # Rotations that have been scored.
    rng: Rng
    order: Array[int] = array(MOST_SEATS)
    outcomes: Span[Outcome]  # Of the hands since then, by rotation, hand and player.
    scores: Array[Score] = array(MOST_SEATS)
    marks: Span[int]  # After each of these rotations, the scores are copied to `history[mark, player]`.
    history: Span[Score]
    marks_passed: int


@compiled
def play_rotations(table: PokerTable, session: Session, count: int, place: int, tables: int) -> None:
    """Play this table's part of the next rotations, and score them if it is the last table."""
    seats, deals = session.seats, 1 if session.duplicate else session.seats
    deck = table.shoe.count = 0
    for rotation in range(count):
        if deck == table.shoe.count:
            fitting = min(count - rotation, SHOE_SIZE // deals)
            _fill_shoe(table, session, session.played + rotation, fitting, deals)
            deck = 0
        key = subkey(session.key, session.played + rotation)
        _draw_order(session, subkey(key, _SEATING_STREAM))
        first = 0 if tables == 1 else turn_at(place, session.played + rotation, tables)
        for turn in range(first, seats if tables == 1 else first + 1):
            seat_players(table, part(session.order, 0, seats), session.stack, session.reserve, turn)
            play_from_shoe(table, deck if session.duplicate else deck + turn)
            _note_outcomes(table, session, (rotation * seats + turn) * seats)
        deck += deals
    if place == tables - 1:
        for rotation in range(count):
            _score_rotation(session, rotation * seats * seats)


def turn_at(place: int, rotation: int, tables: int) -> int:
    """Which hand of a rotation a table plays. It changes, so that the button moves at every table."""
    return (place + rotation) % tables


def _fill_shoe(table: PokerTable, session: Session, first: int, rotations: int, deals: int) -> None:
    """Shuffle the decks of so many rotations, each of which has so many deals."""
    table.shoe.count = 0
    for rotation in range(first, first + rotations):
        for deal in short_range(deals):
            add_deck(table, subkey(subkey(session.key, rotation), deal), session.seats)
    shuffle_shoe(table)


def _draw_order(session: Session, key: int) -> None:
    """Shuffle who sits beside whom, since it pays to sit behind some players."""
    session.rng.key = key
    for player in short_range(session.seats):
        place = session.rng.below(player + 1) if session.seats > 2 else player
        session.order[player] = session.order[place]
        session.order[place] = player


def _note_outcomes(table: PokerTable, session: Session, start: int) -> None:
    """Stacks are equal, so there is one pot: it is won alone or shared."""
    hand, values = table.hand, table.deck.values
    best, winners = 0, 0
    for seat in short_range(hand.seats):
        value = values[seat] | -int(hand.players[seat].folded)  # -1 after a fold, with no branch to predict.
        winners = 1 if value > best else winners + int(value == best)
        best = max(best, value)
    for seat in short_range(hand.seats):
        player = hand.players[seat]
        outcome, stayed = session.outcomes[start + player.agent], not player.folded
        outcome.gain = player.gain
        outcome.won = stayed & (values[seat] == best) & (winners == 1)
        outcome.tied = stayed & (values[seat] == best) & (winners > 1)
        outcome.showed = stayed & (hand.live > 1)


def _score_rotation(session: Session, start: int) -> None:
    for player in short_range(session.seats):
        score, gain = session.scores[player], 0
        for turn in short_range(session.seats):
            outcome = session.outcomes[start + turn * session.seats + player]
            gain += outcome.gain
            score.wins += outcome.won
            score.ties += outcome.tied
            score.showdowns += outcome.showed
        if session.played == 0:
            score.first = gain
        score.chips += gain
        score.squares += float(gain - score.first) * float(gain - score.first)
    session.played += 1
    mark = session.marks_passed
    if mark < len(session.marks) and session.marks[mark] == session.played:
        for player in short_range(session.seats):
            session.history[mark * session.seats + player] = session.scores[player]
        session.marks_passed += 1
