"""The frame round every page: the navigation bar, the current lesson's banner, and error boundaries."""

from importlib import import_module
from typing import Any

import solara

from pokermodel.dashboard.pages.lessons.page import LessonBanner
from pokermodel.dashboard.pages.registry import PAGES, PURPOSES
from pokermodel.dashboard.widgets import (
    Button,
    ColumnPage,
    Note,
    Row,
    call_browser,
    confirm,
    explain_error,
    tag,
    use_query,
)
from pokermodel.dashboard.widgets.buttons import OpenQuestion
from pokermodel.dashboard.widgets.jobs import use_compiling_status
from pokermodel.dashboard.widgets.tab import Bridge, connection_values


@solara.component_vue("navigation.vue", vuetify=False)
def _Bar(groups: list[dict[str, Any]], current: str, status: str) -> None: ...


@solara.component
def _Navigation(current: str) -> solara.Element:
    status = use_compiling_status()
    groups = [
        {"purpose": purpose, "pages": [{"href": f"/{page.path}", "title": page.title} for page in pages]}
        for purpose, pages in PURPOSES.items()
    ]
    return _Bar(groups=groups, current=current, status=status)


@solara.component
def _Content(folder: str) -> solara.Element:
    return import_module(f"pokermodel.dashboard.pages.{folder}.page").Page()


@solara.component
def Frame() -> solara.Element:
    is_open, set_open = solara.use_state("tab" in connection_values())
    path = solara.use_router().path.strip("/")
    lesson = use_query().get("lesson", "")
    page = next((page for page in PAGES if page.path == path), PAGES[0])
    content = [
        ErrorBoundary(LessonBanner(lesson)).key(f"lesson {lesson}") if lesson else None,
        ErrorBoundary(_Content(page.folder)).key(f"page {page.path}"),
        OpenQuestion().key(f"question {page.path}"),
    ]
    return tag(
        "div",
        Bridge(lambda: set_open(True)),
        _Navigation(page.title),
        tag("main", *(content if is_open else []), id="content", tabindex=-1),
        classes="frame",
    )


@solara.component
def ErrorBoundary(child: solara.Element) -> solara.Element:
    """Shows a message in place of a child that fails to draw."""
    error, try_again = solara.use_exception()
    message = solara.use_memo(lambda: error and explain_error(error), [error])
    if message:
        afresh = Button("Start afresh", _start_afresh)
        return ColumnPage(Note(message, kind="error"), Row(Button("Try again", try_again), afresh))
    return child


def _start_afresh() -> None:
    """A reload would bring back the state that failed."""
    confirm("All the work in this tab will be lost.", "Start afresh", lambda: call_browser("startAfresh"))
