"""The drawn table. The browser steps through a scene by itself, so that stepping never waits."""

from collections.abc import Callable
from typing import Any

import solara

from pokermodel.dashboard.pages.table.scene import Json


def DrawnTable(
    title: str,
    identity: str,
    scene: Json,
    *,
    turn: Json | None = None,
    tally: str = "",
    on_move: Callable[[Json], object] | None = None,
) -> solara.Element:
    """A new `identity` starts from the first frame. With `on_move`, a person plays and frames run by."""
    play = {"turn": turn, "tally": tally, "live": on_move is not None}
    return _DrawnTable(
        scene={**scene, **play, "title": title, "identity": identity}, event_move=on_move or str
    )


@solara.component_vue("table.vue", vuetify=False)
def _DrawnTable(scene: Json, event_move: Any) -> None: ...
