"""The settings beside the run, and the ways to open and share them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.population.session import BLINDS, LIVE_SETTINGS, LiveSession
from pokermodel.dashboard.widgets.editors import MixEditor, ScenarioField
from pokermodel.dashboard.widgets.fields import refusals
from pokermodel.dashboard.widgets.links import changed_settings, live_link, shown_preset
from pokermodel.files.reading import decode
from pokermodel.game.rules import parse_game
from pokermodel.population.scenario.scenario import SETTINGS, Scenario, preset_descriptions
from pokermodel.strategies.registry import label_in

_IN_VIEW = ("population", "learning", "small_blind", "big_blind", "stack", "seed")
_CAPS = (
    f"This page takes up to {limits.LIVE_AGENTS.most:,} agents, {limits.LIVE_STRATEGIES.most} strategies "
    f"and {limits.LIVE_ROUNDS.most:,} rounds. During a run, settings marked live act from the next round, "
    "and the others after a Reset."
)


def python_code(scenario: Scenario) -> str:
    """A program that repeats the run."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in changed_settings(scenario).items())
    imports = "from pokermodel import Scenario, simulate"
    return f"{imports}\n\nscenario = Scenario(\n{settings})\nframe = simulate(scenario)\n"


def Share(session: LiveSession, on_close: Callable[[], None]) -> solara.Element:
    scenario = session.scenario
    try:
        link: ui.Child = ui.CopyBox("Link", live_link(scenario))
    except InputError as error:
        link = ui.Note(str(error), kind="warning")

    def made_by() -> dict[str, object]:
        return {"scenario": session.scenario.to_dict(), "runs": 1}

    stale = "These repeat the run that is showing, without the changes that it has not used."
    return ui.Dialog(
        "Share this run",
        ui.Note(stale if session.waiting or session.problem or refusals().value else "", kind="warning"),
        link,
        ui.CopyBox("Python", python_code(scenario)),
        ui.Row(
            ui.Download("Save scenario", "scenario.toml", scenario._to_toml),
            ui.TableDownload("Download data", "run.csv", lambda: session.history.table(), made_by),
        ),
        on_close=on_close,
    )


def Controls(session: LiveSession, on_open: Callable[[Scenario], None]) -> solara.Element:
    waiting, typed = session.waiting, session.typed

    def marks(name: str) -> dict[str, Any]:
        badge = "needs Reset" if name in waiting else "live" if name in LIVE_SETTINGS else ""
        return {"badge": badge, "error": session.problem.get(name, "")}

    def field(name: str, **options: Any) -> solara.Element:
        if name in BLINDS and name not in parse_game(typed["game"]).stakes:
            options |= {"disabled": True, "help": "Not used in this game."}
        return ScenarioField(name, session.shown(name), partial(session.set, name), **marks(name), **options)

    mix = MixEditor(
        typed["population"],
        partial(session.set, "population"),
        **{name: typed[name] for name in ("game", "seats", "learning")},
        colours=session.backdrop.colours(*map(label_in, typed["population"])),
        **marks("population"),
    )
    new_seed = ui.Button("New seed", lambda: session.set("seed", draw_seed()), icon="dice", icon_only=True)
    return ui.tag(
        "aside",
        _Files(session, session.replaced, on_open),
        mix,
        field("learning"),
        ui.Row(field("small_blind"), field("big_blind")),
        ui.Row(
            field("stack"),
            field("seed", help="The same seed deals the same cards."),
            new_seed,
            classes="with-button",
        ),
        ui.Details(
            "More", *(field(name) for name in SETTINGS if name not in _IN_VIEW), ui.Text(_CAPS, muted=True)
        ),
        classes="controls stack",
        aria_label="Settings",
    )


@solara.component
def _Files(
    session: LiveSession, replaced: Scenario | None, on_open: Callable[[Scenario], None]
) -> solara.Element:
    sharing, set_sharing = solara.use_state(False)
    presets = solara.use_memo(preset_descriptions, [])

    def open_file(name: str, content: bytes) -> None:
        on_open(Scenario._from_toml(decode(content, name), name))
        ui.notify(f"Opened {name}.")

    def open_preset(name: str) -> None:
        on_open(shown_preset(name))
        ui.notify(presets[name])

    earlier = {"Back to your own settings": partial(on_open, replaced)} if replaced else {}
    return ui.Row(
        ui.Menu("Presets", earlier | {name: partial(open_preset, name) for name in presets}, icon="list"),
        ui.Upload("Open", open_file, accept=".toml,.txt"),
        ui.Button(
            "Share", lambda: set_sharing(True), icon="link", help="A link, the file, the data and the Python"
        ),
        Share(session, lambda: set_sharing(False)) if sharing else None,
        classes="files",
    )
