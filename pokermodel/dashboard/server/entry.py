"""What Solara loads. Importing this module turns Solara's server into ours."""

import solara

from pokermodel.dashboard.frame import Frame
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.server.site import take_over_server


@solara.component
def _NoLayout(children: list[solara.Element]) -> solara.Element:
    return children[0]


take_over_server()

routes = [
    solara.Route(
        page.path or "/", component=Frame, layout=None if page.path else _NoLayout, label=page.tab_title
    )
    for page in PAGES
]
