"""Collecting an opponent's moves from simulated or recorded hands, to estimate a prior about it."""

from collections.abc import Sequence
from itertools import filterfalse

from pokermodel.base import limits
from pokermodel.base.names import choose
from pokermodel.base.rng import LARGEST_SEED, run_key, subkey
from pokermodel.base.settings import parse_number
from pokermodel.decisions.poker_trees import THESIS_GAME
from pokermodel.game.actions import Kind
from pokermodel.game.histories.reader import SeenHands
from pokermodel.game.records import HandRecord
from pokermodel.game.rules import Street
from pokermodel.solving.kuhn import DEEP_STACK, kuhn_rules
from pokermodel.strategies.registry import check_plays, parse_strategy
from pokermodel.table.dealer import play_one_hand, seat_players
from pokermodel.table.lineup import Lineup


def moves_seen(
    opponent: object, hands: int = 1000, *, seed: int, game: str = THESIS_GAME, deck: int = 3, seat: int = 1
) -> list[tuple[str, ...]]:
    """The opponent's moves in each hand, against a player in this seat (1 or 2) who moves at random."""
    limits.COUNTED_HANDS.check(parse_number(hands, "hands", minimum=1))
    key = run_key(parse_number(seed, "seed", minimum=0, maximum=LARGEST_SEED), 0)
    rules = kuhn_rules(game, deck)
    players = [parse_strategy("wheel-spin-random"), parse_strategy(opponent)]
    check_plays(players[1], rules.game, 2)
    lineup = Lineup(players if seat == 1 else players[::-1], rules, 2, key=key)
    table, seen = lineup.table, []
    for deal in range(hands):
        seat_players(table, (0, 1), DEEP_STACK)
        lineup.run(play_one_hand, table, subkey(key, deal))
        moves = (table.hand.moves[index] for index in range(table.hand.move_count))
        seen.append(tuple(Kind(move.kind).name.lower() for move in moves if move.seat != seat - 1))
    return seen


def river_moves(hands: Sequence[HandRecord], opponent: str, seat: int) -> list[tuple[str, ...]]:
    """A named player's moves on each river where it sat as the opponent of this seat: second, or first."""
    names = {player.strategy for hand in hands for player in hand.players}
    name = opponent if opponent in names else choose(opponent, sorted(names), "player")
    seen = []
    for hand in filterfalse(SeenHands().is_repeat, hands):
        river = [(hand.players[d.seat].strategy, d.kind) for d in hand.decisions if d.street == Street.RIVER]
        moves = tuple(kind.name.lower() for who, kind in river if who == name)
        if moves and not hand.unfinished and (river[0][0] == name) == (seat == 2):
            seen.append(moves)
    return seen
