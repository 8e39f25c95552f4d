"""The main page: the settings beside the run, its address, "Is it luck?", and ways to open and share it."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import solara

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.base.rng import draw_seed
from pokermodel.charts.runs import summarise
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.page import figures_of, find_lesson, use_explained
from pokermodel.dashboard.pages.lessons.texts import Lesson, Runs
from pokermodel.dashboard.pages.population.agent import AgentDialog
from pokermodel.dashboard.pages.population.best_replies import use_best_replies
from pokermodel.dashboard.pages.population.history import CHARTED, RunHistory
from pokermodel.dashboard.pages.population.learners import learners_setup
from pokermodel.dashboard.pages.population.session import BLINDS, LIVE_SETTINGS, LiveSession, ManyRuns
from pokermodel.dashboard.pages.population.stage import Stage, cloud_setup, notes_on
from pokermodel.dashboard.widgets.editors import MixEditor, ScenarioField
from pokermodel.experiments.simulate import simulate
from pokermodel.files.reading import decode
from pokermodel.game.rules import parse_game
from pokermodel.population.scenario.lists import population_text
from pokermodel.population.scenario.scenario import SETTINGS, Scenario, preset_descriptions
from pokermodel.strategies.registry import label_in

_PINNED = "pinned."  # Starts the name of a setting in which the pinned run differs.
_IN_VIEW = ("population", "learning", "small_blind", "big_blind", "stack", "seed")
_NOT_MORE = (*_IN_VIEW, "measure_every")  # This page measures its learners as they play.
_CAPS = (
    f"This page takes up to {limits.LIVE_AGENTS.most:,} agents, {limits.LIVE_STRATEGIES.most} strategies "
    f"and {limits.LIVE_ROUNDS.most:,} rounds. During a run, settings marked live act from the next round, "
    "and the others after a Reset."
)
_POINTS = 60


@solara.component
def Page() -> solara.Element:
    session = ui.per_tab(LiveSession)
    router = solara.use_router()
    search, name = router.search or "", ui.use_query().get("lesson", "")

    _, problem = solara.use_memo(lambda: ui.attempt(open_address, session, search), [search])
    bad_link = problem and f"This link cannot be opened. {problem}"
    opened_at = solara.use_memo(lambda: session.revision.value, [search])
    solara.use_effect(ui.clear_fields, [search])
    ui.use_watched(session.revision)
    explained = use_explained()
    luck, luck_button = use_luck(session, find_lesson(name), explained=explained is not None)
    replies_menu, replies = use_best_replies(session)
    tools = ui.Row(replies_menu, luck_button, classes="tools")

    def tell_figures() -> None:
        if explained:
            figures_of(explained).set(screen_figures(session, explained))

    def open_other(scenario: Scenario) -> None:
        """A preset or a file ends the lesson."""
        session.open_other(scenario)
        ui.clear_fields()
        if name:
            router.push(address_of(session, ""))

    solara.use_effect(tell_figures, [explained, session.revision.value])
    notes = ui.Row(
        ui.Note(bad_link if session.revision.value == opened_at else "", kind="error"),
        ui.JobStatus(luck, "Runs dealt"),
        *notes_on(session),
        *replies,
        classes="notes",
    )
    cloud = cloud_setup(session, find_lesson(name))
    learners = solara.use_memo(lambda: learners_setup(session.scenario), [session.scenario])
    return ui.tag(
        "div",
        ui.tag("h1", "Population", classes="unseen"),
        Stage(session, address_of(session, name), tools, notes, tell_figures, cloud, learners),
        _Controls(session, open_other),
        None if session.agent is None else AgentDialog(session, session.agent, session.round),
        classes="live",
    )


def python_code(scenario: Scenario) -> str:
    """A program that repeats the run."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in ui.changed_settings(scenario).items())
    imports = "from pokermodel import Scenario, simulate"
    return f"{imports}\n\nscenario = Scenario(\n{settings})\nframe = simulate(scenario)\n"


