"""How far a tab has come in a lesson. The banner and the page below it share this."""

from typing import NamedTuple

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.pages.lessons.registry import find_lesson
from pokermodel.dashboard.widgets.kept import Setter, Watched


class Progress(NamedTuple):
    guess: str = ""
    explained: bool = False


def use_progress(lesson: Lesson | None) -> tuple[Progress, Setter[Progress]]:
    return ui.use_kept(f"lesson {lesson and lesson.title}", Progress())


def use_explained() -> Lesson | None:
    """The lesson in the address, once its explanation is showing."""
    lesson = find_lesson(ui.use_query().get("lesson", ""))
    return lesson if use_progress(lesson)[0].explained else None


def figures_of(lesson: Lesson) -> Watched[str]:
    """The sentences about what is on the screen. The page sets them, and the banner shows them."""
    return ui.per_tab(lambda: Watched(""), f"figures {lesson.title}")
