"""The list of lessons, and the banner that shows one above a page in three steps: predict, run, explain."""

from typing import Any, NamedTuple

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose, normalise
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.widgets import (
    Button,
    Choice,
    ColumnPage,
    Columns,
    Link,
    Note,
    Prose,
    Row,
    Text,
    tag,
)


@solara.component
def Page() -> solara.Element:
    return ColumnPage(
        Columns(*(_card(number, name) for number, name in enumerate(LESSONS, 1)), least=300),
        title="Lessons",
        lead="Each takes about five minutes. Predict what will happen, watch it happen, and then read why.",
    )


def _card(number: int, name: str) -> solara.Element:
    lesson = LESSONS[name]
    heading = tag("header", tag("span", str(number), classes="chip"), tag("h2", lesson.title))
    address = lesson.address(name)
    return tag("a", heading, Prose(lesson.question), classes="panel lesson-card", href=address, data_route="")


class _Step(NamedTuple):
    """How far a tab has come in a lesson. The banner and the page below it share this."""

    guess: str = ""
    explained: bool = False


def find_lesson(typed: str) -> Lesson | None:
    return LESSONS.get(normalise(typed))


def _use_step(lesson: Lesson | None) -> tuple[_Step, ui.Setter[_Step]]:
    return ui.use_kept(f"lesson {lesson and lesson.title}", _Step())


def use_explained() -> Lesson | None:
    """The lesson in the address, once its explanation is showing."""
    lesson = find_lesson(ui.use_query().get("lesson", ""))
    return lesson if _use_step(lesson)[0].explained else None


def figures_of(lesson: Lesson) -> ui.Watched[str]:
    """The sentences about what is on the screen. The page sets them, and the banner shows them."""
    return ui.per_tab(lambda: ui.Watched(""), f"figures {lesson.title}")


@solara.component
def LessonBanner(name: str) -> solara.Element:
    try:
        return _Banner(choose(name, LESSONS, "lesson"))
    except InputError as error:
        return tag("section", Note(str(error), kind="error"), classes="lesson")


@solara.component_vue("room_vote.vue", vuetify=False)
def _RoomVote(lesson: str, explained: bool, event_predict_again: Any) -> None: ...


@solara.component
def _Banner(name: str) -> solara.Element:
    lesson, number = LESSONS[name], list(LESSONS).index(name) + 1
    (guess, explained), set_step = _use_step(lesson)
    figures = ui.use_watched(figures_of(lesson))

    if explained:
        verdict = (
            "You predicted it." if guess == lesson.answer else f"You predicted: {guess}." if guess else ""
        )
        body = [
            tag("h3", f"{lesson.answer}. ", tag("span", verdict, classes="muted")),
            Prose(lesson.explanation),
            tag("div", Prose(figures), classes="figures", aria_live="off") if figures else None,
        ]
        again = Button("Predict again", lambda: set_step(_Step()), kind="quiet", aim="again")
        actions = [again, _onward(number)]
    else:
        prompt = Text(lesson.instruction if guess else "Predict first.", muted=True)
        choice = Choice(
            "Your prediction", guess, lambda new: set_step(_Step(new)), lesson.choices, hide_label=True
        )
        body = [Prose(lesson.question), Row(choice, prompt)]
        actions = [Button("Explain", lambda: set_step(_Step(guess, explained=True)), aim="explain")]
    vote = _RoomVote(lesson=name, explained=explained, event_predict_again=lambda _: set_step(_Step()))
    leave = Button(
        "Leave the lesson", lambda: ui.call_browser("leaveLesson"), kind="quiet", icon="close", icon_only=True
    )
    return tag(
        "section",
        tag("header", tag("small", f"Lesson {number} of {len(LESSONS)}"), tag("h2", lesson.title)),
        tag(
            "div",
            *body,
            vote.key("vote"),
            classes="lesson-body",
            aria_live="polite",
        ),
        tag("footer", *actions),
        leave,
        classes="lesson",
        aria_label="Lesson",
    )


def _onward(number: int) -> solara.Element:
    if number == len(LESSONS):
        return Link("All lessons", "/lessons", button=True)
    name = list(LESSONS)[number]
    return Link("Next lesson", LESSONS[name].address(name), button=True)
