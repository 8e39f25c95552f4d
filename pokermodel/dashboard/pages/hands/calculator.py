"""The equity calculator: its fields, and its answer."""

from collections.abc import Callable
from contextlib import suppress

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.equity_calculator import Equities, calculate_equity
from pokermodel.cards.heads_up import Progress
from pokermodel.cards.ranges import split_hands
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.hands.painter import Painter

_SAMPLES = 1_000_000


def seated(hands: str, players: int) -> int:
    """The players chosen, or more if more have been given hands."""
    with suppress(InputError):
        return min(max(players, len(split_hands(hands))), MOST_SEATS)
    return players


def calculate(text: str, board: str, dead: str, players: int, progress: Progress) -> Equities:
    return calculate_equity(split_hands(text), board, dead, seated(text, players), _SAMPLES, None, progress)


@solara.component
def Calculator(
    players: int, hands: str, board: str, dead: str, change: Callable[..., None]
) -> solara.Element:
    question = hands, board, dead, seated(hands, players)
    job = ui.use_result(lambda progress: calculate(*question, progress), question, "equities")

    def set_players(new: int) -> None:
        if new < seated(hands, new):
            raise InputError(f"There are {seated(hands, new)} hands below. Remove some first.")
        change(players=new)

    return ui.Panel(
        "Equity calculator",
        ui.Choice(
            "Players",
            seated(hands, players),
            set_players,
            range(2, MOST_SEATS + 1),
            help="For the chart and the calculator. Players without a hand below get random cards.",
        ),
        ui.TextField(
            "Hands",
            hands,
            lambda new: change(hands=new),
            help="Put vs between players: AsKd vs TT+, AQs+, 77:0.5 vs 15%. Or click a hand on the chart.",
        ),
        ui.Row(
            ui.TextField(
                "Board", board, lambda new: change(board=new), help="Three to five cards: Qs 7s 2d."
            ),
            ui.TextField("Dead cards", dead, lambda new: change(dead=new), help="Out of the deck."),
        ),
        ui.Details("Paint a range", Painter(hands, seated(hands, players), lambda new: change(hands=new))),
        ui.JobResult(job, _answer(job.result) if job.result else None),
        ui.JobStatus(job, "Dealing"),
    )


def _answer(result: Equities) -> solara.Element:
    return ui.Stack(
        ui.Cards(result.board) if result.board else None,
        ui.Table(*result.table()),
        ui.Text(result.caption(), muted=True),
    )
