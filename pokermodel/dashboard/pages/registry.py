"""The pages, in the order of the navigation bar."""

from typing import NamedTuple


class PageEntry(NamedTuple):
    """`page.py` in its `folder` has a component named `Page`, which is imported on the first visit."""

    path: str
    title: str
    folder: str

    @property
    def tab_title(self) -> str:
        return f"{self.title} · pokermodel"


PAGES = (
    PageEntry("", "Population", "population"),
    PageEntry("lessons", "Lessons", "lessons"),
    # Experiments and analysis
    PageEntry("sweep", "Sweep", "sweep"),
    PageEntry("analysis", "Analysis", "analysis"),

    # Hands and matches
    PageEntry("table", "Table", "table"),
    PageEntry("match", "Match", "match"),
    PageEntry("hands", "Hands", "hands"),

    # Decisions
    PageEntry("decisions", "Decisions", "decisions"),

)  # fmt: skip
