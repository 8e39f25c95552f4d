"""The page of starting hands: equities, the calculator and its ranges, betting, leaks and push-fold."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import solara

from pokermodel.analysis.solution import PushFoldPlay, solve_push_fold
from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.settings import parse_number
from pokermodel.cards.equity_calculator import Equities, calculate_equity
from pokermodel.cards.ranges import EMPTY, RANDOM, Range, parse_range, split_hands
from pokermodel.cards.showdowns import Progress
from pokermodel.charts.hands import range_chart, starting_hands_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.hands.betting import Betting, read_betting, strategies_for
from pokermodel.dashboard.pages.hands.leaks import Leaks

_DEEPEST_STACK = 50
_PAINTING_HELP = "Drag to paint, and again to erase. Keys: arrows, Space, and Shift to drag."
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

    def change(**values: Any) -> None:
        set_question(lambda old: old._replace(**values))

    return ui.ColumnPage(
        link_note,
        _Equities(question, change),
        Betting(question.game, question.strategies, question.depth, question.line, change),
        Leaks(question.game, question.strategies, question.depth),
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
    calculator = _Calculator(players, question.hands, question.board, question.dead, change)
    return ui.Columns(heat_map, calculator, least=440)


@solara.component
def _PushFold(stack: float, set_stack: Callable[[float], None]) -> solara.Element:
    job = ui.use_result(lambda _: solve_push_fold(stack), [stack], "push-fold")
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


def range_at(line: str, player: int) -> Range:
    """The range of a player, counted from 1. It is empty if the line gives none."""
    hands = split_hands(line)
    return parse_range(hands[player - 1]) if player <= len(hands) else EMPTY


def with_range(line: str, player: int, hand: Range) -> str:
    """The line with a new range for that player. It always has a `vs`, so that its commas make lists."""
    hands = split_hands(line)
    hands += [RANDOM.name] * (max(player, 2) - len(hands))
    hands[player - 1] = hand.name
    return " vs ".join(hands)


@solara.component
def _Painter(line: str, players: int, set_line: Callable[[str], None]) -> solara.Element:
    chosen, set_chosen = ui.use_kept("hands painted player", 2)
    percent, set_percent = ui.use_kept("hands brush", 100)
    player = min(chosen, players)
    choice = ui.Select("Player", player, set_chosen, range(1, players + 1))
    try:
        hand = range_at(line, player)
    except InputError:
        return ui.Stack(choice, ui.Note("This range cannot be read. Correct it under Hands to paint it."))

    def replace(new: Range) -> None:
        set_line(with_range(line, player, new))

    return ui.Stack(
        ui.Row(
            choice, ui.Slider("Weight", percent, set_percent, least=5, most=100, step=5, shown=f"{percent}%")
        ),
        ui.RangeGrid(
            f"Player {player}'s range",
            hand.by_class(),
            lambda stroke: replace(hand.with_classes(stroke)),
            brush=percent / 100,
        ),
        ui.Row(
            ui.Button("Clear", lambda: replace(EMPTY), disabled=not hand.combos()),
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
    return calculate_equity(split_hands(text), board, dead, seated(text, players), _SAMPLES, None, progress)


@solara.component
def _Calculator(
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
        ).key(hands),  # Its refusal is about the hands, and goes when they change.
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
        ui.Details("Paint a range", _Painter(hands, seated(hands, players), lambda new: change(hands=new))),
        ui.JobResult(job, _answer(job.result) if job.result else None),
        ui.JobStatus(job, "Dealing"),
    )


def _answer(result: Equities) -> solara.Element:
    return ui.Stack(
        ui.Cards(result.board) if result.board else None,
        ui.Table(*result.table()),
        ui.Text(result.caption(), muted=True),
    )
