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
from pokermodel.dashboard.widgets.fields import refusals
from pokermodel.dashboard.widgets.layout import Child, Note, Stack, tag
from pokermodel.dashboard.widgets.tab import Watched, current_tab, explain_error, per_tab, use_watched
from pokermodel.population.start import compile_built_ins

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

    @property
    def current(self) -> Any:
        """The result, if it is for the page's settings."""
        return None if self.stale else self.result


class _Runner:
    """Runs one piece of work at a time. `asked` holds the last one's settings, unless it is still owed."""

    def __init__(self, *, kept: bool) -> None:
        self.progress, self.asked = Watched(_Progress()), list[Any]()
        self._tab, self._stopped = current_tab(), threading.Event()
        self._resting: set[threading.Event] = set()  # Each piece of work is known by the event that stops it.
        if kept:  # Work that has not come to rest at a report would keep a core busy for a closed tab.
            self._tab.on_leave.append(lambda: None if self._stopped in self._resting else self.abandon())
            self._tab.on_forget.append(self.abandon)

    def job(self, progress: _Progress, settings: Any, *, keep_result: bool) -> BackgroundJob:
        def start(work: Work) -> None:
            self._stop()
            last = self.progress.value if keep_result else _Progress()
            self.asked, self._stopped = [settings], (stopped := threading.Event())
            self.progress.set(_Progress(running=True, result=last.result, settings=last.settings))
            threading.Thread(target=self._run, args=[work, settings, stopped], daemon=True).start()

        def cancel() -> None:
            self._stop()
            self.progress.set(self.progress.value)

        if is_other := progress.settings != settings:
            progress = replace(progress, error="")  # Its cause may have been corrected.
        stale = is_other and progress.result is not None
        return BackgroundJob(**vars(progress), stale=stale, start=start, cancel=cancel)

    def abandon(self) -> None:
        """Stop because nobody is left to see it."""
        if self.progress.value.running:
            self.asked = []
        self._stop()

    def _stop(self) -> None:
        self._stopped.set()
        if self.progress.value.running:
            self.progress.value = replace(self.progress.value, running=False, unfinished=True)

    def _run(self, work: Work, settings: Any, stopped: threading.Event) -> None:
        shown_at = 0.0

        def update(**changes: Any) -> None:
            if not stopped.is_set():
                with self._tab.connection or nullcontext():  # After a reload, not the one that started it.
                    self.progress.set(replace(self.progress.value, **changes))

        def report(done: int, total: int, partial: Any = None) -> None:
            nonlocal shown_at
            is_due, page = time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES, self._tab.connection
            # A busy page gets no news: with some during each redraw, a slow one would never finish drawing.
            if is_due and page and page.lock.acquire(blocking=False):
                try:
                    so_far = {"result": partial() if callable(partial) else partial, "settings": settings}
                    update(done=done, total=total, **({} if partial is None else so_far))
                finally:
                    page.lock.release()
                shown_at = time.monotonic()
            self._wait_for_turn(stopped)

        try:
            self._wait_for_turn(stopped)
            with stop_when(stopped.is_set):
                result = work(report)
            update(running=False, result=result, settings=settings)
        except Stopped:
            pass
        except Exception as error:
            update(running=False, result=None, error=explain_error(error), settings=settings)
        finally:
            self._resting.discard(stopped)
            CORES.leave()

    def _wait_for_turn(self, stopped: threading.Event) -> None:
        self._resting.add(stopped)
        while not stopped.is_set():
            CORES.take()
            if self._tab.is_connected:
                return self._resting.remove(stopped)
            CORES.leave()
            stopped.wait(0.5)
        raise Stopped


def _use_runner(key: str) -> _Runner:
    runner = solara.use_memo(
        lambda: per_tab(lambda: _Runner(kept=True), ("job", key)) if key else _Runner(kept=False), [key]
    )
    solara.use_effect(lambda: None if key else runner.abandon, [runner])
    return runner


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
    return runner.job(use_watched(runner.progress), settings, keep_result=False)


def use_result(work: Work, dependencies: Sequence[object], key: str = "") -> BackgroundJob:
    """A job that starts by itself, and again when a dependency changes, keeping its last result meanwhile."""
    runner, settings = _use_runner(key), list(dependencies)
    job = runner.job(use_watched(runner.progress), settings, keep_result=True)
    solara.use_effect(lambda: job.start(work) if runner.asked != [settings] else None, [runner, *settings])
    return replace(job, running=job.running or runner.asked != [settings], again=lambda: job.start(work))


def JobStatus(job: BackgroundJob, doing: str = "Working", *, floating: bool = False) -> Child:
    """A progress bar with Cancel while the job runs, its error if it failed, and otherwise nothing.

    A `floating` bar takes no room, so results that follow a slider do not jump.
    """
    if not job.running:
        return Note(job.error, kind="error")
    done, total = job.done, job.total
    words = f"{doing}: {done:,} of {total:,}" if total else f"{doing}…"
    bar = tag("progress", aria_label=doing, value=done if total else None, max=total or 1)
    return tag(
        "div", tag("span", words), bar, Button("Cancel", job.cancel), classes="job" + " floating" * floating
    )


@solara.component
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
    again = again or job.again
    labels = (label for label, _ in use_watched(refusals()).values() if label)
    refused = [label for label in labels if fields is None or label in fields]
    ignored = refused[0] if refused and job.result is not None else ""

    words = f"This result does not use what is typed in “{ignored}”." if ignored else _doubt(job)
    button = Button("Run again", again, icon="reset", checked=True) if again and not refused else None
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
        for _ in compile_built_ins():
            PLAYABLE.set()
    finally:
        PLAYABLE.set()
        _compiled.set()


def _compiling_message() -> str:
    if (made := STORE.made) is not None:
        return f"Making the table of equities, once only: {made:.0%}"
    if not PLAYABLE.is_set():
        return "Compiling, on the first start only…"
    return "" if _compiled.is_set() else "Ready. Compiling more strategies…"


def use_compiling_status() -> str:
    status, set_status = solara.use_state(_compiling_message())

    def follow(closed: threading.Event) -> None:
        while not closed.wait(_SECONDS_BETWEEN_UPDATES):
            set_status(_compiling_message())

    solara.use_thread(follow, [], intrusive_cancel=False)
    return status
