"""Asking before a visitor's work is discarded."""

from collections.abc import Callable
from typing import NamedTuple

import solara

from pokermodel.dashboard.widgets.buttons import Button, Dialog
from pokermodel.dashboard.widgets.kept import Watched, connection_values, use_watched
from pokermodel.dashboard.widgets.layout import Row, Text, tag


class _Question(NamedTuple):
    loss: str
    verb: str
    action: Callable[[], object]


def _asked() -> Watched[_Question | None]:
    return connection_values().setdefault("question", Watched(None))


def confirm(loss: str, verb: str, action: Callable[[], object]) -> None:
    """Do `action` once the visitor accepts the `loss`, or at once if that is empty.

    Button("New game", lambda: confirm("Your 2 hands will be lost." if hands else "", "Start again", start))
    """
    if loss:
        _asked().set(_Question(loss, verb, action))
    else:
        action()


@solara.component
def OpenQuestion() -> solara.Element:
    """The dialog that `confirm` opens. The frame draws the only one, and leaving the page withdraws it."""
    asked = _asked()
    question = use_watched(asked)
    solara.use_effect(lambda: lambda: setattr(asked, "value", None), [])

    def accept() -> None:
        if accepted := asked.value:
            asked.set(None)
            accepted.action()

    if question is None:
        return tag("span", hidden=True)
    buttons = Row(
        Button("Keep it", lambda: asked.set(None), aim=question.loss),
        Button(question.verb, accept, kind="primary", aim=question.loss),
    )
    return Dialog(f"{question.verb}?", Text(question.loss), buttons, on_close=lambda: asked.set(None))
