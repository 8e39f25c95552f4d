"""One tab's main page: the settings as typed, the run that they started, and what is drawn behind it."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from pokermodel.base import limits
from pokermodel.base.errors import InputError, gathered_warnings
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.texts import Lesson
from pokermodel.dashboard.pages.population.history import RunHistory
from pokermodel.dashboard.widgets.editors import label_of
from pokermodel.population.scenario.ignored import warn_of_ignored
from pokermodel.population.scenario.lists import check_blinds
from pokermodel.population.scenario.scenario import SETTINGS, Scenario

BLINDS = ("small_blind", "big_blind", "ante")
LIVE_SETTINGS = (*BLINDS, "rounds")  # The others wait for a Reset, once play has begun.
_OF_THE_RUN = ("scenario", "typed", "problem", "backdrop", "_runnable", "_typed_blinds", "_history")


class ManyRuns(NamedTuple):
    """Many runs of a scenario. `tables` is JSON, with the rows of each chart's band."""

    scenario: Scenario
    runs: int
    tables: str
    lesson: Lesson | None = None
    figures: str = ""  # What that lesson says about them.


class Backdrop:
    """What is drawn behind the run: a pinned run, and the band of many runs.

    `showing()` gives the scenario of the run in front, and `changed()` draws the page again.
    """

    def __init__(self, showing: Callable[[], Scenario], changed: Callable[[], None]) -> None:
        self._showing, self._changed = showing, changed
        self.luck: ManyRuns | None = None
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

    def show_luck(self, luck: ManyRuns | None) -> None:
        self.luck = luck
        self._changed()

    @property
    def shown_luck(self) -> ManyRuns | None:
        """The many runs, for as long as they are runs of the scenario that is showing."""
        fits = self.luck and set(ui.differences(self.luck.scenario, self._showing())) <= {"seed", "rounds"}
        return self.luck if fits else None


def _in_field_words(message: str) -> str:
    """A message with settings named as their fields are: "the small blind", not "small_blind"."""
    names = "|".join(name for name in SETTINGS if "_" in name)
    message = re.sub(rf"\b({names}) = ", lambda name: f"“{label_of(name[1])}” set to ", message)
    words = re.sub(rf"\b({names})\b|^stack\b", lambda name: f"the {label_of(name[0]).lower()}", message)
    return re.sub("^the ", "The ", words)


