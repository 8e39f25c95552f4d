"""The compiled loop of a match: rotations of the players through the seats, and their scores."""

from pokermodel._compile import Array, Rng, Span, Struct, array, compiled, part
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.rng import subkey
from pokermodel.table.dealer import PokerTable, play_one_hand, seat_players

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


class Session(Struct):
    """A session in progress. Player n is agent n and strategy n of the table."""

    seats: int
    stack: int
    reserve: int
    duplicate: bool
    key: int
    played: int  # Rotations.
    rng: Rng
    order: Array[int] = array(MOST_SEATS)
    gains: Array[int] = array(MOST_SEATS)
    scores: Array[Score] = array(MOST_SEATS)
    marks: Span[int]  # After each of these rotations, the scores are copied to `history[mark, player]`.
    history: Span[Score]
    marks_passed: int


@compiled
def play_rotations(table: PokerTable, session: Session, count: int) -> None:
    for _ in range(count):
        key = subkey(session.key, session.played)
        _draw_order(session, subkey(key, _SEATING_STREAM))
        for turn in range(session.seats):
            seat_players(table, part(session.order, 0, session.seats), session.stack, session.reserve, turn)
            play_one_hand(table, subkey(key, 0 if session.duplicate else turn))
            _score_hand(table, session)
        _score_rotation(session)


def _draw_order(session: Session, key: int) -> None:
    """Shuffle who sits beside whom, since it pays to sit behind some players."""
    session.rng.key = key
    for player in range(session.seats):
        place = session.rng.below(player + 1) if session.seats > 2 else player
        session.order[player] = session.order[place]
        session.order[place] = player


def _score_hand(table: PokerTable, session: Session) -> None:
    """Stacks are equal, so there is one pot: it is won alone or shared."""
    hand, values = table.hand, table.deck.values
    best, winners = 0, 0
    for seat in range(hand.seats):
        value = -1 if hand.players[seat].folded else values[seat]
        winners = 1 if value > best else winners + int(value == best)
        best = max(best, value)
    for seat in range(hand.seats):
        player = hand.players[seat]
        score, stayed = session.scores[player.agent], int(not player.folded)
        session.gains[player.agent] += player.gain
        score.wins += stayed & int(values[seat] == best) & int(winners == 1)
        score.ties += stayed & int(values[seat] == best) & int(winners > 1)
        score.showdowns += stayed & int(hand.live > 1)


def _score_rotation(session: Session) -> None:
    for player in range(session.seats):
        score, gain = session.scores[player], session.gains[player]
        if session.played == 0:
            score.first = gain
        score.chips += gain
        score.squares += float(gain - score.first) * float(gain - score.first)
        session.gains[player] = 0
    session.played += 1
    mark = session.marks_passed
    if mark < len(session.marks) and session.marks[mark] == session.played:
        for player in range(session.seats):
            session.history[mark * session.seats + player] = session.scores[player]
        session.marks_passed += 1
