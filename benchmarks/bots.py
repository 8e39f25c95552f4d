"""Each built-in strategy against itself, heads-up in its home game, beside pokerkit's random hands."""

import time
from collections.abc import Iterator

from benchmarks.helpers.random_hands import pokerkit_engine, stint
from benchmarks.helpers.timing import Line, Stint, against, rates
from pokermodel.experiments.matches.dealer import Dealer
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.strategies.registry import strategy_classes
from pokermodel.strategies.strategy import is_built_in

_STINT_SECONDS = 0.1
_THRESHOLD_GAME = {"game": "limit", "big_bet": 2}
# Any other strategy is at home in the first game that it declares.
HOMES = {
    "basic": _THRESHOLD_GAME,
    "medium": _THRESHOLD_GAME,
    "advanced": _THRESHOLD_GAME,
    "utility": {"game": "no-limit"},
    "bayesian": {"game": "limit", "small_blind": 5, "big_blind": 10},
}
IMPROVEMENTS = {
    "advanced": "(model=regression)",
    "utility": "(function=log-wealth, learn=true)",
    "bayesian": "(style_node=true)",
}


def measure() -> list[Line]:
    stints = {"pokerkit": stint(pokerkit_engine(2), 100), **dict(_stints())}
    measured = rates(stints, turns=5)
    fastest_first = sorted(measured, key=lambda name: -sorted(measured[name])[2])
    return [
        against(measured, name, "pokerkit", "hands/s", "" if name == "pokerkit" else "10×")
        for name in fastest_first
    ]


def _stints() -> Iterator[tuple[str, Stint]]:
    for name, kind in strategy_classes().items():
        if is_built_in(kind):
            home = HOMES.get(name, {"game": next(iter(kind.games))})
            for label in dict.fromkeys([name, name + IMPROVEMENTS.get(name, "")]):
                yield f"`{label}`, {home['game']}", _self_play(label, home)


def _self_play(label: str, home: dict[str, object]) -> Stint:
    """Sessions of 5,000 hands, so that those who learn are timed with something learned."""
    dealer = Dealer(plan_match([label, label], {**home, "seed": 1}, hands=5_000, duplicate=False))

    def play() -> int:
        sessions, end = 0, time.perf_counter() + _STINT_SECONDS
        while time.perf_counter() < end:
            dealer.play(sessions)
            sessions += 1
        return sessions * dealer.plan.hands

    return play
