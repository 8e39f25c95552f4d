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
        With complete information, confidence flows where the chips flow, and by round 300 nearly every
        agent is rational. With incomplete information an agent can only run from its losses, and
        rational players lose big pots too. Rational stays under a quarter, no better than the random
        strategies.
    """,
    preset="incomplete-information",
    against={"learning": "weighted-complete"},
)
