"""Showing a job: its progress, and its result with a mark if that is not the answer to what is on screen."""

from collections.abc import Callable

import solara

from pokermodel.dashboard.widgets.buttons import Button
from pokermodel.dashboard.widgets.jobs import Job
from pokermodel.dashboard.widgets.layout import Child, Note, Stack, tag
from pokermodel.dashboard.widgets.refusals import check_fields, use_refused


def JobStatus(job: Job, doing: str = "Working", *, floating: bool = False) -> Child:
    """A progress bar with Cancel while the job runs, its error if it failed, and otherwise nothing.

    A `floating` bar takes no room, so results that follow a slider do not jump.
    """
    if not job.running:
        return Note(job.error, kind="error")
    bar = tag("progress", aria_label=doing, value=job.done if job.total else None, max=job.total or 1)
    words = f"{doing}: {job.done:,} of {job.total:,}" if job.total else f"{doing}…"
    return tag(
        "div", tag("span", words), bar, Button("Cancel", job.cancel), classes="job" + " floating" * floating
    )


def JobResult(
    job: Job, *children: Child, again: Callable[[], object] | None = None, fields: set[str] | None = None
) -> solara.Element:
    """What is drawn from `job.result`, marked if it is for other settings, unfinished, or ignores a field.

        JobResult(job, chart if job.result else None, again=start)

    "Run again" calls `again`, which a job from `use_result` does not need. `fields` are the labels of those
    that the result depends on, if that is not all of the page's.
    """
    return _JobResult(job, list(children), again or job.again, fields)


@solara.component
def _JobResult(
    job: Job, children: list[Child], again: Callable[[], object] | None, fields: set[str] | None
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


def _doubt(job: Job) -> str:
    if job.running:
        return ""
    stopped = f" after {job.done:,} of {job.total:,}" if job.total else ""
    unfinished = f"Unfinished: it was stopped{stopped}." if job.unfinished else ""
    return f"This result is for other settings. {unfinished}".strip() if job.stale else unfinished
