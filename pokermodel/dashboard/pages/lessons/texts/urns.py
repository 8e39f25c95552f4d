"""Learning from hands won is not learning from chips won."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Why urns teach bluffing",
    question="""
        Each agent now draws its strategy from an urn. After every hand, both players add a marble of
        the winner's strategy. Which strategy fills the urns?
    """,
    choices=("Rational", "Bluffer", "None of them"),
    answer="Bluffer",
    explanation="""
        A bluffer wins two hands in three against a rational player, who folds weak cards and gives up a
        blind. It loses the big pots, about 3 big blinds a hand on average. An urn counts **hands**, not
        chips, so bluffing reaches about 70% of the marbles. Click an agent to see its urn.
    """,
    preset="urns",
)
