"""How the built-in bots play, by the same measures as the players in a hand history."""

from collections.abc import Callable

from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.player_stats import PlayerStats, Stats
from pokermodel.game.records import with_names

BOTS = ("rational", "medium", "bluffer", "advanced", "basic", "always-call")
OPPONENT = "basic"
HANDS = 500  # For each bot, which gives its VPIP to within about 4 points.
_SEED = 1


def bot_stats(game: str, seats: int, progress: Callable[[int, int], object]) -> list[PlayerStats]:
    """Each bot's figures against the same opponents, in this game and at a table of this size."""
    stats = Stats()
    for bot in BOTS:
        players = [bot] + [OPPONENT] * (seats - 1)
        plan = plan_match(players, {"game": game, "seed": _SEED}, hands=HANDS, duplicate=False)
        for hand in Dealer(plan).hands(0, 0, HANDS):
            stats.add(with_names(hand, [bot] + [""] * (seats - 1)))
            progress(stats.hands, HANDS * len(BOTS))
    return [player for player in stats.players if player.name]
