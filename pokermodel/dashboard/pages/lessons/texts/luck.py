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
        A handful of all-in hands decides everything, and an edge needs many hands to show. Set both counts
        to 100 and ask **Is it luck?** again: with the same strategies and stacks, rational almost always
        leads. One run of a small population proves very little.
    """,
    instruction="Press Play, then the die and Play again.",
    preset="small-population",
    of_run=lambda run: f"rational has {run.share('rational')}, with {run.alive()} alive in all.",
    of_many=lambda runs: (
        f"rational leads in {runs.led_by('rational')}, and the bluffers in {runs.led_by('bluffer')}."
    ),
)
