"""The same strategies fare otherwise when agents meet only their neighbours."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="What a lattice changes",
    question="""
        In the dashed run anyone meets anyone, and three strategies chase each other in a cycle. In the solid
        run each agent plays and copies only four neighbours: what becomes of the **stealers**?
    """,
    choices=("They come back too", "They take over", "They all but vanish"),
    answer="They all but vanish",
    explanation="""
        Copying neighbours makes patches. Strategies now meet only along borders, so the payoff table alone
        no longer tells what happens. The cycle slows, and the stealers are all but gone before the callers,
        their prey, become common.
    """,
    preset="lattice",
    against={"seating": "random"},
    of_run=lambda run: (
        f"the stealers have {run.share('stealer')}. The maniacs' best was {run.peak('maniac')}, "
        f"and they have {run.share('maniac')}."
    ),
    of_pinned=lambda run: (
        f"the stealers have {run.share('stealer')}, and the maniacs' best was {run.peak('maniac')}."
    ),
    of_many=lambda runs: f"the stealers average {runs.share('stealer')} with the solid run's settings.",
    runs=20,
)
