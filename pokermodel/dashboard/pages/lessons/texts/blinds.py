"""Higher stakes speed selection up, and make it noisier."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="What the blinds do",
    question="""
        Nobody learns. The solid run has blinds of 10/20, and so ten times the buy-in of the dashed run,
        at 1/2. What do the higher stakes do to rational's share by round 300?
    """,
    choices=("Lower it", "Raise it reliably", "Raise it, but wildly"),
    answer="Raise it, but wildly",
    explanation="""
        One hand can now cost a whole starting stack, so few agents survive. Selection is faster, and it is
        also noisier. To see how narrow the band is at low stakes, press Reset, set the blinds to 1/2 and
        ask **Is it luck?**
    """,
    instruction="Press Play, and then Is it luck?",
    preset="high-blinds",
    against={"small_blind": 1, "big_blind": 2},
    of_run=lambda run: f"rational has {run.share('rational')}, with {run.alive()} alive in all.",
    of_pinned=lambda run: f"it has {run.share('rational')}, with {run.alive()} alive.",
    of_many=lambda runs: (
        f"it averages {runs.share('rational')}, and its band runs from {runs.band('rational')}."
    ),
)
