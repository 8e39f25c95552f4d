"""The same strategies fare otherwise when agents meet only their neighbours."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="What a lattice changes",
    question="""
        In the dashed run anyone meets anyone, and three strategies chase each other in a cycle. In the solid
        run each agent plays and copies only four neighbours: what becomes of the **stealers** (call=0)?
    """,
    choices=("They come back too", "They take over", "They all but vanish"),
    answer="They all but vanish",
    explanation="""
        Copying neighbours makes patches: by round 600, 84% of neighbours are alike. Strategies now meet only
        along borders, so the payoff table alone no longer tells what happens. The cycle slows: the maniacs
        (push=1) peak near round 400 instead of 175, and still hold 63% at the end. The stealers average
        2%, against 35% when anyone meets anyone.
    """,
    preset="lattice",
    against={"seating": "random"},
)
