"""The match page: running winnings with their band, or a league table."""

import math
from functools import partial

import solara

from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import spell
from pokermodel.charts.matches import LEAGUE_NOTE, band_note, league_chart, winnings_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.page import figures_of, use_explained
from pokermodel.dashboard.widgets.match_setup import MatchFields, MatchSetup, check_size, hands_file
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.match import league, play_matches
from pokermodel.experiments.matches.result import (
    LeagueResult,
    MatchResult,
    cross_table,
    describe_match,
    skill_or_luck,
    standings,
)
from pokermodel.experiments.places import PLACES_NOTE
from pokermodel.game.records import HandRecord, with_names
from pokermodel.game.rules import parse_game

_DEFAULT = MatchSetup(("rational", "bluffer"), {"seed": 1})
_FORMATS = {False: "One table", True: "Round robin"}


@solara.component
def Page() -> solara.Element:
    (setup, round_robin), show, problem = ui.use_address("match", (_DEFAULT, False), _read, _write)
    job = ui.use_result(
        lambda report: (setup, _play(setup, round_robin, report)), [setup, round_robin], "match"
    )
    _use_lesson(job.result[1] if job.result and not job.stale else None)

    fields = MatchFields(setup, lambda new: show((new, round_robin)))
    most = MOST_SEATS if round_robin else parse_game(setup["game"]).most_seats
    hands_help = f"In each session. Up to {limits.PAGE_MATCH_HANDS.most:,} in all."
    controls = [
        fields.players("Players", least=2, most=most),
        ui.Choice(
            "Format",
            round_robin,
            lambda new: show((setup, new)),
            _FORMATS,
            help="All together, or every pair alone.",
        ),
        fields.game(most=most if round_robin else None),
        fields.setting("hands", help=hands_help),
        fields.duplicate(),
        ui.Details("Sessions", *(fields.setting(name) for name in ("sessions", "warm_up", "seed"))),
        fields.stakes(),
        ui.Row(fields.new_cards()),
    ]
    result = ui.JobResult(job, _Results(*job.result) if job.result else None)
    results = [problem, ui.JobStatus(job, "Dealing hands"), result]
    return ui.Workbench("Match", "Who wins, and is it more than luck?", controls=controls, results=results)


def _read(query: dict[str, str], _: object) -> tuple[MatchSetup, bool]:
    round_robin = query.pop("round_robin", "") in ("1", "true")
    return _DEFAULT.linked(query), round_robin


def _write(shown: tuple[MatchSetup, bool]) -> dict[str, object]:
    setup, round_robin = shown
    return setup.query(**({"round_robin": 1} if round_robin else {}))


def _use_lesson(result: MatchResult | LeagueResult | None) -> None:
    """Give a lesson's explanation the figures of the league on the screen."""
    lesson = use_explained()

    def tell() -> None:
        if lesson and lesson.of_league:
            figures_of(lesson).set(lesson.of_league(result) if isinstance(result, LeagueResult) else "")

    solara.use_effect(tell, [lesson, result])


def _play(setup: MatchSetup, round_robin: bool, report: ui.ProgressReporter) -> MatchResult | LeagueResult:
    if round_robin:
        check_size(setup.plan(setup.players[:2]), math.comb(len(setup.players), 2))
        return league(setup.players, workers=1, progress=report, **setup.given)
    check_size(plan := setup.plan())
    return play_matches([plan], 1, report)[0]


def _made_by(setup: MatchSetup, result: MatchResult | LeagueResult) -> dict[str, object]:
    return setup.made_by(seed=result.seed) | {"round_robin": isinstance(result, LeagueResult)}


@solara.component
def _Results(setup: MatchSetup, result: MatchResult | LeagueResult) -> solara.Element:
    writing = ui.use_job()
    is_league = isinstance(result, LeagueResult)
    made_by = partial(_made_by, setup, result)
    figures = ui.TableDownload("Figures", "match.csv", result.players.reset_index, made_by)
    repeat = ui.Details(
        "Repeat it",
        ui.CopyBox("Link", ui.link("/match", **_write((setup, is_league)))),
        ui.CommandBox("match", *_arguments(setup), *["--round-robin"] * is_league),
    )
    if isinstance(result, LeagueResult):
        return ui.Stack(*_league_panels(result, made_by), figures, repeat)
    count = min(result.hands, limits.PAGE_WRITTEN_HANDS.most)
    hands = ui.Button(
        f"First {count:,} hands",
        lambda: writing.start(lambda report: _save_hands(result, count, made_by, report)),
        icon="download",
        disabled=not result._plan.rules.holdem,
        help="Hold'em hand histories, in PHH.",
    )
    watch = setup.change(duplicate=result._plan.duplicate).link("/table")
    actions = ui.Row(ui.Link("Step through the hands", watch, button=True), figures, hands)
    return ui.Stack(*_match_panels(result, made_by), actions, ui.JobStatus(writing, "Writing hands"), repeat)


def _match_panels(result: MatchResult, made_by: ui.MadeBy) -> list[solara.Element]:
    band = f"{band_note(result)}. While a band holds zero, the result could be luck."
    table = ui.Table(*standings(result), colours=strategy_colours(result.players.index))
    return [
        ui.ChartPanel("Running winnings", winnings_chart(result), made_by=made_by, help=band),
        ui.Panel(
            "Result",
            table,
            ui.Text(skill_or_luck(result)),
            help=f"{describe_match(result._plan)}. ± gives the 95% confidence interval.",
        ),
    ]


def _league_panels(result: LeagueResult, made_by: ui.MadeBy) -> list[solara.Element]:
    table = ui.Table(*standings(result), text_columns=2, colours=strategy_colours(result.payoffs.index))
    terms = f"Each pair: {describe_match(result._plan)}. A match is drawn if the two 95% intervals overlap."
    pairs = f"What each row wins from each column, in {result._plan.unit} a hand."
    return [
        ui.ChartPanel("Mean winnings", league_chart(result), made_by=made_by, help=f"{LEAGUE_NOTE}."),
        ui.Panel("League table", table, help=f"{terms} {PLACES_NOTE}"),
        ui.Panel("Pair by pair", ui.Table(*cross_table(result)), help=pairs),
    ]


def _save_hands(result: MatchResult, count: int, made_by: ui.MadeBy, report: ui.ProgressReporter) -> None:
    hands: list[HandRecord] = []
    for hand in Dealer(result._plan, lambda _: report(len(hands), count)).hands(0, 0, count):
        hands.append(with_names(hand, result._plan.names))
    ui.save_file("match.phhs", hands_file(hands, made_by()))


def _arguments(setup: MatchSetup) -> list[str]:
    flags = [
        f"--{name.replace('_', '-')}={spell(value)}"
        for name, value in setup.given.items()
        if name != "duplicate"
    ]
    duplicate = {None: [], True: ["--duplicate"], False: ["--no-duplicate"]}[setup["duplicate"]]
    return [*setup.players, *flags, *duplicate]
