"""The page of starting hands: their equities, a calculator, and the push-fold ranges."""

from collections.abc import Callable
from typing import Any, NamedTuple

import solara

from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import parse_number
from pokermodel.charts.hands import range_chart, starting_hands_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.hands.betting import Betting, read_betting
from pokermodel.dashboard.pages.hands.calculator import Calculator, seated
from pokermodel.solving.push_fold import PushFoldPlay, PushFoldStakes, equilibrium_play

_DEEPEST_STACK = 50


class HandsQuestion(NamedTuple):
    players: int = 2
    hands: str = "AsKs QQ"
    board: str = ""
    stack: float = 10.0
    dead: str = ""
    strategies: str = "equilibrium;rational"
    depth: int = 50
    line: str = ""


def from_query(query: dict[str, str], _: object) -> HandsQuestion:
    given = HandsQuestion()._asdict() | ui.known_names(query, HandsQuestion._fields)
    players = parse_number(given["players"], "players", minimum=2, maximum=MOST_SEATS)
    stack = parse_number(given["stack"], "stack", whole=False, minimum=1, maximum=_DEEPEST_STACK)
    return HandsQuestion(players, given["hands"], given["board"], stack, given["dead"], **read_betting(given))


def to_query(question: HandsQuestion) -> dict[str, object]:
    return ui.changed_query(question._asdict(), HandsQuestion()._asdict())


@solara.component
def Page() -> solara.Element:
    question, set_question, link_note = ui.use_address("hands", HandsQuestion(), from_query, to_query)

    def change(**values: Any) -> None:
        set_question(lambda old: old._replace(**values))

    return ui.ColumnPage(
        link_note,
        _Equities(question, change),
        Betting(question.strategies, question.depth, question.line, change),
        _PushFold(question.stack, lambda stack: change(stack=stack)),
        title="Starting hands",
        lead="A hand's equity is its mean share of the pot, if everyone stays to the showdown.",
    )


@solara.component
def _Equities(question: HandsQuestion, change: Callable[..., None]) -> solara.Element:
    players = seated(question.hands, question.players)
    chart = solara.use_memo(lambda: starting_hands_chart(players, size=480), [players])
    heat_map = ui.Panel(
        "All 169 hands",
        ui.Chart(
            chart,
            "Equity of starting hands",
            made_by=lambda: {"settings": {"players": players}},
            fit=False,
            on_click=lambda cell: change(hands=cell["hand"]),
        ),
    )
    calculator = Calculator(players, question.hands, question.board, question.dead, change)
    return ui.Columns(heat_map, calculator, least=440)


@solara.component
def _PushFold(stack: float, set_stack: Callable[[float], None]) -> solara.Element:
    job = ui.use_result(lambda _: equilibrium_play(PushFoldStakes(stack)), [stack], "push-fold")
    return ui.Panel(
        "Push or fold",
        ui.Slider(
            "Stack",
            stack,
            set_stack,
            least=1,
            most=_DEEPEST_STACK,
            step=0.5,
            shown=f"{stack:g} big blind{'s' * (stack != 1)}",
            help="The shorter of the two stacks, before the blinds are posted.",
        ),
        ui.JobResult(job, _Ranges(job.result) if job.result else None, fields={"Stack"}),
        ui.JobStatus(job, "Solving", floating=bool(job.result)),
        help="Heads-up, the small blind goes all-in or folds. Neither player gains by leaving these ranges.",
    )


@solara.component
def _Ranges(play: PushFoldPlay) -> solara.Element:
    charts = solara.use_memo(
        lambda: [range_chart(chances, title, size=480) for title, chances in play.ranges().items()], [play]
    )

    def made_by() -> dict[str, object]:
        return {"game": "push-fold", "settings": {"stack_bb": play.stack_bb}}

    verb = "loses" if play.value < -1e-9 else "wins"
    return ui.Stack(
        ui.Text(f"The small blind {verb} {abs(play.value):.4f} big blinds a hand."),
        ui.Columns(
            ui.Chart(charts[0], "Pushing range", made_by=made_by, fit=False),
            ui.Chart(charts[1], "Calling range", made_by=made_by, fit=False),
            least=400,
        ),
    )
