"""The list of lessons."""

import solara

from pokermodel.dashboard.pages.lessons.registry import NAMES, lesson_named
from pokermodel.dashboard.widgets import ColumnPage, Columns, Prose, tag


@solara.component
def Page() -> solara.Element:
    return ColumnPage(
        Columns(*(_card(number, name) for number, name in enumerate(NAMES, 1)), least=300),
        title="Lessons",
        lead="Each takes about five minutes. Predict what will happen, watch it happen, and then read why.",
    )


def _card(number: int, name: str) -> solara.Element:
    lesson = lesson_named(name)
    heading = tag("header", tag("span", str(number), classes="chip"), tag("h2", lesson.title))
    address = lesson.address(name)
    return tag("a", heading, Prose(lesson.question), classes="panel lesson-card", href=address, data_route="")
