"""Selection without learning is slow."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Death alone",
    question="""
        Five strategies start with 20 agents each. Nobody learns, but whoever goes broke is out. Only
        **rational** plays its real odds. After 500 rounds, what share of the survivors is rational?
    """,
    choices=("About 20%", "About 40%", "Nearly all"),
    answer="About 40%",
    explanation="""
        Rational agents seldom go broke. But nobody is born and nobody switches, so their share grows only
        as others die, and a large stack takes a long time to lose. Watch the **Chips** chart: money moves
        faster than the population does.
    """,
    preset="death-alone",
    of_run=lambda run: (
        f"rational has {run.share('rational')} of the agents, "
        f"and {run.share_of_chips('rational')} of the chips."
    ),
    of_many=lambda runs: f"it averages {runs.share('rational')} of the agents.",
)
