"""The pages, grouped as in the navigation bar by what a visitor came to do."""

from typing import NamedTuple

PURPOSES = {
    "Study evolution": ["Population", "Sweep", "Analysis"],
    "Teach a class": ["Lessons", "Room"],
    "Try a strategy": ["Table", "Match"],
    "Work out a play": ["Hands", "Decisions"],
}


class PageEntry(NamedTuple):
    """Its folder is its title in small letters. The `Page` in `page.py` there is imported when needed."""

    title: str

    @property
    def path(self) -> str:
        return "" if self == PAGES[0] else self.title.lower()

    @property
    def tab_title(self) -> str:
        return f"{self.title} · pokermodel"


PAGES = [PageEntry(title) for titles in PURPOSES.values() for title in titles]
