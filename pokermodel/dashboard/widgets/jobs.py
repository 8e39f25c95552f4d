"""Background work: a page's jobs with their progress and results, and the compiling at the server's start.

A job shares the cores, can be cancelled, and rests while its tab is closed.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Protocol

import solara

from pokermodel._compile import Stopped, stop_when
from pokermodel.base.slices import usable_cores
from pokermodel.cards.postflop import STORE
from pokermodel.dashboard.widgets.buttons import Button
from pokermodel.dashboard.widgets.fields import check_fields, use_refused
from pokermodel.dashboard.widgets.layout import Child, Note, Stack, tag
from pokermodel.dashboard.widgets.tab import Tab, Watched, current_tab, explain_error, per_tab, use_watched
from pokermodel.population.start import warm_up

_LONGEST_TURN = 0.5  # Seconds. Work that overruns its turn goes on, but no longer keeps the others waiting.
_SECONDS_BETWEEN_UPDATES = 0.25
PLAYABLE, _compiled = threading.Event(), threading.Event()


class CoreQueue:
    """Lets `at_once` threads work at a time. The others wait, and go in the order in which they asked."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._changed = threading.Condition()
        self._waiting: deque[int] = deque()
        self._started: dict[int, float] = {}

    def take(self) -> None:
        """Give up this thread's turn, if it has one, and wait for its next."""
        thread = threading.get_ident()
        with self._changed:
            self.leave()
            self._waiting.append(thread)
            while self._waiting[0] != thread or self._working() >= self._at_once:
                self._changed.wait(_LONGEST_TURN / 5)
            self._started[self._waiting.popleft()] = time.monotonic()
            self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._started.pop(threading.get_ident(), None)
            self._changed.notify_all()

    def _working(self) -> int:
        return sum(time.monotonic() - start < _LONGEST_TURN for start in self._started.values())


# One core is left for the pages themselves.
CORES = CoreQueue(max(1, usable_cores() - 1))


class ProgressReporter(Protocol):
    """A job calls this several times a second. It waits for a core and a tab, and raises if cancelled."""

    def __call__(self, done: int, total: int, partial: Any = None) -> None:
        """`partial`, or a function that makes it, becomes the job's `result` for now."""


Work = Callable[[ProgressReporter], Any]


@dataclass(frozen=True, eq=False)
class _Progress:
    running: bool = False
    done: int = 0
    total: int = 0
    result: Any = None
    error: str = ""
    unfinished: bool = False  # It was stopped before its end.
    settings: Any = None  # Those that the result or error is for.


@dataclass(frozen=True, eq=False, kw_only=True)
class BackgroundJob(_Progress):
    """A job's state. `start(work)` cancels any earlier work; `cancel()` keeps the partial result."""

    stale: bool  # The result is for other settings than the page's.
    start: Callable[[Work], None]
    cancel: Callable[[], None]
    again: Callable[[], None] | None = None


class _Worker:
    def __init__(self, tab: Tab, progress: Watched[_Progress], settings: Any) -> None:
        self.tab = tab
        self.progress = progress
        self.settings = settings
        self.stopped = threading.Event()
        self.is_resting = False
        self._shown_at = 0.0

    def start(self, work: Work) -> None:
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Work) -> None:
        try:
            self._wait_for_turn()
            with stop_when(self.stopped.is_set):
                result = work(self._report)
            self._update(running=False, result=result, settings=self.settings)
        except Stopped:
            pass
        except Exception as error:
            self._update(running=False, result=None, error=explain_error(error), settings=self.settings)
        finally:
            CORES.leave()

    def _report(self, done: int, total: int, partial: Any = None) -> None:
        if time.monotonic() - self._shown_at > _SECONDS_BETWEEN_UPDATES:
            result = partial() if callable(partial) else partial
            so_far = {} if result is None else {"result": result, "settings": self.settings}
            self._update(done=done, total=total, **so_far)
            self._shown_at = time.monotonic()
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        self.is_resting = True
        while not self.stopped.is_set():
            CORES.take()
            if self.tab.is_connected:
                self.is_resting = False
                return
            CORES.leave()
            self.stopped.wait(0.5)
        raise Stopped

    def _update(self, **changes: Any) -> None:
        if not self.stopped.is_set():
            with self.tab.connection or nullcontext():  # After a reload, not the one that started it.
                self.progress.set(replace(self.progress.value, **changes))


class _Runner:
    """Runs one piece of work at a time. `asked` holds the last one's settings, unless it is still owed."""

    def __init__(self) -> None:
        self.progress = Watched(_Progress())
        self.asked: list[Any] = []
        self._worker: _Worker | None = None

    def start(self, work: Work, settings: Any, keep_result: bool) -> None:
        self._stop()
        last = self.progress.value if keep_result else _Progress()
        self.asked, self._worker = [settings], (worker := _Worker(current_tab(), self.progress, settings))
        self.progress.set(_Progress(running=True, result=last.result, settings=last.settings))
        worker.start(work)

    def cancel(self) -> None:
        self._stop()
        self.progress.set(self.progress.value)

    def abandon(self) -> None:
        """Stop because nobody is left to see it."""
        if self.progress.value.running:
            self.asked = []
        self._stop()

    def rest_or_abandon(self) -> None:
        """Work that has not come to rest at a report would keep a core busy for a closed tab."""
        if self._worker and not self._worker.is_resting:
            self.abandon()

    def _stop(self) -> None:
        if self._worker:
            self._worker.stopped.set()
            self._worker = None
        if self.progress.value.running:
            self.progress.value = replace(self.progress.value, running=False, unfinished=True)


