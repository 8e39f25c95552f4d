"""The table page: watch a simulated hand, take a seat against the bots, or step through a file."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

import solara

from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.charts.matches import human_game_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.scene import (
    DrawnTable,
    FinishedHand,
    HandChooser,
    HandDownload,
    Json,
    Mode,
    scene,
)
from pokermodel.dashboard.pages.table.uploaded import use_uploaded
from pokermodel.dashboard.widgets.match_setup import MatchFields, MatchSetup, check_size, hands_file
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.human_game import PERSON, HumanGame
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.records import HandRecord, with_names
from pokermodel.game.rules import parse_game

_LAST_HAND = 1_000_000


_MODES = {"watch": "Watch", "seat": "Take a seat", "file": "From a file"}
_DEFAULT = MatchSetup(
    ("bayesian", "medium", "rational", "bluffer"), {"game": "limit", "duplicate": False, "seed": 1}
)


@dataclass(frozen=True)
class _Shown:
    """Each mode keeps its own settings, and the address holds those of the one that is showing."""

    mode: str = "watch"
    watched: MatchSetup = _DEFAULT
    hand: int = 1
    seated: MatchSetup | None = None  # Until a seat is taken, the opponents are the watched players.

    @property
    def opponents(self) -> MatchSetup:
        return self.seated or _leaving_a_seat(self.watched)


@solara.component
def Page() -> solara.Element:
    shown, set_shown, problem = ui.use_address("table", _Shown(), _read, _write)

    def change(**fields: Any) -> None:
        set_shown(lambda old: replace(old, **fields))

    def set_mode(mode: str) -> None:
        change(mode=mode, seated=shown.opponents if mode == "seat" else shown.seated)

    modes = {
        "watch": _use_watch(
            MatchFields(shown.watched, lambda new: change(watched=new)),
            shown.hand,
            lambda new: change(hand=new),
        ),
        "seat": _use_seat(
            MatchFields(shown.opponents, lambda new: change(seated=new)), is_shown=shown.mode == "seat"
        ),
        "file": use_uploaded(),
    }
    mode, (controls, results) = shown.mode, modes[shown.mode]
    return ui.Workbench(
        "Table",
        "One hand at a time, and the reason for each move.",
        controls=[ui.Choice("Mode", mode, set_mode, _MODES, hide_label=True), ui.Stack(*controls).key(mode)],
        results=[problem, ui.Stack(*results).key(mode + " results")],
    )


def _leaving_a_seat(setup: MatchSetup) -> MatchSetup:
    return replace(setup, players=setup.players[: parse_game(setup["game"]).most_seats - 1])


def _read(query: dict[str, str], old: _Shown) -> _Shown:
    mode = choose(query.pop("mode", "") or "watch", _MODES, "mode")
    hand = parse_number(query.pop("hand", "1"), "hand", minimum=1, maximum=_LAST_HAND)
    if mode == "watch":
        return replace(old, mode=mode, watched=_DEFAULT.linked(query), hand=hand)
    if mode == "seat" and query:
        return replace(old, mode=mode, seated=_leaving_a_seat(_DEFAULT.linked(query)))
    return replace(old, mode=mode, seated=old.opponents if mode == "seat" else old.seated)


def _write(shown: _Shown) -> dict[str, object]:
    if shown.mode == "watch":
        return shown.watched.query(hand=shown.hand)
    return {"mode": shown.mode} | (shown.opponents.query() if shown.mode == "seat" else {})


@dataclass(eq=False)
class SeatedGame:
    setup: MatchSetup
    human_game: HumanGame
    name: str = field(default_factory=lambda: secrets.token_hex(4))
    seen: int = 0  # The hands that the browser has shown to their end. The winnings count no others.


def _use_seat(fields: MatchFields, *, is_shown: bool) -> Mode:
    setup = fields.setup
    game, set_game = ui.use_kept("seat", cast(SeatedGame | None, None))
    job, most = ui.use_job(), parse_game(setup["game"]).most_seats - 1

    def seat_everyone(report: ui.ProgressReporter) -> None:
        human_game = HumanGame(setup.plan(["always-call", *setup.players]))
        report(1, 1)
        set_game(SeatedGame(setup, human_game))

    def start() -> None:
        ui.check_fields()
        hands = len(game.human_game.finished) if game else 0
        loss = f"This game of {counted(hands, 'hand')} will be lost. Download the hands first to keep them."
        ui.confirm(loss if hands else "", "Start a new game", lambda: job.start(seat_everyone))

    solara.use_effect(lambda: job.start(seat_everyone) if is_shown and not game else None, [is_shown])
    changed = game is not None and game.setup != setup
    controls = [
        fields.players("Opponents", most=most, badge="needs New game" if changed else ""),
        fields.game(others=1),
        fields.stakes(),
        ui.Row(ui.Button("New game", start, kind="primary" if changed else "plain", icon="reset")),
        ui.Text("Stacks are restored for every hand. Bots that learn will learn about you.", muted=True),
    ]
    other = "This game is for other settings. Press New game to play with the new ones."
    note = ui.Note(other if changed and not job.running else "", kind="warning")
    return [*controls], [ui.JobStatus(job, "Seating the bots"), note, Playing(game) if game else None]


@solara.component
def Playing(game: SeatedGame) -> solara.Element:
    _, redraw = solara.use_state(0)
    human_game = game.human_game
    identity = f"{game.name} {human_game.number}"
    drawn = scene(human_game.hand, human_game.names, person=PERSON, finished=human_game.turn is None)

    def move(asked: Json) -> None:
        if (asked.get("identity"), asked.get("frames")) != (identity, len(drawn["frames"])):
            return  # It was aimed at an earlier turn.
        game.seen = len(human_game.finished)
        if asked["kind"] == "deal":
            human_game.deal()
        elif asked["kind"] == "raise":
            human_game.act(parse_number(asked["amount"], "The raise", minimum=1))
        elif asked["kind"] != "seen":
            human_game.act(FOLD if asked["kind"] == "fold" else CALL)
        redraw(lambda count: count + 1)

    title = f"Hand {human_game.number:,} · {human_game.plan.rules.game.name}"
    turn = asdict(human_game.turn) if human_game.turn else None
    tally = (
        f"Your winnings: {human_game.totals[-1][PERSON]:+,}".replace("-", "−") if human_game.finished else ""
    )
    table = DrawnTable(title, identity, drawn, turn=turn, tally=tally, on_move=move)
    return ui.Stack(table, _Winnings(game, game.seen))


@solara.component
def _Winnings(game: SeatedGame, count: int) -> solara.Element:
    human_game, names = game.human_game, game.human_game.names
    if not count:
        return ui.Stack()
    rows = [
        [name, f"{chips:+,}", f"{chips / count / human_game.plan.rules.unit:+,.2f}"]
        for name, chips in zip(names, human_game.totals[count], strict=True)
    ]
    made_by = game.setup.made_by(seed=None) | {"strategies": names}  # No seed deals a person's cards.
    download = ui.Download(
        "Download the hands",
        "my-hands.phhs",
        lambda: hands_file(human_game.finished[:count], made_by),
        disabled=not human_game.plan.rules.holdem,
        help="The finished hold'em hands, in PHH.",
    )
    table = ui.Table(
        ["player", "chips", f"{human_game.plan.unit} a hand"], rows, colours=strategy_colours(names)
    )
    chart = human_game_chart(human_game.totals[: count + 1], names)
    return ui.Columns(
        ui.Panel("Winnings", table, ui.Row(download), help=f"After {counted(count, 'hand')}."),
        ui.ChartPanel("Running winnings", chart, made_by=lambda: made_by),
    )


def _use_watch(fields: MatchFields, number: int, set_number: Callable[[int], object]) -> Mode:
    setup = fields.setup
    job = ui.use_result(lambda report: _deal(setup, number, report), [setup, number], "watch")
    hand_shown = job.result[1] if job.result and not job.stale else None
    controls = [
        fields.players("Players", least=2, most=parse_game(setup["game"]).most_seats),
        fields.game(),
        HandChooser(number, set_number, _LAST_HAND),
        ui.Row(HandDownload(hand_shown, setup.made_by() | {"hand": number})),
        fields.stakes(),
        ui.Details(
            "The deal",
            fields.duplicate(),
            *(fields.setting(name) for name in ("warm_up", "seed")),
            ui.Row(fields.new_cards()),
            ui.CopyBox("Link to this hand", setup.link("/table", hand=number)),
        ),
    ]
    hand = ui.JobResult(job, FinishedHand(*job.result) if job.result else None)
    return [*controls], [hand, ui.JobStatus(job, "Dealing")]


def _deal(setup: MatchSetup, number: int, report: ui.ProgressReporter) -> tuple[str, HandRecord, list[str]]:
    """The earlier hands are played too, so that the players remember them."""
    plan = setup.plan(hands=number, sessions=1)
    check_size(plan)
    (hand,) = Dealer(plan, lambda _: report(0, 0)).hands(0, number - 1, number)
    return f"Hand {number:,} · {plan.rules.game.name}", with_names(hand, plan.names), plan.names
