"""Rock, paper, scissors, played with cards."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Poker's rock, paper, scissors",
    question="""
        A **stealer** goes all-in often and never calls, a **caller** seldom starts but mostly calls, and a
        **maniac** plays nearly everything. Agents copy whoever did better: who takes the lead from the
        stealers?
    """,
    choices=("Nobody", "Maniacs, for good", "Maniacs, then callers"),
    answer="Maniacs, then callers",
    explanation="""
        Maniacs take the stealers' blinds, callers catch the maniacs' weak hands, and stealers take the
        callers' blinds. None is best: each thrives while its prey is common. The **Analysis** page draws
        this cycle.
    """,
    preset="cycle",
    of_run=lambda run: (
        f"the maniacs' best was {run.peak('maniac')}, and the callers' {run.peak('caller')}. "
        f"The stealers now have {run.share('stealer')}."
    ),
    of_many=lambda runs: f"the stealers average {runs.share('stealer')}.",
    runs=20,
)
