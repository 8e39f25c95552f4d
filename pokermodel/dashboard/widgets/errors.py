"""Errors as visitors see them: a sentence, and never a traceback."""

import logging

import solara

from pokermodel.base.errors import InputError, StrategyError
from pokermodel.dashboard.widgets.buttons import Button
from pokermodel.dashboard.widgets.layout import ColumnPage, Note, Row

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
        return ColumnPage(Note(message, kind="error"), Row(Button("Try again", try_again)))
    return child
