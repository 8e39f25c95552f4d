"""The pages, grouped as in the navigation bar by what a visitor came to do."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    """`page.py` in its `folder` has a component named `Page`, which is imported on the first visit."""

    path: str
    title: str
    folder: str

    @property
    def tab_title(self) -> str:
        return f"{self.title} · pokermodel"


PURPOSES = {
    "Study evolution": [
        PageEntry("", "Population", "population"),
        PageEntry("sweep", "Sweep", "sweep"),
        PageEntry("analysis", "Analysis", "analysis"),
    ],
    "Teach a class": [
        PageEntry("lessons", "Lessons", "lessons"),
        PageEntry("room", "Room", "room"),
    ],
    "Try a strategy": [
        PageEntry("table", "Table", "table"),
        PageEntry("match", "Match", "match"),
    ],
    "Work out a play": [
        PageEntry("hands", "Hands", "hands"),
        PageEntry("decisions", "Decisions", "decisions"),
    ],
}
PAGES = [page for pages in PURPOSES.values() for page in pages]
