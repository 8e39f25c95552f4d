"""The pages, in the order of the navigation bar."""

from typing import NamedTuple


class Page(NamedTuple):
    """`module`, in this package, has a component named `Page`. It is imported on the first visit."""

    path: str
    title: str
    module: str

    @property
    def tab_title(self) -> str:
        return f"{self.title} · pokermodel"


PAGES = (
    Page("", "Population", "_live"),
    Page("lessons", "Lessons", "_lessons._page"),
    # Experiments and analysis
    Page("sweep", "Sweep", "_sweep"),
    Page("analysis", "Analysis", "_analysis"),

    # Hands and matches
    Page("table", "Table", "_table"),
    Page("match", "Match", "_match"),
    Page("hands", "Hands", "_hands"),

    # Decisions
    Page("decisions", "Decisions", "_decisions"),

)  # fmt: skip
