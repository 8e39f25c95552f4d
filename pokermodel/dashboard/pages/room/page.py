"""The room's page. Its script asks the routes in `server/room_routes.py` for all that it shows."""

import solara

from pokermodel.base import limits
from pokermodel.dashboard.pages.lessons.registry import NAMES, lesson_named


@solara.component
def Page() -> solara.Element:
    lessons = {
        name: {"title": (lesson := lesson_named(name)).title, "address": lesson.address(name)}
        for name in NAMES
    }
    most = {
        "big_blinds": limits.ROOM_STACK.most,
        "agents": limits.ROOM_AGENTS.most,
        "rounds": limits.ROOM_ROUNDS.most,
        "days": limits.ROOM_DAYS.most,
    }
    return _Room(lessons=lessons, most=most)


@solara.component_vue("room.vue", vuetify=False)
def _Room(lessons: dict[str, dict[str, str]], most: dict[str, int]) -> None: ...
