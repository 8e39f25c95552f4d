"""What it is worth to know what beat you."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Knowing what beat you",
    question="""
        A loser loses confidence in the strategy it used. In the dashed run it moves that confidence to
        the **winner's** strategy. In the solid run it never learns who won, and spreads it evenly.
        Where does rational take over?
    """,
    choices=("In both", "Dashed only", "In neither"),
    answer="Dashed only",
    explanation="""
        With complete information, confidence flows where the chips flow, and so to rational. With
        incomplete information an agent can only run from its losses, and rational players lose big pots
        too. Their share drifts up and down, and does no better than those of the random strategies.
    """,
    preset="incomplete-information",
    against={"learning": "weighted-complete"},
    of_run=lambda run: f"rational has {run.share('rational')}, and its best was {run.peak('rational')}.",
    of_pinned=lambda run: f"it has {run.share('rational')}.",
    of_many=lambda runs: f"it averages {runs.share('rational')} with the solid run's settings.",
)
