"""Buttons, menus, uploads, downloads and dialogs, and asking before a visitor's work is discarded."""

import io
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import pandas as pd
import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.text import command_line
from pokermodel.dashboard.widgets.layout import Child, Note, Row, Stack, Text, tag
from pokermodel.dashboard.widgets.tab import Watched, connection_values, save_file, use_watched
from pokermodel.files.writing import provenance_text, table_bytes

ButtonKind = Literal["plain", "primary", "quiet"]
MadeBy = Callable[[], Mapping[str, Any]]  # Gives the settings behind a result.


def Button(
    label: str,
    on_click: Callable[[], object],
    *,
    kind: ButtonKind = "plain",
    icon: str = "",
    icon_only: bool = False,
    disabled: bool = False,
    help: str = "",
    aim: str = "",
) -> solara.Element:
    """`icon` is a name in base.js. An InputError from `on_click` is shown as a notification.

    Give an `aim` if pressing changes what the button acts on, as in `aim=f"{place} of {labels}"`. A press is
    then dropped if the browser was showing another aim, or if it is the second of a double click.
    """
    looks: dict[str, Any] = {"kind": kind, "icon": icon, "icon_only": icon_only, "disabled": disabled}
    return _Button(
        label=label, help=help, aim=aim, **looks, event_press=lambda seen: (seen or "") == aim and on_click()
    )


def Download(label: str, name: str, content: Callable[[], str | bytes], **options: Any) -> solara.Element:
    """A button that makes a file when it is pressed."""
    return Button(label, lambda: save_file(name, content()), **{"icon": "download", **options})


def TableDownload(
    label: str, name: str, table: Callable[[], pd.DataFrame], made_by: MadeBy
) -> solara.Element:
    """A CSV file, and the record that belongs beside it. Browsers allow only one file to a press."""
    help = f"The settings and versions behind {name}, to keep beside it."
    return Row(
        Download(label, name, lambda: table_bytes(table(), ".csv")),
        Download(
            "How it was made", f"{name}.json", lambda: provenance_text("dashboard", made_by()), help=help
        ),
    )


def save_record(name: object, settings: Mapping[str, Any]) -> None:
    """Answers "How it was made" in a chart's menu, which names the file after the chart."""
    save_file(str(name), provenance_text("dashboard", settings))


def Upload(label: str, on_file: Callable[[str, bytes], object], *, accept: str = "") -> solara.Element:
    """A button that calls `on_file(name, content)`."""
    return UploadFiles(label, lambda files: on_file(*files[0]), accept=accept, multiple=False)


def UploadFiles(
    label: str, on_files: Callable[[list[tuple[str, bytes]]], object], *, accept: str, multiple: bool = True
) -> solara.Element:
    """`on_files` gets each file's name and content. The browser never sends more bytes than the limit."""

    def receive(listed: list[tuple[str, int]], buffers: tuple[bytes, ...] = ()) -> None:
        limits.UPLOAD_FILES.check(len(listed))
        files, joined = [(str(name)[:200], int(size)) for name, size in listed], b"".join(buffers)
        place = f"{len(files):,} files" if files[1:] else files[0][0]
        limits.UPLOAD_BYTES.check(max(sum(size for _, size in files), len(joined)), place)
        content = io.BytesIO(joined)
        on_files([(name, content.read(size)) for name, size in files])

    most = limits.UPLOAD_BYTES.most
    return _Upload(label=label, accept=accept, multiple=multiple, most=most, event_receive=receive)


def Menu(label: str, actions: Mapping[str, Callable[[], object]], *, icon: str = "") -> solara.Element:
    """A button that opens a list of actions."""
    return _Menu(label=label, icon=icon, items=list(actions), event_pick=lambda item: actions[item]())


def Dialog(title: str, *children: Child, on_close: Callable[[], object]) -> solara.Element:
    """Covers the page for as long as it is drawn. Escape and its Close button call `on_close`."""
    return _Dialog(title=title, children=[Stack(*children)], event_dismiss=lambda _: on_close())


def CopyBox(label: str, text: str) -> solara.Element:
    """Text with a button that copies it. A path such as `/?seed=1` is shown as a whole address."""
    return _CopyBox(label=label, text=text)


def CommandBox(*arguments: str) -> Child:
    """A `pokermodel` command to copy, quoted for any shell."""
    try:
        return CopyBox("Command", command_line(["pokermodel", *arguments]))
    except InputError as error:
        return Note(str(error), kind="warning")


@solara.component_vue("button.vue", vuetify=False)
def _Button(
    label: str, help: str, aim: str, kind: str, icon: str, icon_only: bool, disabled: bool, event_press: Any
) -> None: ...


@solara.component_vue("upload.vue", vuetify=False)
def _Upload(label: str, accept: str, multiple: bool, most: int, event_receive: Any) -> None: ...


@solara.component_vue("menu.vue", vuetify=False)
def _Menu(label: str, icon: str, items: list[str], event_pick: Any) -> None: ...


@solara.component_vue("dialog.vue", vuetify=False)
def _Dialog(title: str, children: list[solara.Element], event_dismiss: Any) -> None: ...


@solara.component_vue("copy.vue", vuetify=False)
def _CopyBox(label: str, text: str) -> None: ...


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
