"""The main page: a population, live."""

import solara

from pokermodel.dashboard._parts import Sheet


@solara.component
def Page() -> solara.Element:
    return Sheet(title="Population")
