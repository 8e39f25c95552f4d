"""The room's page. Its script asks the routes in `server/room_routes.py` for all that it shows."""

import solara

from pokermodel.base import limits
from pokermodel.charts.live import generations_chart
from pokermodel.charts.theme import chart_json
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.texts import LESSONS

_DESIGNS = [chart_json(generations_chart(places=places)) for places in (False, True)]


@solara.component
def Page() -> solara.Element:
    lessons = {name: {"title": each.title, "address": each.address(name)} for name, each in LESSONS.items()}
    most = {
        "big_blinds": limits.ROOM_STACK.most,
        "agents": limits.ROOM_AGENTS.most,
        "rounds": limits.ROOM_ROUNDS.most,
        "days": limits.ROOM_DAYS.most,
    }
    return ui.vue("pages/room/room.vue", lessons=lessons, most=most, designs=_DESIGNS)
