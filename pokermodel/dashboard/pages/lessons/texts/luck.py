"""In a small population, the worse strategy often wins."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Luck in small populations",
    question="""
        Three rational players meet three bluffers, with 100 chips each, and play until one is left.
        Rational is the better strategy. How often is the last player a bluffer?
    """,
    choices=("Almost never", "One time in three", "Half the time"),
    answer="One time in three",
    explanation="""
        A handful of all-in hands decides everything, and an edge needs many hands to show. Set both
        counts to 100 and ask **Is it luck?** again: with the same strategies and stacks, rational leads
        in over 99% of runs. One run of a small population proves very little.
    """,
    instruction="Play a few seeds, and then ask Is it luck?",
    preset="small-population",
)
