"""What equity costs after the flop: `rational` in limit, beside its rule on hand strength, and `basic`."""

import time

from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel.cards.postflop import COUNTS_WORTH_A_TABLE, STORE, build_table
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.strategies import Action, Strategy, View, compilable, pot_odds_action


@compilable
class _OnStrength(Strategy):
    """`rational` as release 1.0 played it."""

    def act(self, view: View) -> Action:
        return pot_odds_action(view, view.strength)


def measure() -> list[Line]:
    STORE.get(COUNTS_WORTH_A_TABLE)
    lines = []
    for seats in (2, 6):
        name = f"`rational`, limit, {seats} seats"
        players = {"strength": _OnStrength, "`basic`": "basic", name: "rational"}
        measured = rates({label: _self_play(player, seats) for label, player in players.items()})
        lines.append(against(measured, name, "strength", "hands/s", "0.5×"))
        lines.append(against(measured, name, "`basic`", "hands/s", "0.33×"))
    began = time.perf_counter()
    build_table()
    return [*lines, Line("Making the table of equities", f"{time.perf_counter() - began:.1f} s")]


def _self_play(player: object, seats: int) -> Stint:
    """Each stint has new cards, so that the processor's caches do not hold its part of the table."""
    dealer = Dealer(plan_match([player] * seats, {"game": "limit", "seed": 1}, hands=60_000, duplicate=False))
    sessions = iter(range(10**6))

    def play() -> int:
        dealer.play(next(sessions))
        return dealer.plan.hands

    return play
