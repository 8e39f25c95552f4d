"""The table page: watch a simulated hand, take a seat against the bots, or step through a file."""

import math
import secrets
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

import solara

from pokermodel.base.errors import InputError
from pokermodel.base.limits import MOST_SEATS
from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.base.text import counted
from pokermodel.charts.matches import human_game_chart, styles_chart
from pokermodel.charts.theme import strategy_colours
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.scene import FinishedHand, HandChooser, HandsDownload, Json, Mode, scene
from pokermodel.dashboard.widgets.match_setup import MatchFields, MatchSetup, check_size
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.human_game import PERSON, HumanGame
from pokermodel.experiments.player_stats import COLUMNS, HANDS, KEY, OPPONENT, Stats, bot_stats
from pokermodel.game.actions import CALL, FOLD
from pokermodel.game.histories.equities import with_equities
from pokermodel.game.histories.notation import Section
from pokermodel.game.histories.reader import each_hand, place_of, read_hand, sections
from pokermodel.game.records import DecisionRecord, Explanation, HandRecord, with_names
from pokermodel.game.rules import parse_game

_LAST_HAND = 1_000_000
_MODES = {"watch": "Watch", "seat": "Take a seat", "file": "From a file"}
_DEFAULT = MatchSetup(
    ("bayesian", "medium", "rational", "bluffer"), {"game": "limit", "duplicate": False, "seed": 1}
)
_MOST_SHOWN = 20
_FEW_HANDS = 100
_INVITATION = (
    "Open a hand history from PokerStars, GGPoker, PartyPoker or PokerNow, an ACPC log, or a PHH file. "
    "Limit and no-limit hold'em are played through the engine, and every action is checked. "
    "You also get each player's figures, and see which of our bots they play like."
)


class _Shown(NamedTuple):
    """Each mode keeps its own settings, and the address holds those of the one that is showing."""

    mode: str = "watch"
    watched: MatchSetup = _DEFAULT
    hand: int = 1
    seated: MatchSetup | None = None  # Until others are chosen, the opponents are the watched players.

    @property
    def opponents(self) -> MatchSetup:
        setup = self.seated or self.watched
        return replace(setup, players=setup.players[: parse_game(setup["game"]).most_seats - 1])


@solara.component
def Page() -> solara.Element:
    shown, set_shown, problem = ui.use_address("table", _Shown(), _read, _write)
    form = ui.Form(shown, set_shown)
    modes = {"watch": _use_watch(form), "seat": _use_seat(form), "file": _use_file()}
    mode, (controls, results) = shown.mode, modes[shown.mode]
    return ui.Workbench(
        "Table",
        "One hand at a time, and the reason for each move.",
        controls=[
            form.field(ui.Choice, "Mode", "mode", _MODES, hide_label=True),
            ui.Stack(*controls).key(mode),
        ],
        results=[problem, ui.Stack(*results).key(mode + " results")],
    )


def _read(query: dict[str, str], old: _Shown) -> _Shown:
    mode = choose(query.pop("mode", "") or "watch", _MODES, "mode")
    hand = parse_number(query.pop("hand", "1"), "hand", minimum=1, maximum=_LAST_HAND)
    if mode == "watch":
        return old._replace(mode=mode, watched=_DEFAULT.linked(query), hand=hand)
    return old._replace(mode=mode, seated=_DEFAULT.linked(query) if mode == "seat" and query else old.seated)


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


