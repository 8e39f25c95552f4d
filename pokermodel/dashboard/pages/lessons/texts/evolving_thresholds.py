"""Imitation with mutation comes near the equilibrium, if the size of a win counts."""

from typing import TYPE_CHECKING

from pokermodel.dashboard.pages.lessons.lesson import Lesson

if TYPE_CHECKING:
    from pokermodel.dashboard.pages.lessons.figures import Runs


def _thresholds(runs: "Runs") -> str:
    if not all(runs.has_mean(name, "players") for name in ("push", "call")):
        return ""
    return f"on average they push {runs.mean('push', 'players')} and call {runs.mean('call', 'players')}."


LESSON = Lesson(
    title="Does evolution find the equilibrium?",
    question="""
        Each agent goes all-in with a share of its hands (**push**) and calls with another (**call**). Agents
        copy, with small errors, those who won more. Selection is weak in the solid run, and ten times as
        strong in the dashed one: which ends nearer the equilibrium?
    """,
    choices=("Weak selection", "Strong selection", "Both land on it"),
    answer="Weak selection",
    explanation="""
        Nobody calculates, yet weak selection brings the cloud near the equilibrium (push 57%, call 36%). It
        wanders there, and mostly plays a few hands too many. The chance of being copied grows with the
        **size** of a win. Strong selection counts a small win almost like a large one, and its agents play
        far too many hands.
    """,
    instruction="Raise the speed, and press Play.",
    preset="evolving-thresholds",
    against={"selection": 2},
    equilibrium={"push": 0.565, "call": 0.36},
    of_run=_thresholds,
    of_pinned=_thresholds,
    of_many=_thresholds,
    runs=20,
)
