"""Lessons: a question to predict, something to run, and a short explanation."""

from importlib import import_module

from pokermodel.dashboard._lessons._lesson import Lesson

# Each is the module `_<name>`, with underscores for dashes, and holds a `LESSON`.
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

)  # fmt: skip


def lesson_named(name: str) -> Lesson:
    return import_module(f"{__name__}._{name.replace('-', '_')}").LESSON
