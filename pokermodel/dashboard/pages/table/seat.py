"""Take a seat: a person against the bots."""

import secrets
from dataclasses import asdict, dataclass, field, replace

import solara

from pokermodel.base.settings import parse_number
from pokermodel.charts.colours import strategy_colours
from pokermodel.charts.matches import human_game_chart
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.drawing import DrawnTable
from pokermodel.dashboard.pages.table.scene import Json, scene
from pokermodel.dashboard.pages.table.shared import Mode
from pokermodel.dashboard.widgets.jobs import ProgressReporter
from pokermodel.dashboard.widgets.match_setup import GameField, MatchSetup, PlayersField, StakeFields
from pokermodel.experiments.matches.human_game import PERSON, HumanGame
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.histories.writer import hand_text
from pokermodel.game.rules import GAMES


@dataclass(eq=False)
class _Game:
    setup: MatchSetup
    human_game: HumanGame
    name: str = field(default_factory=lambda: secrets.token_hex(4))


@dataclass
class _SeatState:
    """The tab's game, which waits while the visitor looks at another page."""

    game: _Game | None = None


def use_seat(watched: MatchSetup, *, is_shown: bool) -> Mode:
    kept, job = ui.per_tab(_SeatState), ui.use_job()
    chosen, set_setup = solara.use_state(kept.game.setup if kept.game else None)
    most = GAMES[(chosen or watched)["game"]].most_seats - 1
    setup = chosen or replace(watched, players=watched.players[:most])

    def start_game(report: ProgressReporter) -> None:
        human_game = HumanGame(setup.plan(["always-call", *setup.players]))
        report(1, 1)
        kept.game = _Game(setup, human_game)

    def start() -> None:
        set_setup(setup)
        job.start(start_game)

    solara.use_effect(lambda: start() if is_shown and not kept.game else None, [is_shown])
    game = kept.game
    changed = game is not None and game.setup != setup
    controls = [
        PlayersField("Opponents", setup, set_setup, most=most, badge="needs New game" if changed else ""),
        GameField(setup, set_setup, others=1),
        StakeFields(setup, set_setup),
        ui.Row(ui.Button("New game", start, kind="primary" if changed else "plain", icon="reset")),
        ui.Text("Stacks are restored for every hand. Bots that learn will learn about you.", muted=True),
    ]
    return [*controls], [ui.JobStatus(job, "Seating the bots"), _Playing(game) if game else None]


@solara.component
def _Playing(game: _Game) -> solara.Element:
    _, redraw = solara.use_state(0)
    human_game = game.human_game
    identity = f"{game.name} {human_game.number}"
    seen = scene(human_game.hand, human_game.names, person=PERSON, finished=human_game.turn is None)

    def move(asked: Json) -> None:
        if (asked.get("identity"), asked.get("frames")) != (identity, len(seen["frames"])):
            return  # Ignore a second click on a button whose first click was handled.
        if asked["kind"] == "deal":
            human_game.deal()
        elif asked["kind"] == "raise":
            human_game.act(parse_number(asked["amount"], "The raise", minimum=1))
        else:
            human_game.act(FOLD if asked["kind"] == "fold" else CALL)
        redraw(lambda count: count + 1)

    title = f"Hand {human_game.number:,} · {human_game.plan.game}"
    turn = asdict(human_game.turn) if human_game.turn else None
    tally = (
        f"Your winnings: {human_game.totals[-1][PERSON]:+,}".replace("-", "−") if human_game.finished else ""
    )
    table = DrawnTable(title, identity, seen, turn=turn, tally=tally, on_move=move)
    return ui.Stack(table, _Winnings(game, len(human_game.finished)))


@solara.component
def _Winnings(game: _Game, count: int) -> solara.Element:
    human_game, names = game.human_game, game.human_game.names
    if not count:
        return ui.Stack()
    rows = [
        [name, f"{chips:+,}", f"{chips / count / human_game.plan.rules.unit:+,.2f}"]
        for name, chips in zip(names, human_game.totals[-1], strict=True)
    ]
    download = ui.Download(
        "Download the hands",
        "my-hands.phhs",
        lambda: "".join(hand_text(hand, number) for number, hand in enumerate(human_game.finished, 1)),
        disabled=not human_game.plan.rules.holdem,
        help="The finished hold'em hands, in PHH.",
    )
    table = ui.Table(
        ["player", "chips", f"{human_game.plan.unit} a hand"], rows, colours=strategy_colours(names)
    )
    return ui.Columns(
        ui.Panel("Winnings", table, ui.Row(download), help=f"After {count:,} hand{'s' * (count > 1)}."),
        ui.Panel(
            "Running winnings", ui.Chart(human_game_chart(human_game.totals, names), "Running winnings")
        ),
    )
