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
        blind. It loses the big pots, and with them about 3 big blinds a hand. But an urn counts **hands**,
        not chips. Click an agent to see its urn.
    """,
    preset="urns",
    of_run=lambda run: f"bluffer's share is {run.share('bluffer')}.",
    of_many=lambda runs: f"it averages {runs.share('bluffer')}.",
)
