"""The frame round every page: the navigation bar, the current lesson's banner, and error boundaries."""

from importlib import import_module

import solara

from pokermodel.dashboard.pages.lessons.banner import LessonBanner
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.widgets import ErrorBoundary, tag, use_query
from pokermodel.dashboard.widgets.asking import OpenQuestion
from pokermodel.dashboard.widgets.compiling import CompilingNote
from pokermodel.dashboard.widgets.kept import connection_values
from pokermodel.dashboard.widgets.tab import Bridge


@solara.component_vue("navigation.vue", vuetify=False)
def _Navigation(pages: list[dict[str, str]], current: str) -> None: ...


@solara.component
def _Content(folder: str) -> solara.Element:
    return import_module(f"pokermodel.dashboard.pages.{folder}.page").Page()


@solara.component
def Frame() -> solara.Element:
    is_open, set_open = solara.use_state("tab" in connection_values())
    path = solara.use_router().path.strip("/")
    lesson = use_query().get("lesson", "")
    page = next((page for page in PAGES if page.path == path), PAGES[0])
    links = [{"href": f"/{each.path}", "title": each.title} for each in PAGES]
    content = [
        ErrorBoundary(LessonBanner(lesson)).key(f"lesson {lesson}") if lesson else None,
        ErrorBoundary(_Content(page.folder)).key(f"page {page.path}"),
        OpenQuestion().key(f"question {page.path}"),
    ]
    return tag(
        "div",
        Bridge(lambda: set_open(True)),
        CompilingNote(),
        _Navigation(pages=links, current=f"/{page.path}"),
        tag("main", *(content if is_open else []), id="content", tabindex=-1),
        classes="frame",
    )
