"""The `Lesson` record: a question, its choices and answer, an explanation, and what to run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """Shown above a page: the main one with `preset` ready to play, or the one at `page`."""

    title: str
    question: str
    choices: tuple[str, ...]
    answer: str  # One of the choices.
    explanation: str  # As `Prose` takes it.
    instruction: str = "Press Play, and watch."
    preset: str = ""
    against: Mapping[str, Any] = field(default_factory=dict)  # Changes to the preset for a pinned second run.
    page: str = "/"  # With any query that the page reads.

    def address(self, name: str) -> str:
        return f"{self.page}{'&' if '?' in self.page else '?'}lesson={name}"
