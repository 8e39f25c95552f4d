"""The pages, in the order of the navigation bar."""

from typing import NamedTuple


class Page(NamedTuple):
    """`page.py` in its `folder` has a component named `Page`, which is imported on the first visit."""

    path: str
    title: str
    folder: str

    @property
    def tab_title(self) -> str:
        return f"{self.title} · pokermodel"


PAGES = (
    Page("", "Population", "population"),
    Page("lessons", "Lessons", "lessons"),
    # Experiments and analysis
    Page("sweep", "Sweep", "sweep"),
    Page("analysis", "Analysis", "analysis"),

    # Hands and matches
    Page("table", "Table", "table"),
    Page("match", "Match", "match"),
    Page("hands", "Hands", "hands"),

    # Decisions
    Page("decisions", "Decisions", "decisions"),

)  # fmt: skip
