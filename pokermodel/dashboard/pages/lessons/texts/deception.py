"""Bluffing and sandbagging pay only when they answer what the opponent does."""

from urllib.parse import urlencode

from pokermodel.dashboard.pages.lessons.lesson import Lesson

PLAYERS = (
    "bayesian(bluffing=off)",
    "bayesian(bluffing=revised, sandbagging=true)",
    "bayesian(style_node=true)",
)
# The page plays as it opens, so it starts with too few hands to give the answer away.
_QUERY = {"players": ";".join(PLAYERS), "game": "limit", "hands": 10, "round_robin": "true"}

LESSON = Lesson(
    title="Bluffing and sandbagging",
    question="""
        Three players read the cards alike: one is honest, one bluffs weak hands and slow-plays strong ones
        by fixed rules, and one deceives only when it expects a profit. Who comes last?
    """,
    choices=("The honest one", "The one with fixed rules", "The one that calculates"),
    answer="The one with fixed rules",
    explanation="""
        Fixed rules (`bluffing=revised`) lose about 0.3 big blinds a hand to honest play (`bluffing=off`).
        The bluffs put chips in with losing cards, and **sandbagging** skips bets that would have been
        called: each loses on its own. The `style_node` player first learns when this opponent folds and
        when it bets, and beats honest play by about 0.3.
    """,
    instruction="Ten hands decide nothing. Set Hands to 10000.",
    page=f"/match?{urlencode(_QUERY)}",
)
