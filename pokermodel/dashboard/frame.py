"""The frame round every page: the navigation bar, the current lesson's banner, and error boundaries."""

from functools import partial
from importlib import import_module

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.page import LessonBanner
from pokermodel.dashboard.pages.registry import PAGES, PURPOSES, PageEntry


@solara.component
def _Navigation(current: str) -> solara.Element:
    status = ui.use_compiling_status()
    groups = [
        {
            "purpose": purpose,
            "pages": [{"href": f"/{PageEntry(each).path}", "title": each} for each in titles],
        }
        for purpose, titles in PURPOSES.items()
    ]
    return ui.vue("navigation.vue", groups=groups, current=current, status=status)


@solara.component
def _Content(folder: str) -> solara.Element:
    return import_module(f"pokermodel.dashboard.pages.{folder}.page").Page()


@solara.component
def Frame() -> solara.Element:
    is_open, set_open = solara.use_state("tab" in ui.connection_values())
    path = solara.use_router().path.strip("/")
    lesson = ui.use_query().get("lesson", "")
    page = next((page for page in PAGES if page.path == path), PAGES[0])
    content = [
        ErrorBoundary(LessonBanner(lesson)).key(f"lesson {lesson}") if lesson else None,
        ErrorBoundary(_Content(page.title.lower())).key(f"page {page.path}"),
        ui.OpenQuestion().key(f"question {page.path}"),
    ]
    return ui.tag(
        "div",
        ui.Bridge(lambda: set_open(True)),
        _Navigation(page.title),
        ui.tag("main", *(content if is_open else []), id="content", tabindex=-1),
        classes="frame",
    )


@solara.component
def ErrorBoundary(child: solara.Element) -> solara.Element:
    """Shows a message in place of a child that fails to draw."""
    error, try_again = solara.use_exception()
    message = solara.use_memo(lambda: error and ui.explain_error(error), [error])
    if message:  # A reload would bring back the state that failed.
        loss, restart = "All the work in this tab will be lost.", partial(ui.call_browser, "startAfresh")
        afresh = ui.Button("Start afresh", lambda: ui.confirm(loss, "Start afresh", restart))
        return ui.ColumnPage(
            ui.Note(message, kind="error"), ui.Row(ui.Button("Try again", try_again), afresh)
        )
    return child