class LiveSession:
    """The page's state. Its model is built for the first frame, since that may have to compile."""

    def __init__(self) -> None:
        self.revision = ui.Watched(0)  # It counts the changes, each of which draws the page again.
        self.view: dict[str, Any] = {}  # The browser's own choices, such as the speed.
        self.backdrop = Backdrop(lambda: self.scenario, self.changed)
        self.replaced: Scenario | None = None  # The last edited settings that others replaced.
        self._is_edited = False
        self._set_aside: deque[dict[str, Any]] = deque(maxlen=limits.RUNS_SET_ASIDE.most)
        self._start(Scenario())

    def open(self, scenario: Scenario, *, play: bool = False) -> None:
        """Go to round 0 of another scenario. The run that was showing is set aside, for Back."""
        ui.check_watchable(scenario)
        if self._is_edited:
            self.replaced, self._is_edited = self._runnable, False
        if self.round:
            self._set_aside.appendleft({name: getattr(self, name) for name in _OF_THE_RUN})
            self.backdrop = copy(self.backdrop)
        self._start(scenario, play=play)

    def return_to(self, scenario: Scenario) -> bool:
        """Show the run of a scenario as it was when it was set aside, and say whether there is one."""
        for place, run in enumerate(self._set_aside):
            if not ui.differences(run["scenario"], scenario):
                del self._set_aside[place]
                self.open(scenario)
                vars(self).update(run)
                self.changed()
                return True
        return False

    def open_other(self, scenario: Scenario) -> None:
        """As `open`. A run that the visitor pinned stays to compare with, and a lesson's goes."""
        self.open(scenario)
        if self.backdrop.pin_is_a_lessons:
            self.backdrop.pin_scenario(None)

    def _start(self, scenario: Scenario, *, play: bool = False) -> None:
        self.scenario = self._runnable = scenario._seeded()  # The last typed settings that can run.
        self.typed: dict[str, Any] = dict(self.scenario)
        self.problem: dict[str, str] = {}  # Why the typed settings cannot run, under the name last changed.
        self.wants_play = play
        self.agent: int | None = None  # The row of the agent that is opened.
        self._typed_blinds: dict[str, int] = {}
        self._history: RunHistory | None = None
        self.changed()

    def reset(self) -> None:
        """Go to round 0, with the changes that wait. Any that were refused are dropped."""
        self._start(self._runnable)

    def go_on_with(self, history: RunHistory) -> None:
        """Show another run from where it stands."""
        self.scenario = self._runnable = history.model.settings
        self.typed, self._history, self._is_edited = dict(self.scenario), history, True
        self.changed()

    def changed(self) -> None:
        self.revision.set(lambda count: count + 1)

    @property
    def history(self) -> RunHistory:
        self._history = self._history or RunHistory(self.scenario)
        return self._history

    @property
    def round(self) -> int:
        return self._history.round if self._history else 0

    def made_by(self) -> dict[str, object]:
        """All that is drawn: the run so far, and any pinned run and band of runs."""
        pinned, luck = self.backdrop.pinned_scenario, self.backdrop.shown_luck
        made_by: dict[str, object] = {"scenario": self.scenario.to_dict(), "round": self.round}
        return (
            made_by | ({"pinned": pinned.to_dict()} if pinned else {}) | ({"runs": luck.runs} if luck else {})
        )

    # Settings

    def shown(self, name: str) -> Any:
        """What a setting's field shows. During a run, the blinds are those of the next round."""
        if name in BLINDS and self.round:
            return {**self._next_blinds(), **self._typed_blinds}[name]
        return self.typed[name]

    def _next_blinds(self) -> dict[str, int]:
        schedule = self.scenario.blind_schedule
        begun = bisect_right(schedule, self.round + 1, key=lambda level: level.round)
        latest_first: list[Any] = [*reversed(schedule[:begun]), self.scenario]
        return {
            name: next(chips for level in latest_first if (chips := getattr(level, name)) is not None)
            for name in BLINDS
        }

    @property
    def waiting(self) -> list[str]:
        """The settings that have been changed, and need a Reset."""
        return [name for name, value in self.scenario if self.round and not ui.same(self.typed[name], value)]

    @property
    def ignored(self) -> dict[str, str]:
        """Each setting that has been changed to no effect, with a sentence on why."""
        with gathered_warnings() as notes:
            warn_of_ignored(self._runnable, SETTINGS)
        parts = (note.split(" ", 1) for note in notes)
        return {name: f"{label_of(name)} {_in_field_words(rest)}" for name, rest in parts}

    def set(self, name: str, value: Any) -> None:
        """A value that clashes with another is kept, so that the user can correct the other next."""
        self._is_edited |= name != "seed"
        is_live = bool(self.round) and name in BLINDS
        # Live blinds are checked apart from the rest, so mending one leaves the other's problem standing.
        self.problem = {n: why for n, why in self.problem.items() if self.round and (n in BLINDS) != is_live}
        try:
            if is_live:
                self._typed_blinds[name] = value
                self._change_blinds()
            else:
                self.typed[name] = value
                self._follow_typing(name)
        except InputError as error:
            self.problem[name] = _in_field_words(str(error))
        self.changed()

    def check(self) -> None:
        """Raise an InputError if what is typed cannot run."""
        if self.problem:
            raise InputError(" ".join(self.problem.values()))

    def _change_blinds(self) -> None:
        check_blinds(self.shown("small_blind"), self.shown("big_blind"))
        in_step = self.typed["blind_schedule"] == self.scenario.blind_schedule
        self.history.model.set_blinds(
            self.shown("small_blind"), self.shown("big_blind"), self._ante_to_record()
        )
        self.scenario, self._typed_blinds = self.history.model.settings, {}
        if in_step:
            self._keep_for_reset("blind_schedule")

    def _keep_for_reset(self, name: str) -> None:
        """Have a Reset repeat a change that has acted on the run."""
        self.typed[name] = getattr(self.scenario, name)
        with suppress(InputError):  # It may clash with a change that waits. Then Reset drops it.
            self._runnable = self._runnable.replace(**{name: self.typed[name]})

    def _ante_to_record(self) -> int | None:
        ever_paid = self.scenario.ante or any(level.ante for level in self.scenario.blind_schedule)
        return self.shown("ante") if ever_paid or self.shown("ante") else None

    def _follow_typing(self, name: str) -> None:
        ui.check_watchable(typed := Scenario(**self.typed))
        self._runnable = typed
        if not self.round:
            self.reset()
        elif name == "rounds" and self.typed["rounds"] >= self.round:
            self._set_rounds(self.typed["rounds"])

    def _set_rounds(self, rounds: int) -> None:
        self.scenario = self.history.run.scenario = self.scenario.replace(rounds=rounds)
        self._keep_for_reset("rounds")

    # Play

    @property
    def finished(self) -> bool:
        return bool(self.round) and (self.round >= self.scenario.rounds or self.history.run.over)

    def restart_if_due(self) -> None:
        """Play, pressed on a finished run, starts the one that waits."""
        if self.finished and self.waiting:
            self.check()
            self.reset()
        elif self.round and self.history.run.over:
            raise InputError("This run is over. Press Reset to see it again, or the die for new cards.")

    def advance(self, rounds: int, seconds: float) -> None:
        """Play up to so many rounds. Asked to go on from its last round, a run becomes twice as long."""
        history, before = self.history, (self.scenario, self.shown("big_blind"), self.shown("small_blind"))
        if rounds and not self.round:
            self.check()
        if rounds and self.round == self.scenario.rounds and not history.run.over:
            limits.LIVE_ROUNDS.check(self.round + 1)
            self._set_rounds(min(max(2 * self.round, 100), limits.LIVE_ROUNDS.most))
        history.advance(min(self.round + rounds, self.scenario.rounds), seconds)
        if pinned := self.backdrop.pinned:
            pinned.advance(self.round, seconds)
        if before != (self.scenario, self.shown("big_blind"), self.shown("small_blind")):
            self.changed()

    def inspect(self, agent: int | None) -> None:
        self.agent = None if agent is None else agent % self.history.run.rows_used
        self.changed()

    def pin(self) -> None:
        """Keep this run as it stands, and go back to round 0 for another."""
        scenario, history = self.scenario, self._history
        self.reset()
        self.backdrop.pin_scenario(scenario, history)
