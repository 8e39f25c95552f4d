"""Take a seat: a person against the bots."""

import secrets
from dataclasses import asdict, dataclass, field
from typing import cast

import solara

from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.charts.matches import human_game_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.scene import DrawnTable, Json, scene
from pokermodel.dashboard.pages.table.shared import Mode
from pokermodel.dashboard.widgets.match_setup import GameField, MatchSetup, OnSetup, PlayersField, StakeFields
from pokermodel.experiments.matches.human_game import PERSON, HumanGame
from pokermodel.files.writing import provenance_comment
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.rules import parse_game


@dataclass(eq=False)
class _Game:
    setup: MatchSetup
    human_game: HumanGame
    name: str = field(default_factory=lambda: secrets.token_hex(4))
    seen: int = 0  # The hands that the browser has shown to their end. The winnings count no others.


def use_seat(setup: MatchSetup, set_setup: OnSetup, *, is_shown: bool) -> Mode:
    game, set_game = ui.use_kept("seat", cast(_Game | None, None))
    job, most = ui.use_job(), parse_game(setup["game"]).most_seats - 1

    def seat_everyone(report: ui.ProgressReporter) -> None:
        human_game = HumanGame(setup.plan(["always-call", *setup.players]))
        report(1, 1)
        set_game(_Game(setup, human_game))

    def start() -> None:
        ui.check_fields()
        hands = len(game.human_game.finished) if game else 0
        loss = f"This game of {counted(hands, 'hand')} will be lost. Download the hands first to keep them."
        ui.confirm(loss if hands else "", "Start a new game", lambda: job.start(seat_everyone))

    solara.use_effect(lambda: job.start(seat_everyone) if is_shown and not game else None, [is_shown])
    changed = game is not None and game.setup != setup
    controls = [
        PlayersField("Opponents", setup, set_setup, most=most, badge="needs New game" if changed else ""),
        GameField(setup, set_setup, others=1),
        StakeFields(setup, set_setup),
        ui.Row(ui.Button("New game", start, kind="primary" if changed else "plain", icon="reset")),
        ui.Text("Stacks are restored for every hand. Bots that learn will learn about you.", muted=True),
    ]
    other = "This game is for other settings. Press New game to play with the new ones."
    note = ui.Note(other if changed and not job.running else "", kind="warning")
    return [*controls], [ui.JobStatus(job, "Seating the bots"), note, _Playing(game) if game else None]


@solara.component
def _Playing(game: _Game) -> solara.Element:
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
def _Winnings(game: _Game, count: int) -> solara.Element:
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
        lambda: (
            provenance_comment("dashboard", made_by)
            + "".join(hand_text(hand, number) for number, hand in enumerate(human_game.finished[:count], 1))
        ),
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