def Share(session: LiveSession, lesson: str, on_close: Callable[[], None]) -> solara.Element:
    scenario, pinned = session.scenario, session.backdrop.pinned_scenario
    try:
        ui.live_link(scenario)
        address = address_of(session, lesson)
        lacks = "The link cannot hold the pinned run." if pinned and f"&{_PINNED}" not in address else ""
        link = [ui.CopyBox("Link", address), ui.Note(lacks, kind="warning")]
    except InputError as error:
        link = [ui.Note(str(error), kind="warning")]

    made_by = {"scenario": scenario.to_dict(), "runs": 1}
    stale = "These repeat the run that is showing, without the changes that it has not used."
    return ui.Dialog(
        "Share this run",
        ui.Note(stale if session.waiting or session.problem or ui.refusals().value else "", kind="warning"),
        *link,
        ui.CopyBox("Python", python_code(scenario)),
        ui.Text("The Python and the files leave out the pinned run.", muted=True) if pinned else None,
        ui.Row(
            ui.Download("Save scenario", "scenario.toml", scenario._to_toml),
            ui.TableDownload("Download data", "run.csv", lambda: session.history.table(), made_by),
        ),
        on_close=on_close,
    )


def _Controls(session: LiveSession, on_open: Callable[[Scenario], None]) -> solara.Element:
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
            "More", *(field(name) for name in SETTINGS if name not in _NOT_MORE), ui.Text(_CAPS, muted=True)
        ),
        classes="controls stack",
        aria_label="Settings",
    )


@solara.component
def _Files(
    session: LiveSession, replaced: Scenario | None, on_open: Callable[[Scenario], None]
) -> solara.Element:
    sharing, set_sharing = solara.use_state(False)
    lesson = ui.use_query().get("lesson", "")
    presets = solara.use_memo(preset_descriptions, [])

    def open_file(name: str, content: bytes) -> None:
        on_open(Scenario._from_toml(decode(content, name), name))
        ui.notify(f"Opened {name}.")

    def open_preset(name: str) -> None:
        on_open(Scenario.preset(name))
        ui.notify(presets[name])

    earlier = {"Back to your own settings": partial(on_open, replaced)} if replaced else {}
    return ui.Row(
        ui.Menu("Presets", earlier | {name: partial(open_preset, name) for name in presets}, icon="list"),
        ui.Upload("Open", open_file, accept=".toml,.txt"),
        ui.Button(
            "Share", lambda: set_sharing(True), icon="link", help="A link, the file, the data and the Python"
        ),
        Share(session, lesson, lambda: set_sharing(False)) if sharing else None,
        classes="files",
    )


def address_of(session: LiveSession, lesson: str) -> str:
    """The address that a bookmark needs to come back to this run, and to the one pinned behind it."""
    named = {"lesson": lesson} if lesson else {}
    for more in (_pinned_query(session) | named, named):
        with suppress(InputError):
            address = ui.live_link(session.scenario) + ui.link("", **more).replace("?", "&", 1)
            limits.LINK_LENGTH.check(len(address))
            return address
    return "/"


def _pinned_query(session: LiveSession) -> dict[str, Any]:
    if not (pinned := session.backdrop.pinned_scenario):
        return {}
    settings = pinned.to_dict() | {"population": population_text(pinned.population)}
    query = {_PINNED + name: settings[name] for name in ui.differences(pinned, session.scenario) or ["seed"]}
    return {} if isinstance(query.get(f"{_PINNED}seating"), dict) else query  # A link cannot hold a graph.


def open_address(session: LiveSession, search: str) -> None:
    """An address that names nothing, leaves the session as it is. One that names the run showing keeps it.

    One that names a run set aside, as Back does after a lesson, brings that run back.
    """
    query = ui.read_query(search)
    lesson, play = find_lesson(query.pop("lesson", "")), query.pop("play", "0") not in ("0", "false")
    pinned = {name.removeprefix(_PINNED): query.pop(name) for name in list(query) if name.startswith(_PINNED)}
    preset = query.pop("preset", "") or (lesson.preset if lesson and "format" not in query else "")
    if not (query or preset or pinned):
        return
    scenario = ui.linked_scenario(query, Scenario.preset(preset) if preset else Scenario())
    if play or preset or (ui.differences(scenario, session.scenario) and not session.return_to(scenario)):
        scenario, changes = scenario._seeded(), pinned or (lesson.against if lesson else {})
        against = scenario.replace(**changes) if changes else None
        ui.check_watchable(scenario if against is None else against)
        session.open(scenario, play=play)
        session.backdrop.pin_scenario(against, for_lesson=lesson is not None)
    elif pinned:
        ui.check_watchable(asked := scenario.replace(**pinned))
        if session.backdrop.pinned_scenario is None or ui.differences(
            asked, session.backdrop.pinned_scenario
        ):
            session.backdrop.pin_scenario(asked, for_lesson=lesson is not None)


