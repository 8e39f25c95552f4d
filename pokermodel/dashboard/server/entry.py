"""The app module that Solara loads. Importing it configures the server, and defines the routes."""

import warnings

import solara

from pokermodel.base.errors import InputWarning
from pokermodel.dashboard.frame import Frame
from pokermodel.dashboard.pages.registry import PAGES
from pokermodel.dashboard.server.site import take_over_server


@solara.component
def _NoLayout(children: list[solara.Element]) -> solara.Element:
    return children[0]


take_over_server()
warnings.simplefilter("ignore", InputWarning)  # What visitors set is no news for the server's log.

routes = [
    solara.Route(
        page.path or "/", component=Frame, layout=None if page.path else _NoLayout, label=page.tab_title
    )
    for page in PAGES
]
