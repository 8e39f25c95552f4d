"""The 13×13 grid of starting hands, on which a range is painted."""

from collections.abc import Callable, Mapping
from typing import Any

import solara

from pokermodel.cards.cards import CLASS_NAMES


@solara.component
def RangeGrid(
    label: str,
    weights: Mapping[str, float],
    on_paint: Callable[[dict[str, float]], object],
    *,
    brush: float = 1.0,
    colour: str = "",
) -> solara.Element:
    """Each class is filled up to its weight, from 0 to 1. One that is not in `weights` has 0.

        RangeGrid("Hands to raise", raising, lambda stroke: set_raising({**raising, **stroke}))

    A stroke of the mouse, a finger or the keys gives its classes the weight `brush`, or 0 if the first had
    that weight already. `on_paint` gets their new weights when the stroke ends.
    """
    answers, set_answers = solara.use_state(0)

    def receive(stroke: dict[str, Any]) -> None:
        try:
            weight = 0.0 if stroke["erase"] else brush
            on_paint({name: weight for name in CLASS_NAMES if name in stroke["names"]})
        finally:
            set_answers(lambda count: count + 1)

    state = {"weights": [weights.get(name, 0) for name in CLASS_NAMES], "answers": answers}
    return _Grid(
        label=label, names=list(CLASS_NAMES), state=state, brush=brush, colour=colour, event_receive=receive
    )


@solara.component_vue("range_grid.vue", vuetify=False)
def _Grid(
    label: str, names: list[str], state: dict[str, Any], brush: float, colour: str, event_receive: Any
) -> None: ...
