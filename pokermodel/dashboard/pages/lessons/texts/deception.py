"""Bluffing and sandbagging pay only when they answer what the opponent does."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode

from pokermodel.dashboard.pages.lessons.lesson import Lesson

if TYPE_CHECKING:
    from pokermodel.experiments.matches.league import LeagueResult

PLAYERS = (
    "bayesian(bluffing=off) as honest",
    "bayesian(bluffing=revised, sandbagging=true) as fixed rules",
    "bayesian(style_node=true) as calculating",
)
# The page plays as it opens, so it starts with too few hands to give the answer away.
_QUERY = {"players": ";".join(PLAYERS), "game": "limit", "hands": 10, "round_robin": "true"}


def _figures(league: "LeagueResult") -> str:
    others = ["fixed rules", "calculating"]
    if not {"honest", *others} <= set(league.payoffs.index):
        return ""
    fixed, calculating = (f"{league.payoffs['honest'][name]:+.3f}" for name in others)
    table = league.players
    luck = " A match is still drawn, so this could be luck: set Hands to 10000." * bool(
        table["drawn"].any() and league.hands < 10_000
    )
    return (
        f"**In these {league.hands:,} hands a pair:** against honest play, fixed rules make {fixed} "
        f"{league._plan.unit} a hand, and calculating makes {calculating}. "
        f"Last comes {table.index[-1]}.{luck}"
    )


LESSON = Lesson(
    title="Bluffing and sandbagging",
    question="""
        Three players read the cards alike: one is honest, one bluffs weak hands and slow-plays strong ones
        by fixed rules, and one deceives only when it expects a profit. Who comes last?
    """,
    choices=("The honest one", "The one with fixed rules", "The one that calculates"),
    answer="The one with fixed rules",
    explanation="""
        The **fixed rules** bluff, which puts chips in with losing cards, and **sandbag**, which skips bets
        that would have been called. Each loses on its own. The **calculating** player first learns when
        this opponent folds and when it bets, and so beats honest play.
    """,
    instruction="Ten hands decide nothing. Set Hands to 10000.",
    page=f"/match?{urlencode(_QUERY)}",
    of_league=_figures,
)
