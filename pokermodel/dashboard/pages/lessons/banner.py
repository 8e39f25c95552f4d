"""The banner that shows the current lesson above a page, in three steps: predict, run, explain."""

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.dashboard.pages.lessons.progress import Progress, figures_of, use_progress
from pokermodel.dashboard.pages.lessons.registry import NAMES, lesson_named
from pokermodel.dashboard.widgets import Button, Choice, Link, Note, Prose, Row, Text, tag
from pokermodel.dashboard.widgets.kept import use_watched
from pokermodel.dashboard.widgets.tab import call_browser


@solara.component
def LessonBanner(name: str) -> solara.Element:
    try:
        return _Banner(choose(name, NAMES, "lesson"))
    except InputError as error:
        return tag("section", Note(str(error), kind="error"), classes="lesson")


@solara.component_vue("room_vote.vue", vuetify=False)
def _RoomVote(lesson: str, explained: bool) -> None: ...


@solara.component
def _Banner(name: str) -> solara.Element:
    lesson, number = lesson_named(name), NAMES.index(name) + 1
    (guess, explained), set_progress = use_progress(lesson)
    figures = use_watched(figures_of(lesson))

    if explained:
        verdict = (
            "You predicted it." if guess == lesson.answer else f"You predicted: {guess}." if guess else ""
        )
        body = [
            tag("h3", f"{lesson.answer}. ", tag("span", verdict, classes="muted")),
            Prose(lesson.explanation),
            tag("div", Prose(figures), classes="figures", aria_live="off") if figures else None,
        ]
        again = Button("Predict again", lambda: set_progress(Progress()), kind="quiet", aim="again")
        actions = [again, _onward(number)]
    else:
        prompt = Text(lesson.instruction if guess else "Predict first.", muted=True)
        choice = Choice(
            "Your prediction", guess, lambda new: set_progress(Progress(new)), lesson.choices, hide_label=True
        )
        body = [Prose(lesson.question), Row(choice, prompt)]
        actions = [Button("Explain", lambda: set_progress(Progress(guess, explained=True)), aim="explain")]
    leave = Button(
        "Leave the lesson", lambda: call_browser("leaveLesson"), kind="quiet", icon="close", icon_only=True
    )
    return tag(
        "section",
        tag("header", tag("small", f"Lesson {number} of {len(NAMES)}"), tag("h2", lesson.title)),
        tag(
            "div",
            *body,
            _RoomVote(lesson=name, explained=explained).key("vote"),
            classes="lesson-body",
            aria_live="polite",
        ),
        tag("footer", *actions),
        leave,
        classes="lesson",
        aria_label="Lesson",
    )


def _onward(number: int) -> solara.Element:
    if number == len(NAMES):
        return Link("All lessons", "/lessons", button=True)
    return Link("Next lesson", lesson_named(NAMES[number]).address(NAMES[number]), button=True)
