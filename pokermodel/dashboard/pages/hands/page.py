"""The page of starting hands: their equities, a calculator, and the push-fold ranges."""

import solara

from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.equity_calculator import Equities, equity
from pokermodel.cards.ranges import split_hands
from pokermodel.charts.hands import range_chart, starting_hands_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.solving.push_fold import PushFoldPlay, PushFoldStakes, equilibrium_play

_SAMPLES = 1_000_000


@solara.component
def Page() -> solara.Element:
    return ui.ColumnPage(
        _Equities(),
        _PushFold(),
        title="Starting hands",
        lead="A hand's equity is its mean share of the pot, if everyone stays to the showdown.",
    )


@solara.component
def _Equities() -> solara.Element:
    players, set_players = solara.use_state(2)
    hands, set_hands = solara.use_state("AsKs QQ")
    board, set_board = solara.use_state("")
    chart = solara.use_memo(lambda: starting_hands_chart(players, size=480), [players])
    job = ui.use_result(lambda _: _calculate(hands, board, players), [hands, board, players])

    heat_map = ui.Panel(
        "All 169 hands",
        ui.Chart(chart, "Equity of starting hands", fit=False, on_click=lambda cell: set_hands(cell["hand"])),
    )
    calculator = ui.Panel(
        "Equity calculator",
        ui.Choice(
            "Players",
            players,
            set_players,
            range(2, MOST_SEATS + 1),
            help="For the chart and the calculator. Players without a hand below get random cards.",
        ),
        ui.TextField(
            "Hands",
            hands,
            set_hands,
            help="Cards (AsKd), classes (QQ, AKs, AKo, AK) or random. Or click a hand on the chart.",
        ),
        ui.TextField("Board", board, set_board, help="Three to five cards, such as Qs 7s 2d, or none."),
        _answer(job.result) if job.result else None,
        ui.JobStatus(job, "Dealing"),
    )
    return ui.Columns(heat_map, calculator, least=440)


def _calculate(text: str, board: str, players: int) -> Equities:
    hands = split_hands(text)
    return equity(*hands, board=board, players=max(players, len(hands)), samples=_SAMPLES)


def _answer(result: Equities) -> solara.Element:
    return ui.Stack(
        ui.Cards(result.board) if result.board else None,
        ui.Table(*result.table()),
        ui.Text(result.caption(), muted=True),
    )


@solara.component
def _PushFold() -> solara.Element:
    stack, set_stack = solara.use_state(10.0)
    job = ui.use_result(lambda _: equilibrium_play(PushFoldStakes(stack)), [stack])
    return ui.Panel(
        "Push or fold",
        ui.Slider(
            "Stack",
            stack,
            set_stack,
            least=1,
            most=50,
            step=0.5,
            shown=f"{stack:g} big blinds",
            help="The shorter of the two stacks, before the blinds are posted.",
        ),
        _Ranges(job.result) if job.result else ui.JobStatus(job, "Solving"),
        help="Heads-up, the small blind goes all-in or folds. Neither player gains by leaving these ranges.",
    )


@solara.component
def _Ranges(play: PushFoldPlay) -> solara.Element:
    charts = solara.use_memo(
        lambda: [range_chart(chances, title, size=480) for title, chances in play.ranges().items()], [play]
    )
    verb = "loses" if play.value < -1e-9 else "wins"
    return ui.Stack(
        ui.Text(f"The small blind {verb} {abs(play.value):.4f} big blinds a hand."),
        ui.Columns(
            ui.Chart(charts[0], "Pushing range", fit=False),
            ui.Chart(charts[1], "Calling range", fit=False),
            least=400,
        ),
    )
