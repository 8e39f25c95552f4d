"""The page of starting hands: equities, the calculator and its ranges, betting, leaks and push-fold."""

from contextlib import suppress
from typing import NamedTuple

import solara

from pokermodel.analysis.solution import PushFoldPlay, solve_push_fold
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import parse_number
from pokermodel.cards.cards import CLASS_NAMES
from pokermodel.cards.equity_calculator import Equities, equity
from pokermodel.cards.ranges import EMPTY, RANDOM, Range, parse_range, split_hands
from pokermodel.cards.showdowns import Progress
from pokermodel.charts.hands import range_chart, starting_hands_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.hands.betting import Betting, Leaks, read_betting, strategies_for

_DEEPEST_STACK = 50
_PAINTING_HELP = "Drag to paint, and again to erase. Keys: arrows, Space, and Shift to drag."
_STACK_HELP = "The shorter of the two stacks, before the blinds are posted."
_HANDS_HELP = "Put vs between players: AsKd vs TT+, AQs+, 77:0.5 vs 15%. Or click a hand on the chart."
_SAMPLES = 1_000_000


class HandsQuestion(NamedTuple):
    players: int = 2
    hands: str = "AsKs QQ"
    board: str = ""
    stack: float = 10.0
    dead: str = ""
    game: str = "preflop"
    strategies: str = "equilibrium;rational"
    depth: int = 50
    line: str = ""


def from_query(query: dict[str, str], _: object) -> HandsQuestion:
    given = HandsQuestion()._asdict() | (asked := ui.known_names(query, HandsQuestion._fields))
    if "strategies" not in asked:
        given["strategies"] = strategies_for(given["game"], given["strategies"].split(";"))
    players = parse_number(given["players"], "players", minimum=2, maximum=MOST_SEATS)
    stack = parse_number(given["stack"], "stack", whole=False, minimum=1, maximum=_DEEPEST_STACK)
    return HandsQuestion(players, given["hands"], given["board"], stack, given["dead"], **read_betting(given))


def to_query(question: HandsQuestion) -> dict[str, object]:
    return ui.changed_query(question._asdict(), HandsQuestion()._asdict())


@solara.component
def Page() -> solara.Element:
    question, set_question, link_note = ui.use_address("hands", HandsQuestion(), from_query, to_query)
    form, players = ui.Form(question, set_question), seated(question.hands, question.players)
    chart = solara.use_memo(lambda: starting_hands_chart(players, size=480), [players])
    heat_map = ui.Chart(
        chart,
        "Equity of starting hands",
        made_by={"settings": {"players": players}},
        fit=False,
        on_click=lambda cell: form.change(hands=cell["hand"]),
    )
    return ui.ColumnPage(
        link_note,
        ui.Columns(ui.Panel("All 169 hands", heat_map), _Calculator(form, players), least=440),
        Betting(question.game, question.strategies, question.depth, question.line, form.change),
        Leaks(question.game, question.strategies, question.depth),
        _PushFold(form),
        title="Starting hands",
        lead="A hand's equity is its mean share of the pot, if everyone stays to the showdown.",
    )


@solara.component
def _PushFold(form: ui.Form[HandsQuestion]) -> solara.Element:
    stack = form.value.stack
    job = ui.use_result(lambda _: solve_push_fold(stack), [stack], "push-fold")
    words = {"shown": f"{stack:g} big blind{'s' * (stack != 1)}", "help": _STACK_HELP}
    return ui.Panel(
        "Push or fold",
        form.field(ui.Slider, "Stack", "stack", least=1, most=_DEEPEST_STACK, step=0.5, **words),
        ui.JobResult(job, _Ranges(job.result) if job.result else None, fields={"Stack"}),
        ui.JobStatus(job, "Solving", floating=bool(job.result)),
        help="Heads-up, the small blind goes all-in or folds. Neither player gains by leaving these ranges.",
    )


