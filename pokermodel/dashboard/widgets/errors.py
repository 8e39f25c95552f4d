"""Errors as visitors see them: a sentence, and never a traceback."""

import logging

import solara

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.dashboard.widgets.asking import confirm
from pokermodel.dashboard.widgets.buttons import Button
from pokermodel.dashboard.widgets.layout import ColumnPage, Note, Row
from pokermodel.dashboard.widgets.tab import call_browser

_log = logging.getLogger("pokermodel.dashboard")


def explain_error(error: BaseException) -> str:
    """The message to show a visitor. An unexpected error is logged, and gets a general message."""
    if isinstance(error, InputError | StrategyError):
        return str(error)
    _log.error("A dashboard page failed.", exc_info=error)
    return "Something went wrong on the server. The details are in its terminal."


@solara.component
def ErrorBoundary(child: solara.Element) -> solara.Element:
    """Shows a message in place of a child that fails to draw."""
    error, try_again = solara.use_exception()
    message = solara.use_memo(lambda: error and explain_error(error), [error])
    if message:
        afresh = Button("Start afresh", _start_afresh)
        return ColumnPage(Note(message, kind="error"), Row(Button("Try again", try_again), afresh))
    return child


def _start_afresh() -> None:
    """A reload would bring back the state that failed."""
    confirm("All the work in this tab will be lost.", "Start afresh", lambda: call_browser("startAfresh"))