def _use_runner(key: str) -> _Runner:
    def kept_runner() -> _Runner:
        tab, runner = current_tab(), _Runner()
        tab.on_leave.append(runner.rest_or_abandon)
        tab.on_forget.append(runner.abandon)
        return runner

    runner = solara.use_memo(lambda: per_tab(kept_runner, ("job", key)) if key else _Runner(), [key])
    solara.use_effect(lambda: None if key else runner.abandon, [runner])
    return runner


def _job(runner: _Runner, progress: _Progress, settings: Any, keep_result: bool) -> BackgroundJob:
    if progress.settings != settings:
        progress = replace(progress, error="")  # Its cause may have been corrected.
    return BackgroundJob(
        **vars(progress),
        stale=progress.result is not None and progress.settings != settings,
        start=lambda work: runner.start(work, settings, keep_result),
        cancel=runner.cancel,
    )


def use_job(key: str = "", *, settings: Any = None) -> BackgroundJob:
    """A hook for one piece of work at a time. Draw it with `JobStatus` and `JobResult`.

        job = use_job("sweep", settings=form)
        Button("Run", lambda: job.start(lambda report: play(form, report)))

    Args:
        key: Keeps the job for the tab: it goes on while another page is shown and after a reload, and
            rests while the tab is closed. Without a key it stops with its component.
        settings: What the work would be given now. The result is `stale` while they differ from its own.
    """
    runner = _use_runner(key)
    return _job(runner, use_watched(runner.progress), settings, keep_result=False)


def use_result(work: Work, dependencies: Sequence[object], key: str = "") -> BackgroundJob:
    """A job that starts by itself, and again when a dependency changes, keeping its last result meanwhile."""
    runner, settings = _use_runner(key), list(dependencies)
    job = _job(runner, use_watched(runner.progress), settings, keep_result=True)
    solara.use_effect(lambda: job.start(work) if runner.asked != [settings] else None, [runner, *settings])
    return replace(job, running=job.running or runner.asked != [settings], again=lambda: job.start(work))


def JobStatus(job: BackgroundJob, doing: str = "Working", *, floating: bool = False) -> Child:
    """A progress bar with Cancel while the job runs, its error if it failed, and otherwise nothing.

    A `floating` bar takes no room, so results that follow a slider do not jump.
    """
    if not job.running:
        return Note(job.error, kind="error")
    return _Running(job, doing, floating)


@solara.component
def _Running(job: BackgroundJob, doing: str, floating: bool) -> solara.Element:
    done, total = job.done, job.total
    words = f"{doing}: {done:,} of {total:,}" if total else f"{doing}…"
    if (made := _use_polled(lambda: STORE.made)) is not None:
        words, done, total = _table_message(made), int(100 * made), 100
    bar = tag("progress", aria_label=doing, value=done if total else None, max=total or 1)
    return tag(
        "div", tag("span", words), bar, Button("Cancel", job.cancel), classes="job" + " floating" * floating
    )


def JobResult(
    job: BackgroundJob,
    *children: Child,
    again: Callable[[], object] | None = None,
    fields: set[str] | None = None,
) -> solara.Element:
    """What is drawn from `job.result`, marked if it is for other settings, unfinished, or ignores a field.

        JobResult(job, chart if job.result else None, again=start)

    "Run again" calls `again`, which a job from `use_result` does not need. `fields` are the labels of those
    that the result depends on, if that is not all of the page's.
    """
    return _JobResult(job, list(children), again or job.again, fields)


@solara.component
def _JobResult(
    job: BackgroundJob, children: list[Child], again: Callable[[], object] | None, fields: set[str] | None
) -> solara.Element:
    refused = [label for label in use_refused() if fields is None or label in fields]
    ignored = refused[0] if refused and job.result is not None else ""

    def run_again() -> None:
        check_fields()
        if again:
            again()

    words = f"This result does not use what is typed in “{ignored}”." if ignored else _doubt(job)
    button = Button("Run again", run_again, icon="reset") if again and not refused else None
    mark = tag("div", tag("span", words), button, classes="note warning outdated", role="status")
    faded = "faded" if job.stale or ignored else ""
    return Stack(mark if words else None, Stack(*children, classes=f"job-result {faded}"))


def _doubt(job: BackgroundJob) -> str:
    if job.running:
        return ""
    stopped = f" after {job.done:,} of {job.total:,}" if job.total else ""
    unfinished = f"Unfinished: it was stopped{stopped}." if job.unfinished else ""
    return f"This result is for other settings. {unfinished}".strip() if job.stale else unfinished


def compile_everything() -> None:
    try:
        for _ in warm_up():
            PLAYABLE.set()
    finally:
        PLAYABLE.set()
        _compiled.set()


def _table_message(made: float) -> str:
    return f"Making the table of equities, once only: {made:.0%}"


def _compiling_message() -> str:
    if (made := STORE.made) is not None:
        return _table_message(made)
    if not PLAYABLE.is_set():
        return "Compiling, on the first start only…"
    if not _compiled.is_set():
        return "Ready. Compiling more strategies…"
    return ""


def use_compiling_status() -> str:
    return _use_polled(_compiling_message)


def _use_polled(read: Callable[[], Any]) -> Any:
    """A hook for a value that any thread may change."""
    value, set_value = solara.use_state(read())

    def follow(closed: threading.Event) -> None:
        while not closed.wait(_SECONDS_BETWEEN_UPDATES):
            set_value(read())

    solara.use_thread(follow, [], intrusive_cancel=False)
    return value