@solara.component
def _Ranges(play: PushFoldPlay) -> solara.Element:
    made_by = {"game": "push-fold", "settings": {"stack_bb": play.stack_bb}}
    charts = (
        ui.Chart(range_chart(chances, title, size=480), f"{verb} range", made_by=made_by, fit=False)
        for verb, (title, chances) in zip(("Pushing", "Calling"), play.ranges().items(), strict=True)
    )
    value = f"{'loses' if play.value < -1e-9 else 'wins'} {abs(play.value):.4f} big blinds a hand"
    return ui.Stack(ui.Text(f"The small blind {value}."), ui.Columns(*charts, least=400))


def range_at(line: str, player: int) -> Range:
    """The range of a player, counted from 1. It is empty if the line gives none."""
    hands = split_hands(line)
    return parse_range(hands[player - 1]) if player <= len(hands) else EMPTY


def painted(line: str, player: int, stroke: dict[str, float]) -> str:
    """The line with new weights for that player. It always has a `vs`, so that its commas make lists."""
    hands = split_hands(line)
    hands += [RANDOM.name] * (max(player, 2) - len(hands))
    hands[player - 1] = range_at(line, player).with_classes(stroke).name
    return " vs ".join(hands)


@solara.component
def _Painter(form: ui.Form[HandsQuestion], players: int) -> solara.Element:
    chosen, set_chosen = ui.use_kept("hands painted player", 2)
    percent, set_percent = ui.use_kept("hands brush", 100)
    player = min(chosen, players)
    choice = ui.Select("Player", player, set_chosen, range(1, players + 1))
    try:
        hand = range_at(form.value.hands, player)
    except InputError:
        return ui.Stack(choice, ui.Note("This range cannot be read. Correct it under Hands to paint it."))

    def paint(stroke: dict[str, float]) -> None:
        """On the latest range, which may be newer than the one that is drawn."""
        form.set(lambda old: old._replace(hands=painted(old.hands, player, stroke)))

    return ui.Stack(
        ui.Row(
            choice, ui.Slider("Weight", percent, set_percent, least=5, most=100, step=5, shown=f"{percent}%")
        ),
        ui.RangeGrid(f"Player {player}'s range", hand.by_class(), paint, brush=percent / 100),
        ui.Row(
            ui.Button("Clear", lambda: paint(dict.fromkeys(CLASS_NAMES, 0)), disabled=not hand.combos()),
            ui.Text(f"{hand.combos():,g} of 1,326 combos, or {hand.weights.mean():.1%}"),
        ),
        ui.Text(_PAINTING_HELP, muted=True),
    )


def seated(hands: str, players: int) -> int:
    """The players chosen, or more if more have been given hands."""
    with suppress(InputError):
        return min(max(players, len(split_hands(hands))), MOST_SEATS)
    return players


def calculate(text: str, board: str, dead: str, players: int, progress: Progress) -> Equities:
    hands, players = split_hands(text), seated(text, players)
    return equity(*hands, board=board, dead=dead, players=players, samples=_SAMPLES, progress=progress)


@solara.component
def _Calculator(form: ui.Form[HandsQuestion], players: int) -> solara.Element:
    hands = form.value.hands
    question = hands, form.value.board, form.value.dead, players
    job = ui.use_result(lambda progress: calculate(*question, progress), question, "equities")

    allowed = range(seated(hands, 2), MOST_SEATS + 1)
    answer: list[ui.Child] = []
    if found := job.result:
        board = ui.Cards(found.board) if found.board else None
        answer = [board, ui.Table(*found.table()), ui.Text(found.caption(), muted=True)]
    help = "For the chart and the calculator. Players without a hand below get random cards."
    return ui.Panel(
        "Equity calculator",
        ui.Choice("Players", players, lambda new: form.change(players=new), allowed, help=help),
        form.field(ui.TextField, "Hands", "hands", help=_HANDS_HELP),
        ui.Row(
            form.field(ui.TextField, "Board", "board", help="Three to five cards: Qs 7s 2d."),
            form.field(ui.TextField, "Dead cards", "dead", help="Out of the deck."),
        ),
        ui.Details("Paint a range", _Painter(form, players)),
        ui.JobResult(job, *answer),
        ui.JobStatus(job, "Dealing"),
    )
