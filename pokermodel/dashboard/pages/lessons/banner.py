"""The banner that shows the current lesson above a page, in three steps: predict, run, explain."""

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.dashboard.pages.lessons.registry import NAMES, lesson_named
from pokermodel.dashboard.widgets import Button, Choice, Link, Note, Prose, Row, Text, tag


@solara.component
def LessonBanner(name: str) -> solara.Element:
    guess, set_guess = solara.use_state("")
    explained, set_explained = solara.use_state(False)
    try:
        name = choose(name, NAMES, "lesson")
    except InputError as error:
        return tag("section", Note(str(error), kind="error"), classes="lesson")
    lesson, number = lesson_named(name), NAMES.index(name) + 1

    if explained:
        verdict = (
            "You predicted it." if guess == lesson.answer else f"You predicted: {guess}." if guess else ""
        )
        body = [
            tag("h3", f"{lesson.answer}. ", tag("span", verdict, classes="muted")),
            Prose(lesson.explanation),
        ]
        action = _onward(number)
    else:
        prompt = Text(lesson.instruction if guess else "Predict first.", muted=True)
        choice = Choice("Your prediction", guess, set_guess, lesson.choices, hide_label=True)
        body = [Prose(lesson.question), Row(choice, prompt)]
        action = Button("Explain", lambda: set_explained(True))
    return tag(
        "section",
        tag("header", tag("small", f"Lesson {number} of {len(NAMES)}"), tag("h2", lesson.title)),
        tag("div", *body, classes="lesson-body", aria_live="polite"),
        action,
        classes="lesson",
        aria_label="Lesson",
    )


def _onward(number: int) -> solara.Element:
    if number == len(NAMES):
        return Link("All lessons", "/lessons", button=True)
    return Link("Next lesson", lesson_named(NAMES[number]).address(NAMES[number]), button=True)
