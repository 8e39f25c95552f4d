"""Winning a population is not the same as being hard to beat."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Is rational rational?",
    question="""
        Agents copy whoever won more. In the solid run **rational** meets four rivals, and in the dashed run
        all play **equilibrium**. After round 200, a few in each take up the **best reply**, which wins the
        most from that strategy. Where does it take over?
    """,
    choices=("In neither", "Only from rational", "Only from equilibrium", "In both"),
    answer="Only from rational",
    explanation="""
        **Rational** drives out these rivals, but the size of its bets gives its cards away, and a reply that
        reads them spreads fast. The best reply to **equilibrium** wins almost nothing from it, so its share
        only drifts. Taking over a population is not the same as being hard to beat.
    """,
    preset="invasion",
    against={"population": "equilibrium=1000, best-reply(to=equilibrium) as best reply=0"},
    of_run=lambda run: (
        f"rational's best was {run.peak('rational')}. It now has {run.share('rational')}, "
        f"and its best reply {run.share('best reply')}."
    ),
    of_pinned=lambda run: (
        f"equilibrium has {run.share('equilibrium')}, and its best reply {run.share('best reply')}."
    ),
    of_many=lambda runs: f"the best reply to rational averages {runs.share('best reply')}.",
    runs=20,
)
