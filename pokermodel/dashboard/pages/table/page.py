"""The table page: watch a simulated hand, step through an uploaded one, or take a seat."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import solara

from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.seat import use_seat
from pokermodel.dashboard.pages.table.shared import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.dashboard.pages.table.uploaded import use_uploaded
from pokermodel.dashboard.widgets.match_setup import (
    DuplicateField,
    GameField,
    MatchField,
    MatchSetup,
    NewCardsButton,
    OnSetup,
    PlayersField,
    StakeFields,
    check_size,
)
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.game.records import HandRecord, with_names
from pokermodel.game.rules import parse_game

LAST_HAND = 1_000_000


def use_watch(setup: MatchSetup, on_setup: OnSetup, number: int, set_number: Callable[[int], object]) -> Mode:
    job = ui.use_result(lambda report: _deal(setup, number, report), [setup, number], "watch")
    hand_shown = job.result[1] if job.result and not job.stale else None
    controls = [
        PlayersField("Players", setup, on_setup, least=2, most=parse_game(setup["game"]).most_seats),
        GameField(setup, on_setup),
        HandChooser(number, set_number, LAST_HAND),
        ui.Row(HandDownload(hand_shown, setup.made_by() | {"hand": number})),
        StakeFields(setup, on_setup),
        ui.Details(
            "The deal",
            DuplicateField(setup, on_setup),
            *(MatchField(name, setup, on_setup) for name in ("warm_up", "seed")),
            ui.Row(NewCardsButton(setup, on_setup)),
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
        "watch": use_watch(
            shown.watched, lambda new: change(watched=new), shown.hand, lambda new: change(hand=new)
        ),
        "seat": use_seat(shown.opponents, lambda new: change(seated=new), is_shown=shown.mode == "seat"),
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
    hand = parse_number(query.pop("hand", "1"), "hand", minimum=1, maximum=LAST_HAND)
    if mode == "watch":
        return replace(old, mode=mode, watched=_DEFAULT.linked(query), hand=hand)
    if mode == "seat" and query:
        return replace(old, mode=mode, seated=_leaving_a_seat(_DEFAULT.linked(query)))
    return replace(old, mode=mode, seated=old.opponents if mode == "seat" else old.seated)


def _write(shown: _Shown) -> dict[str, object]:
    if shown.mode == "watch":
        return shown.watched.query(hand=shown.hand)
    return {"mode": shown.mode} | (shown.opponents.query() if shown.mode == "seat" else {})
