"""The list of lessons, and the banner that shows one above a page in three steps: predict, run, explain."""

from typing import NamedTuple

import solara

from pokermodel.base.names import choose, normalise
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.texts import LESSONS, Lesson


@solara.component
def Page() -> solara.Element:
    def card(number: int, name: str, lesson: Lesson) -> solara.Element:
        heading = ui.tag("header", ui.tag("span", str(number), classes="chip"), ui.tag("h2", lesson.title))
        link = {"classes": "panel lesson-card", "href": lesson.address(name), "data_route": ""}
        return ui.tag("a", heading, ui.Prose(lesson.question), **link)

    cards = (card(number, *entry) for number, entry in enumerate(LESSONS.items(), 1))
    lead = "Each takes about five minutes. Predict what will happen, watch it happen, and then read why."
    return ui.ColumnPage(ui.Columns(*cards, least=300), title="Lessons", lead=lead)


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
    known, problem = ui.attempt(choose, name, LESSONS, "lesson")
    refusal = ui.Note(problem, kind="error"), ui.Link("All lessons", "/lessons", button=True)
    return _Banner(known) if known else ui.tag("section", *refusal, classes="lesson")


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
            ui.tag("h3", f"{lesson.answer}. ", ui.tag("span", verdict, classes="muted")),
            ui.Prose(lesson.explanation),
            ui.tag("div", ui.Prose(figures), classes="figures", aria_live="off") if figures else None,
        ]
        again = ui.Button("Predict again", lambda: set_step(_Step()), kind="quiet", aim="again")
        onward = [("Next lesson", LESSONS[later].address(later)) for later in list(LESSONS)[number:]]
        actions = [again, ui.Link(*onward[0] if onward else ("All lessons", "/lessons"), button=True)]
    else:
        prompt = ui.Text(lesson.instruction if guess else "Predict first.", muted=True)
        choice = ui.Choice(
            "Your prediction", guess, lambda new: set_step(_Step(new)), lesson.choices, hide_label=True
        )
        body = [ui.Prose(lesson.question), ui.Row(choice, prompt)]
        actions = [ui.Button("Explain", lambda: set_step(_Step(guess, explained=True)), aim="explain")]
    vote = ui.vue(
        "pages/lessons/room_vote.vue",
        lesson=name,
        explained=explained,
        event_predict_again=lambda _: set_step(_Step()),
    )
    leave = ui.Button(
        "Leave the lesson", lambda: ui.call_browser("leaveLesson"), kind="quiet", icon="close", icon_only=True
    )
    return ui.tag(
        "section",
        ui.tag("header", ui.tag("small", f"Lesson {number} of {len(LESSONS)}"), ui.tag("h2", lesson.title)),
        ui.tag("div", *body, vote.key("vote"), classes="lesson-body", aria_live="polite"),
        ui.tag("footer", *actions),
        leave,
        classes="lesson",
        aria_label="Lesson",
    )
