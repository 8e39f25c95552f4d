"""The lesson on best replies, on a seed that it does not use."""

from pokermodel import Scenario, simulate
from pokermodel.dashboard.pages.lessons.texts import LESSONS


def test_only_rational_is_invaded():
    lesson = LESSONS["rational"]
    solid, dashed = (
        simulate(Scenario.preset(lesson.preset), runs=10, every=50, workers=1, seed=2024, **changes).pivot(
            index=["round", "run"], columns="strategy", values="share"
        )
        for changes in ({}, lesson.against)
    )
    assert solid["rational"][200].min() > 0.9 and solid["best reply"][200].max() == 0
    assert solid["best reply"][350].min() > 0.95
    assert dashed["best reply"][350].max() < 0.5 and dashed["best reply"][350].mean() < 0.1
