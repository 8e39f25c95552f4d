"""Background jobs, with progress and cancel. A job stops when its page closes, and shares the cores."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, cast

import solara

from pokermodel.dashboard.widgets.buttons import Button
from pokermodel.dashboard.widgets.errors import explain_error
from pokermodel.dashboard.widgets.layout import Child, Note, tag
from pokermodel.dashboard.widgets.tab import is_connected
from pokermodel.dashboard.widgets.turns import TURNS

_SECONDS_BETWEEN_UPDATES = 0.25


class ProgressReporter(Protocol):
    """A job calls this several times a second. The call waits for a core, and raises if cancelled."""

    def __call__(self, done: int, total: int, partial: Any = None) -> None:
        """`partial`, or a function that makes it, becomes the job's `result` for now."""


Work = Callable[[ProgressReporter], Any]


class _Cancelled(BaseException):
    """Not an Exception, so that work which handles its own errors does not swallow it."""


@dataclass(frozen=True, eq=False)
class _Progress:
    running: bool = False
    done: int = 0
    total: int = 0
    result: Any = None
    error: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Job(_Progress):
    """A job's state. `start(work)` cancels any earlier work; `cancel()` keeps the partial result."""

    start: Callable[[Work], None]
    cancel: Callable[[], None]


class _Worker:
    def __init__(self, progress: _Progress, show: Callable[[_Progress], None]) -> None:
        self.progress = progress
        self.stopped = threading.Event()
        self._show = show
        self._shown_at = 0.0

    def start(self, work: Work) -> None:
        self._show(self.progress)
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Work) -> None:
        try:
            self._wait_for_turn()
            self._update(running=False, result=work(self._report))
        except _Cancelled:
            pass
        except Exception as error:
            self._update(running=False, result=None, error=explain_error(error))
        finally:
            TURNS.leave()

    def _report(self, done: int, total: int, partial: Any = None) -> None:
        if time.monotonic() - self._shown_at > _SECONDS_BETWEEN_UPDATES:
            result = partial() if callable(partial) else partial
            self._update(done=done, total=total, result=self.progress.result if result is None else result)
            self._shown_at = time.monotonic()
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        while not self.stopped.is_set() and not is_connected():
            TURNS.leave()
            self.stopped.wait(0.5)
        if self.stopped.is_set():
            raise _Cancelled
        TURNS.take()

    def _update(self, **changes: Any) -> None:
        if not self.stopped.is_set():
            self.progress = replace(self.progress, **changes)
            self._show(self.progress)


def use_job(*, keep_result: bool = False) -> Job:
    """A hook for one piece of work at a time. With `keep_result`, a result stays until the next is ready."""
    _, redraw = solara.use_state(_Progress())
    worker = solara.use_ref(cast(_Worker | None, None))

    def stop() -> None:
        if worker.current:
            worker.current.stopped.set()

    def start(work: Work) -> None:
        stop()
        kept = worker.current.progress.result if keep_result and worker.current else None
        worker.current = _Worker(_Progress(running=True, result=kept), redraw)
        worker.current.start(work)

    def cancel() -> None:
        stop()
        if worker.current:
            worker.current.progress = replace(worker.current.progress, running=False)
            redraw(worker.current.progress)

    solara.use_effect(lambda: stop, [])
    return Job(**vars(worker.current.progress if worker.current else _Progress()), start=start, cancel=cancel)


def use_result(work: Work, dependencies: Sequence[object]) -> Job:
    """A job that starts by itself, and again when a dependency changes, keeping its last result meanwhile."""
    job = use_job(keep_result=True)
    solara.use_effect(lambda: job.start(work), list(dependencies))
    return job


def JobStatus(job: Job, doing: str = "Working") -> Child:
    """A progress bar with Cancel while the job runs, its error if it failed, and otherwise nothing."""
    if not job.running:
        return Note(job.error, kind="error")
    bar = tag("progress", aria_label=doing, value=job.done if job.total else None, max=job.total or 1)
    words = f"{doing}: {job.done:,} of {job.total:,}" if job.total else f"{doing}…"
    return tag("div", tag("span", words), bar, Button("Cancel", job.cancel), classes="job")
