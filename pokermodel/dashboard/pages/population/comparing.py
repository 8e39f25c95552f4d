"""What a run is compared with: many runs of its scenario, or a scenario with other settings."""

from typing import NamedTuple

from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.widgets.links import same
from pokermodel.population.scenario.scenario import SETTINGS, Scenario


class Luck(NamedTuple):
    """Many runs of a scenario. `tables` is JSON, with the rows of each chart's band."""

    scenario: Scenario
    runs: int
    tables: str
    lesson: Lesson | None = None
    figures: str = ""  # What that lesson says about them.


def differences(one: Scenario, other: Scenario) -> list[str]:
    """The names of the settings in which two scenarios differ."""
    return [name for name in SETTINGS if not same(getattr(one, name), getattr(other, name))]
