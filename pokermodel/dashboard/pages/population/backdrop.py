"""What is drawn behind the main page's run: a pinned run, and the band of many runs."""

from collections.abc import Callable
from typing import NamedTuple

from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard.pages.lessons.lesson import Lesson
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.widgets.links import same
from pokermodel.population.scenario.scenario import SETTINGS, Scenario


class ManyRuns(NamedTuple):
    """Many runs of a scenario. `tables` is JSON, with the rows of each chart's band."""

    scenario: Scenario
    runs: int
    tables: str
    lesson: Lesson | None = None
    figures: str = ""  # What that lesson says about them.


def differences(one: Scenario, other: Scenario) -> list[str]:
    """The names of the settings in which two scenarios differ."""
    return [name for name in SETTINGS if not same(getattr(one, name), getattr(other, name))]


class Backdrop:
    """`showing()` gives the scenario of the run in front, and `changed()` draws the page again."""

    def __init__(self, showing: Callable[[], Scenario], changed: Callable[[], None]) -> None:
        self._showing, self._changed = showing, changed
        self.luck: ManyRuns | None = None
        self._luck_is_hidden = False
        self.pinned_scenario: Scenario | None = None
        self.pin_is_a_lessons = False
        self._pinned: RunHistory | None = None

    def pin_scenario(
        self, scenario: Scenario | None, played: RunHistory | None = None, *, for_lesson: bool = False
    ) -> None:
        self.pinned_scenario, self._pinned, self.pin_is_a_lessons = scenario, played, for_lesson
        self._changed()

    @property
    def pinned(self) -> RunHistory | None:
        """The pinned run plays on whenever the live one would pass it."""
        if self.pinned_scenario and not self._pinned:
            self._pinned = RunHistory(self.pinned_scenario)
        return self._pinned

    def colours(self, *more: str) -> dict[str, str]:
        """One colouring for the live and the pinned run, so that their lines can be told apart."""
        pinned = self.pinned_scenario._labels if self.pinned_scenario else ()
        own = [*self._showing()._labels, *pinned]
        return strategy_colours([*own, *more]) | strategy_colours(own)

    def show_luck(self, luck: ManyRuns) -> None:
        self.luck, self._luck_is_hidden = luck, False
        self._changed()

    def hide_luck(self) -> None:
        self._luck_is_hidden = True
        self._changed()

    @property
    def shown_luck(self) -> ManyRuns | None:
        """The many runs, for as long as they are runs of the scenario that is showing."""
        fits = self.luck and set(differences(self.luck.scenario, self._showing())) <= {"seed", "rounds"}
        return self.luck if fits and not self._luck_is_hidden else None