def _use_seat(form: ui.Form[_Shown]) -> Mode:
    setup, is_shown = form.value.opponents, form.value.mode == "seat"
    fields = MatchFields(setup, lambda new: form.change(seated=new))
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
    colours = strategy_colours(game.human_game.names if game and not changed else ())
    controls = [
        fields.players("Opponents", most=most, badge="needs New game" if changed else "", colours=colours),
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
    turn = human_game.turn._asdict() if human_game.turn else None
    tally = (
        f"Your winnings: {human_game.totals[-1][PERSON]:+,}".replace("-", "−") if human_game.finished else ""
    )
    live = drawn | {"title": title, "identity": identity, "turn": turn, "tally": tally, "live": True}
    table = ui.vue("pages/table/table.vue", scene=live, event_move=move)
    return ui.Stack(table, _Winnings(game, game.seen) if game.seen else None)


@solara.component
def _Winnings(game: SeatedGame, count: int) -> solara.Element:
    human_game, names = game.human_game, game.human_game.names
    rows = [
        [name, f"{chips:+,}", f"{chips / count / human_game.plan.rules.unit:+,.2f}"]
        for name, chips in zip(names, human_game.totals[count], strict=True)
    ]
    made_by = game.setup.made_by(seed=None) | {"strategies": names}  # No seed deals a person's cards.
    download = HandsDownload(human_game.finished[:count], made_by, numbered=True)
    table = ui.Table(
        ["player", "chips", f"{human_game.plan.unit} a hand"], rows, colours=strategy_colours(names)
    )
    chart = human_game_chart(human_game.totals[: count + 1], names)
    return ui.Columns(
        ui.Panel("Winnings", table, ui.Row(download), help=f"After {counted(count, 'hand')}."),
        ui.ChartPanel("Running winnings", chart, made_by=made_by),
    )


def _use_watch(form: ui.Form[_Shown]) -> Mode:
    setup, number = form.value.watched, form.value.hand
    fields = MatchFields(setup, lambda new: form.change(watched=new))
    job = ui.use_result(lambda report: _deal(setup, number, report), [setup, number], "watch")
    deal = fields.duplicate(), fields.setting("warm_up"), fields.setting("seed"), ui.Row(fields.new_cards())
    controls = [
        fields.players("Players", least=2, most=parse_game(setup["game"]).most_seats),
        fields.game(),
        HandChooser(number, lambda new: form.change(hand=new), _LAST_HAND),
        ui.Row(HandsDownload([job.current[1]] if job.current else [], setup.made_by() | {"hand": number})),
        fields.stakes(),
        ui.Details("The deal", *deal),
    ]
    hand = ui.JobResult(job, FinishedHand(*job.result) if job.result else None)
    return [*controls], [hand, ui.JobStatus(job, "Dealing")]


def _deal(setup: MatchSetup, number: int, report: ui.ProgressReporter) -> tuple[str, HandRecord, list[str]]:
    """The earlier hands are played too, so that the players remember them."""
    plan = setup.plan(hands=number, sessions=1)
    check_size(plan)
    (hand,) = Dealer(plan, lambda _: report(0, 0)).hands(0, number - 1, number)
    return f"Hand {number:,} · {plan.rules.game.name}", with_names(hand, plan.names), plan.names


class _Upload(NamedTuple):
    """The files that were opened together."""

    identity: str
    name: str
    hands: list[tuple[object, str, Section]]  # The arguments of `read_hand`.
    refusals: list[str]


def _opened(files: list[tuple[str, bytes]], report: ui.ProgressReporter) -> _Upload:
    """A file that cannot be read is named, and the others are kept."""
    hands: list[tuple[object, str, Section]] = []
    refusals = []
    for done, (name, content) in enumerate(sorted(files), 1):
        try:
            hands += [(table, name, section) for section, table in sections(content, name)]
        except InputError as error:
            refusals.append(str(error))
        report(done, len(files))
    if not hands:
        raise InputError(refusals[0] if refusals else "There is no hand in what you opened.")
    name = hands[0][1] + f" and {counted(len(files) - 1, 'other')}" * (len(files) > 1)
    return _Upload(secrets.token_hex(), name, hands, refusals)


def _use_file() -> Mode:
    number, set_number = ui.use_kept("table file hand", 1)
    file, set_file = ui.use_kept("table file", cast(_Upload | None, None))
    job = ui.use_job("table file")
    found, problem = solara.use_memo(lambda: ui.attempt(_hand_in, file, number), [id(file), number])
    title, hand = found or ("", None)

    def receive(files: list[tuple[str, bytes]]) -> None:
        def read(report: ui.ProgressReporter) -> None:
            """The file on the screen stays until the new one has been read."""
            new = _opened(files, report)
            set_number(1)
            set_file(new)

        job.start(read)

    refusals = file.refusals if file else []
    controls = [
        ui.Row(ui.UploadFiles("Open hand histories", receive, accept=".phh,.phhs,.txt,.log,.csv")),
        HandChooser(number, set_number, len(file.hands)) if file and len(file.hands) > 1 else None,
        ui.Row(HandsDownload([hand], {"file": file.name, "hand": number})) if hand and file else None,
    ]
    results = [
        ui.JobStatus(job, "Reading"),
        ui.Note(
            f"{counted(len(refusals), 'file')} left out. {refusals[0]}" if refusals else "", kind="warning"
        ),
        FinishedHand(title, hand, []) if hand else ui.Note(problem, kind="error"),
        ui.Note(hand.disagreement if hand else "", kind="warning"),
        _FilePlayers(file) if file else ui.Panel("Bring your own hands", ui.Prose(_INVITATION)),
    ]
    return [*controls], results


def _hand_in(file: _Upload | None, number: int) -> tuple[str, HandRecord | None]:
    """The hand with its title."""
    if file is None:
        return "", None
    table, name, section = file.hands[min(number, len(file.hands)) - 1]
    hand = with_equities(read_hand(table, name, section))
    return place_of(name, section), replace(hand, decisions=tuple(map(_explained, hand.decisions)))


def _explained(decision: DecisionRecord) -> DecisionRecord:
    """A file gives no reasons, so the figures that bear on the decision stand in their place."""
    if math.isnan(decision.equity):
        return decision
    numbers = {"equity against random hands": decision.equity}
    if decision.call:
        numbers["pot odds"] = decision.call / (decision.pot + decision.call)
    return replace(decision, explanation=Explanation("", numbers))


@solara.component
def _FilePlayers(file: _Upload) -> solara.Element:
    def count(report: ui.ProgressReporter) -> Stats:
        stats = Stats()
        for done, (table, place, section) in enumerate(file.hands, 1):
            stats.add(*each_hand([(section, table)], place))
            report(done, len(file.hands))
        return stats

    job = ui.use_result(count, [file.identity], "table file players")
    if (stats := job.current) is None:
        return ui.Stack(ui.JobStatus(job, "Counting the players' hands"))
    notes = [ui.Note(warning.replace("`", ""), kind="warning") for warning in stats.warnings()]
    return ui.Stack(*notes, _Players(file.name, stats) if stats.hands else None)


@solara.component
def _Players(name: str, stats: Stats) -> solara.Element:
    (((game, most), _),) = stats.tables.most_common(1)
    seats, players = min(most, MOST_SEATS), stats.players[:_MOST_SHOWN]
    job = ui.use_result(lambda report: bot_stats(game, seats, report), [game, seats], "table file bots")
    chart = solara.use_memo(lambda: styles_chart(players, job.current or []), [stats, id(job.current)])
    made_by = {"file": name, "hands": stats.hands, "bots": {"game": game, "seats": seats}}
    some = f" These are the {_MOST_SHOWN} of {len(stats.players):,} players with the most hands."
    few = f"A player's place is rough until it has {_FEW_HANDS} hands or so. " * (
        players[-1].hands < _FEW_HANDS
    )
    figures = ui.Panel(
        "Players",
        ui.Table(COLUMNS, [player.row() for player in players]),
        ui.Text(KEY, muted=True),
        help=f"From {counted(stats.hands, 'hand')}." + some * (len(stats.players) > _MOST_SHOWN),
    )
    styles = ui.Panel(
        "Whom they play like",
        ui.Chart(chart, "Looseness and aggression", made_by=made_by),
        ui.JobStatus(job, "Playing the bots"),
        ui.Text(f"{few}A player who never bet or called is not drawn.", muted=True),
        help=f"Each bot plays {HANDS} hands of {game} against “{OPPONENT}”, {seats} to a table.",
    )
    return ui.Stack(figures, styles)
