"""The match page: running winnings with their band, or a league table."""

import math

import solara

from pokermodel.base import limits
from pokermodel.base.limits import MOST_SEATS
from pokermodel.charts.matches import LEAGUE_NOTE, band_note, league_chart, winnings_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.lessons.page import figures_of, use_explained
from pokermodel.dashboard.widgets.match_setup import MatchFields, MatchSetup, check_size
from pokermodel.experiments.matches import result as matches
from pokermodel.experiments.matches.match import league, play_matches
from pokermodel.experiments.matches.result import LeagueResult, MatchResult
from pokermodel.game.rules import parse_game

_DEFAULT = MatchSetup(("rational", "bluffer"), {"seed": 1})
_FORMATS = {False: "One table", True: "Round robin"}


@solara.component
def Page() -> solara.Element:
    (setup, round_robin), show, problem = ui.use_address("match", (_DEFAULT, False), _read, _write)
    job = ui.use_result(
        lambda report: (setup, _play(setup, round_robin, report)), [setup, round_robin], "match"
    )
    lesson, current = use_explained(), job.current and job.current[1]

    def tell_lesson() -> None:
        if lesson and lesson.of_league:
            figures_of(lesson).set(lesson.of_league(current) if isinstance(current, LeagueResult) else "")

    solara.use_effect(tell_lesson, [lesson, current])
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


def _play(setup: MatchSetup, round_robin: bool, report: ui.ProgressReporter) -> MatchResult | LeagueResult:
    if round_robin:
        check_size(setup.plan(setup.players[:2]), math.comb(len(setup.players), 2))
        return league(setup.players, workers=1, progress=report, **setup.given)
    check_size(plan := setup.plan())
    return play_matches([plan], 1, report)[0]


@solara.component
def _Results(setup: MatchSetup, result: MatchResult | LeagueResult) -> solara.Element:
    made_by = setup.made_by(seed=result.seed) | {"round_robin": isinstance(result, LeagueResult)}
    figures = ui.TableDownload("Figures", "match.csv", result.players.reset_index, made_by)
    terms = f"{matches.describe_match(result._plan)}. {matches.margin_note(result)}"
    _, header, rows, left = matches.standings(result)
    names = result.payoffs.index if isinstance(result, LeagueResult) else result.players.index
    table = ui.Table(header, rows, text_columns=left, colours=strategy_colours(names))
    if isinstance(result, LeagueResult):
        pairs = f"What each row wins from each column, in {result._plan.unit} a hand."
        return ui.Stack(
            ui.ChartPanel("Mean winnings", league_chart(result), made_by=made_by, help=f"{LEAGUE_NOTE}."),
            ui.Panel("League table", table, help=f"Each pair: {terms} {matches.LEAGUE_RULES}"),
            ui.Panel("Pair by pair", ui.Table(*matches.cross_table(result)), help=pairs),
            figures,
        )
    band = f"{band_note(result)}. While a band holds zero, the result could be luck."
    watch = ui.link("/table", **setup.change(duplicate=result._plan.duplicate).query())
    return ui.Stack(
        ui.ChartPanel("Running winnings", winnings_chart(result), made_by=made_by, help=band),
        ui.Panel("Result", table, ui.Text(matches.skill_or_luck(result)), help=terms),
        ui.Row(ui.Link("Step through the hands", watch, button=True), figures),
    )
