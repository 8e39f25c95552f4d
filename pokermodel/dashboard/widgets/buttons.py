"""Buttons, menus, uploads, downloads and dialogs, and asking before a visitor's work is discarded."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

import pandas as pd
import solara

from pokermodel.base import limits
from pokermodel.dashboard.widgets.fields import check_fields
from pokermodel.dashboard.widgets.layout import Child, Row, Stack, Text, tag, vue
from pokermodel.dashboard.widgets.tab import Watched, connection_values, save_file, use_watched
from pokermodel.files.writing import provenance_text, table_bytes

ButtonKind = Literal["plain", "primary", "quiet"]
MadeBy = Mapping[str, Any]  # The settings behind a result.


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
    checked: bool = False,
) -> solara.Element:
    """`icon` is a name in base.js. An InputError from `on_click` is shown as a notification.

    One that runs or saves a form should be `checked`: a press is then refused while any field is.
    Give an `aim` if pressing changes what the button acts on, as in `aim=f"{place} of {labels}"`. A press is
    then dropped if the browser was showing another aim, or if it is the second of a double click.
    """

    def press(seen: str | None) -> None:
        if (seen or "") == aim:
            if checked:
                check_fields()
            on_click()

    looks: dict[str, Any] = {"kind": kind, "icon": icon, "icon_only": icon_only, "disabled": disabled}
    return vue("widgets/button.vue", label=label, help=help, aim=aim, **looks, event_press=press)


def Download(label: str, name: str, content: Callable[[], str | bytes], **options: Any) -> solara.Element:
    """A button that makes a file when it is pressed."""
    return Button(label, lambda: save_file(name, content()), **{"icon": "download", **options})


def TableDownload(
    label: str, name: str, table: Callable[[], pd.DataFrame], made_by: MadeBy
) -> solara.Element:
    """A CSV file, and the record that belongs beside it. Browsers allow only one file to a press."""
    help = f"The settings and versions behind {name}, to keep beside it."
    record = Button(
        "How it was made", lambda: save_record(f"{name}.json", made_by), icon="download", help=help
    )
    return Row(Download(label, name, lambda: table_bytes(table(), ".csv")), record)


def save_record(name: object, made_by: MadeBy) -> None:
    """Answers "How it was made". A chart's menu names the file after the chart."""
    save_file(str(name), provenance_text("dashboard", made_by))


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
    return vue(
        "widgets/upload.vue", label=label, accept=accept, multiple=multiple, most=most, event_receive=receive
    )


def Menu(label: str, actions: Mapping[str, Callable[[], object]], *, icon: str = "") -> solara.Element:
    """A button that opens a list of actions."""
    return vue(
        "widgets/menu.vue",
        label=label,
        icon=icon,
        items=list(actions),
        event_pick=lambda item: actions[item](),
    )


def Dialog(title: str, *children: Child, on_close: Callable[[], object]) -> solara.Element:
    """Covers the page for as long as it is drawn. Escape and its Close button call `on_close`."""
    return vue(
        "widgets/dialog.vue", title=title, children=[Stack(*children)], event_dismiss=lambda _: on_close()
    )


def CopyBox(label: str, text: str) -> solara.Element:
    """Text with a button that copies it. A path such as `/?seed=1` is shown as a whole address."""
    return vue("widgets/copy.vue", label=label, text=text)


def _asked() -> Watched[tuple[str, str, Callable[[], object]] | None]:
    return connection_values().setdefault("question", Watched(None))


def confirm(loss: str, verb: str, action: Callable[[], object]) -> None:
    """Do `action` once the visitor accepts the `loss`, or at once if that is empty.

    Button("New game", lambda: confirm("Your 2 hands will be lost." if hands else "", "Start again", start))
    """
    if loss:
        _asked().set((loss, verb, action))
    else:
        action()


@solara.component
def OpenQuestion() -> solara.Element:
    """The dialog that `confirm` opens. The frame draws the only one, and leaving the page withdraws it."""
    asked = _asked()
    question = use_watched(asked)
    solara.use_effect(lambda: lambda: setattr(asked, "value", None), [])

    if question is None:
        return tag("span", hidden=True)
    (loss, verb, action), withdraw = question, partial(asked.set, None)

    def accept() -> None:
        if asked.value is question:
            withdraw()
            action()

    buttons = Row(Button("Keep it", withdraw, aim=loss), Button(verb, accept, kind="primary", aim=loss))
    return Dialog(f"{verb}?", Text(loss), buttons, on_close=withdraw)
