"""The lessons, in the order in which they are listed."""

from importlib import import_module

from pokermodel.base.names import normalise
from pokermodel.dashboard.pages.lessons.lesson import Lesson

# Each is the module `texts/<name>.py`, with underscores for dashes, and holds a `LESSON`.
NAMES: tuple[str, ...] = (
    # The population
    "death-alone",
    "urns",
    "information",
    "blinds",
    "luck",

    # Bots
    "deception",

    # Decisions
    "plan-ahead",

    # Evolution
    "cycle",
    "lattice",
    "evolving-thresholds",
    "rational",

)  # fmt: skip


def find_lesson(typed: str) -> Lesson | None:
    return lesson_named(name) if (name := normalise(typed)) in NAMES else None


def lesson_named(name: str) -> Lesson:
    return import_module(f"{__package__}.texts.{name.replace('-', '_')}").LESSON
