"""Taking a run away: as a link, a file, a table or Python."""

from collections.abc import Callable

import solara

from pokermodel.base.errors import InputError
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.session import LiveSession
from pokermodel.dashboard.widgets.links import changed_settings, live_link
from pokermodel.dashboard.widgets.refusals import refusals
from pokermodel.files.writing import table_bytes
from pokermodel.population.scenario import files
from pokermodel.population.scenario.scenario import Scenario


def python_code(scenario: Scenario) -> str:
    """A program that repeats the run."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in changed_settings(scenario).items())
    imports = "from pokermodel import Scenario, simulate"
    return f"{imports}\n\nscenario = Scenario(\n{settings})\nframe = simulate(scenario)\n"


def Share(session: LiveSession, on_close: Callable[[], None]) -> solara.Element:
    scenario = session.scenario
    try:
        link: solara.Element | str | None = ui.CopyBox("Link", live_link(scenario))
    except InputError as error:
        link = ui.Note(str(error), kind="warning")
    stale = "These repeat the run that is showing, without the changes that it has not used."
    return ui.Dialog(
        "Share this run",
        ui.Note(stale if session.waiting or session.problem or refusals().value else "", kind="warning"),
        link,
        ui.CopyBox("Python", python_code(scenario)),
        ui.Row(
            ui.Download("Save scenario", "scenario.toml", lambda: files.dumps(scenario.to_dict())),
            ui.Download("Download data", "run.csv", lambda: table_bytes(session.history.table(), ".csv")),
            ui.RecordDownload("run.csv", lambda: {"scenario": session.scenario.to_dict(), "runs": 1}),
        ),
        on_close=on_close,
    )