def use_luck(
    session: LiveSession, lesson: Lesson | None, *, explained: bool
) -> tuple[ui.BackgroundJob, solara.Element]:
    """The job and its button. An explanation that speaks of many runs deals them itself."""
    job = ui.use_job("luck")
    runs, set_runs = ui.use_kept("luck runs", 100)

    def deal(runs: int) -> None:
        scenario, backdrop = session.scenario, session.backdrop
        job.start(lambda report: backdrop.show_luck(many_runs(scenario, runs, lesson, report)))

    def ask() -> None:
        session.check()
        if session.waiting:
            session.reset()
            ui.notify("The run is back at round 0, with your changes.")
        deal(runs)

    def deal_for_lesson() -> None:
        luck = session.backdrop.shown_luck
        if explained and lesson and lesson.of_many and not (luck and luck.lesson is lesson):
            deal(lesson.runs)

    solara.use_effect(deal_for_lesson, [explained, lesson])
    help = "Deal this scenario many times, and draw the spread"
    return job, ui.Row(
        ui.Button("Is it luck?", ask, icon="dice", help=help, checked=True),
        ui.Select("Runs to deal", runs, set_runs, {100: "×100", 500: "×500"}, hide_label=True),
        classes="split",
    )


def many_runs(scenario: Scenario, runs: int, lesson: Lesson | None, report: ui.ProgressReporter) -> ManyRuns:
    hands = runs * scenario._most_hands
    limits.LUCK_HANDS.check(hands, advice="Lower the rounds or the population, or use `pokermodel run`.")
    frame = simulate(
        scenario, runs=runs, workers=1, every=max(1, scenario.rounds // _POINTS), progress=report
    )
    drawn = [*CHARTED, *(name for name in map(str, frame) if name.startswith("mean_"))]
    tables = {name: summarise(frame, name).round(4).to_dict("records") for name in drawn}
    describe = lesson.of_many if lesson and set(lesson.scenario._labels) <= set(scenario._labels) else None
    figures = describe(Runs(frame)) if describe else ""
    return ManyRuns(scenario, runs, json.dumps(tables), lesson, figures)


def screen_figures(session: LiveSession, lesson: Lesson) -> str:
    """The figures of the run, of the pinned run up to the same round, and of the band."""
    if not lesson.preset:
        return ""

    def told(history: RunHistory, describe: Callable[[Runs], str] | None, own: Scenario) -> str:
        if not (describe and set(own._labels) <= set(history.run.labels)):
            return ""  # It lacks a strategy that the lesson may speak of.
        return describe(Runs(history.table(profit=True), history.curves.bluffing if history.curves else None))

    own, parts = lesson.scenario, []
    if not session.round:
        parts.append("Press Play to see a run.")
    elif words := told(session.history, lesson.of_run, own):
        parts.append(f"**This run, at round {session.round:,}:** {words}")
        pinned = session.backdrop.pinned
        if pinned and (words := told(pinned, lesson.of_pinned, own.replace(**lesson.against))):
            when = "" if pinned.round == session.round else f", at round {pinned.round:,}"
            parts.append(f"**The dashed run{when}:** {words}")
    if (luck := session.backdrop.shown_luck) and luck.lesson is lesson and luck.figures:
        when = "" if luck.scenario.rounds == session.round else f", at round {luck.scenario.rounds:,}"
        parts.append(f"**Over {luck.runs} runs{when}:** {luck.figures}")
    if set(ui.differences(own, session.scenario)) - {"seed", "rounds"}:
        parts.insert(0, "You have changed the lesson's settings.")
    return " ".join(parts)
