"""Rock, paper, scissors, played with cards."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Poker's rock, paper, scissors",
    question="""
        A **stealer** (call=0) never calls, a **caller** (push=0.3) seldom pushes, and a **maniac** (push=1)
        plays nearly everything. Agents copy whoever did better: who takes the lead from the stealers?
    """,
    choices=("Nobody", "Maniacs, for good", "Maniacs, then callers"),
    answer="Maniacs, then callers",
    explanation="""
        Maniacs take the stealers' blinds, callers catch the maniacs' weak hands, and stealers take the
        callers' blinds. None is best: each thrives while its prey is common. In 95% of runs the lead passes
        to the maniacs and then to the callers. On average the stealers fall to 17%, and are back at 35% by
        round 600. The **Analysis** page draws this cycle.
    """,
    preset="cycle",
)
