"""The table page: watch a simulated hand, step through an uploaded one, or take a seat."""

import solara

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.seat import use_seat
from pokermodel.dashboard.pages.table.uploaded import use_uploaded
from pokermodel.dashboard.pages.table.watch import use_watch
from pokermodel.dashboard.widgets.match_setup import MatchSetup, use_linked, use_setup

_MODES = {"watch": "Watch", "seat": "Take a seat", "file": "From a file"}
_DEFAULT = MatchSetup(
    ("bayesian", "medium", "rational", "bluffer"), {"game": "limit", "duplicate": False, "seed": 1}
)


@solara.component
def Page() -> solara.Element:
    asked = ui.use_query().get("mode", "")
    mode, set_mode = use_linked(asked if asked in _MODES else "watch")
    setup, set_setup, problem = use_setup(_DEFAULT, "mode", "hand")
    modes = {
        "watch": use_watch(setup, set_setup),
        "seat": use_seat(setup, is_shown=mode == "seat"),
        "file": use_uploaded(),
    }
    controls, results = modes[mode]
    return ui.Workbench(
        "Table",
        "One hand at a time, and the reason for each move.",
        controls=[ui.Choice("Mode", mode, set_mode, _MODES, hide_label=True), ui.Stack(*controls).key(mode)],
        results=[problem, ui.Stack(*results).key(mode + " results")],
    )
