"""Watching the hands of a match."""

from collections.abc import Callable

from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.shared import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.dashboard.widgets.jobs import ProgressReporter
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
from pokermodel.game.rules import GAMES

LAST_HAND = 1_000_000


def use_watch(setup: MatchSetup, on_setup: OnSetup, number: int, set_number: Callable[[int], object]) -> Mode:
    job = ui.use_result(lambda report: _deal(setup, number, report), [setup, number], "watch")
    hand_shown = job.result[1] if job.result and not job.stale else None
    controls = [
        PlayersField("Players", setup, on_setup, least=2, most=GAMES[setup["game"]].most_seats),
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


def _deal(setup: MatchSetup, number: int, report: ProgressReporter) -> tuple[str, HandRecord, list[str]]:
    """The earlier hands are played too, so that the players remember them."""
    plan = setup.plan(hands=number, sessions=1)
    check_size(plan)
    (hand,) = Dealer(plan, lambda _: report(0, 0)).hands(0, number - 1, number)
    return f"Hand {number:,} · {plan.game}", with_names(hand, plan.names), plan.names
