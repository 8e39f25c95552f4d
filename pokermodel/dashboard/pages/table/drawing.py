"""The poker table widget. It gets a whole scene at once, so stepping needs no call to the server."""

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
    """Draw a scene, from its first frame whenever `identity` changes.

    With `on_move`, a person is playing, and the frames advance by themselves.
    """
    play = {"turn": turn, "tally": tally, "live": on_move is not None}
    return _DrawnTable(
        scene={**scene, **play, "title": title, "identity": identity}, event_move=on_move or str
    )


@solara.component_vue("table.vue", vuetify=False)
def _DrawnTable(scene: Json, event_move: Any) -> None: ...
