"""The players of an uploaded file: their figures, and their place among the bots."""

import solara

from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.plurals import counted
from pokermodel.charts.playing_styles import styles_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.experiments.bot_stats import HANDS, OPPONENT, bot_stats
from pokermodel.experiments.player_stats import COLUMNS, KEY, Stats
from pokermodel.game.histories.notation import Section
from pokermodel.game.histories.reader import each_hand

_MOST_SHOWN = 20
_FEW_HANDS = 100


@solara.component
def FilePlayers(identity: str, name: str, hands: list[tuple[Section, object]]) -> solara.Element:
    def count(report: ui.ProgressReporter) -> Stats:
        stats = Stats()
        for done, hand in enumerate(each_hand(hands, name), 1):
            stats.add(hand)
            report(done, len(hands))
        return stats

    job = ui.use_result(count, [identity], "table file players")
    stats: Stats | None = None if job.running or job.stale else job.result
    if stats is None:
        return ui.Stack(ui.JobStatus(job, "Counting the players' hands"))
    notes = [ui.Note(warning.replace("`", ""), kind="warning") for warning in stats.warnings()]
    return ui.Stack(*notes, *([_figures(stats), _Styles(identity, name, stats)] if stats.hands else []))


def _figures(stats: Stats) -> solara.Element:
    players = stats.players
    some = f" These are the {_MOST_SHOWN} of {len(players):,} players with the most hands."
    return ui.Panel(
        "Players",
        ui.Table(COLUMNS, [player.row() for player in players[:_MOST_SHOWN]]),
        ui.Text(KEY, muted=True),
        help=f"From {counted(stats.hands, 'hand')}." + some * (len(players) > _MOST_SHOWN),
    )


@solara.component
def _Styles(identity: str, name: str, stats: Stats) -> solara.Element:
    (((game, most), _),) = stats.tables.most_common(1)
    seats, players = min(most, MOST_SEATS), stats.players[:_MOST_SHOWN]
    job = ui.use_result(lambda report: bot_stats(game, seats, report), [game, seats], "table file bots")
    bots = [] if job.running or job.stale else job.result or []
    chart = solara.use_memo(lambda: styles_chart(players, bots), [identity, id(job.result), len(bots)])
    few = f"A player's place is rough until it has {_FEW_HANDS} hands or so. "
    return ui.Panel(
        "Whom they play like",
        ui.Chart(
            chart,
            "Looseness and aggression",
            made_by=lambda: {"file": name, "hands": stats.hands, "bots": {"game": game, "seats": seats}},
        ),
        ui.JobStatus(job, "Playing the bots"),
        ui.Text(
            few * (players[-1].hands < _FEW_HANDS) + "A player who never bet or called is not drawn.",
            muted=True,
        ),
        help=f"Each bot plays {HANDS} hands of {game} against “{OPPONENT}”, {seats} to a table.",
    )
