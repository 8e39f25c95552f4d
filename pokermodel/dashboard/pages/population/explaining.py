"""What a lesson's explanation says about the runs on the main page."""

from collections.abc import Callable

import pandas as pd

from pokermodel.dashboard.pages.lessons.lesson import Lesson, Runs
from pokermodel.dashboard.pages.population.backdrop import differences
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.links import shown_preset


def screen_figures(session: LiveSession, lesson: Lesson) -> str:
    """The figures of the run, of the pinned run up to the same round, and of the band."""
    if not lesson.preset:
        return ""
    own, parts = shown_preset(lesson.preset), []
    if not session.round:
        parts.append("Press Play to see a run.")
    elif words := in_words(lesson, lesson.of_run, session.history.table()):
        parts.append(f"**This run, at round {session.round:,}:** {words}")
        if (pinned := session.backdrop.pinned) and (
            words := in_words(lesson, lesson.of_pinned, pinned.table(), dashed=True)
        ):
            when = "" if pinned.round == session.round else f", at round {pinned.round:,}"
            parts.append(f"**The dashed run{when}:** {words}")
    if (luck := session.backdrop.shown_luck) and luck.lesson is lesson and luck.figures:
        rounds = luck.scenario.rounds
        when = "" if rounds == session.round else f", at round {rounds:,}"
        parts.append(f"**Over {luck.runs} runs{when}:** {luck.figures}")
    if set(differences(own, session.scenario)) - {"seed", "rounds"}:
        parts.insert(0, "You have changed the lesson's settings.")
    return " ".join(parts)


def in_words(
    lesson: Lesson, describe: Callable[[Runs], str] | None, frame: pd.DataFrame, *, dashed: bool = False
) -> str:
    """Nothing, if the runs lack a strategy that the lesson may speak of."""
    if not describe:
        return ""
    own = shown_preset(lesson.preset)
    labels = (own.replace(**lesson.against) if dashed else own)._labels
    return describe(Runs(frame)) if set(labels) <= set(frame["strategy"].unique()) else ""
