"""Watching the hands of a match."""

from contextlib import suppress

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.dashboard import widgets as ui
from pokermodel.dashboard.pages.table.shared import FinishedHand, HandChooser, HandDownload, Mode
from pokermodel.dashboard.widgets.jobs import ProgressReporter
from pokermodel.dashboard.widgets.match_setup import (
    GameField,
    MatchField,
    MatchSetup,
    NewCardsButton,
    OnSetup,
    PlayersField,
    StakeFields,
    check_size,
    use_linked,
)
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.game.records import HandRecord, with_names
from pokermodel.game.rules import GAMES

_LAST_HAND = 1_000_000


def use_watch(setup: MatchSetup, on_setup: OnSetup) -> Mode:
    number, set_number = use_linked(_asked_hand(ui.use_query().get("hand", "1")))
    job = ui.use_result(lambda report: _deal(setup, number, report), [setup, number])
    controls = [
        PlayersField("Players", setup, on_setup, least=2, most=GAMES[setup["game"]].most_seats),
        GameField(setup, on_setup),
        HandChooser(number, set_number, _LAST_HAND),
        ui.Row(HandDownload(job.result and job.result[1])),
        StakeFields(setup, on_setup),
        ui.Details(
            "The deal",
            *(MatchField(name, setup, on_setup) for name in ("duplicate", "warm_up", "seed")),
            ui.Row(NewCardsButton(setup, on_setup)),
            ui.CopyBox("Link to this hand", setup.link("/table", hand=number)),
        ),
    ]
    return [*controls], [FinishedHand(*job.result) if job.result else None, ui.JobStatus(job, "Dealing")]


def _asked_hand(text: str) -> int:
    with suppress(InputError):
        return parse_number(text, "hand", minimum=1, maximum=_LAST_HAND)
    return 1


def _deal(setup: MatchSetup, number: int, report: ProgressReporter) -> tuple[str, HandRecord, list[str]]:
    """The earlier hands are played too, so that the players remember them."""
    plan = setup.plan(hands=number, sessions=1)
    check_size(plan)
    (hand,) = Dealer(plan, lambda _: report(0, 0)).hands(0, number - 1, number)
    return f"Hand {number:,} · {plan.game}", with_names(hand, plan.names), plan.names
