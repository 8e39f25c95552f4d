"""How the built-in bots play, by the same measures as the players in a hand history."""

from collections.abc import Callable

from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.player_stats import PlayerStats, Stats
from pokermodel.game.records import with_names

BOTS = ("rational", "medium", "bluffer", "advanced", "basic", "always-call")
HANDS = 300  # At least so many for each bot, which gives its shares to within about 6 points.
_SEED = 1


def bot_stats(game: str, seats: int, progress: Callable[[int, int], object]) -> list[PlayerStats]:
    """The bots' figures from playing each other at tables of this size, since both change how they play."""
    stats, firsts = Stats(), range(0, len(BOTS), seats)
    for first in firsts:
        names = [BOTS[(first + seat) % len(BOTS)] for seat in range(seats)]
        plan = plan_match(names, {"game": game, "seed": _SEED}, hands=HANDS, duplicate=False)
        for hand in Dealer(plan).hands(0, 0, HANDS):
            stats.add(with_names(hand, names))
            progress(stats.hands, HANDS * len(firsts))
    return stats.players
