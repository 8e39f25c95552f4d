"""The equity calculator: its fields, and its answer."""

from collections.abc import Callable
from contextlib import suppress

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.cards.equity_calculator import Equities, calculate_equity
from pokermodel.cards.ranges import EMPTY, RANDOM, Range, parse_range, split_hands
from pokermodel.cards.showdowns import Progress
from pokermodel.dashboard import widgets as ui

_HELP = "Drag to paint, and again to erase. Keys: arrows, Space, and Shift to drag."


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
def Painter(line: str, players: int, set_line: Callable[[str], None]) -> solara.Element:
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
        ui.Text(_HELP, muted=True),
    )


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
