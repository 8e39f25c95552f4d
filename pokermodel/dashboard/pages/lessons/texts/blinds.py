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
        One hand can now cost a whole starting stack, so about 7 agents survive, not 60. Selection is
        faster: rational averages over half of the survivors, against 31%. It is also noisier: runs
        range from under 20% to over 85%, against about 25% to 36% at the low blinds.
    """,
    instruction="Press Play, and then Is it luck?",
    preset="high-blinds",
    against={"small_blind": 1, "big_blind": 2},
)
