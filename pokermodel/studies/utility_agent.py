"""A study of Banister, Kumar and Shouler's utility agent: its reported faults, and their improvements."""

import itertools
from collections.abc import Callable, Iterator

import pandas as pd

from pokermodel.base.text import TextTable
from pokermodel.game.actions import Kind
from pokermodel.game.records import HandRecord
from pokermodel.strategies.bots.utility import log_pot, log_wealth
from pokermodel.studies.methods import LOG_WEALTH, beats_original, play_match, winnings
from pokermodel.studies.study import Claim, Estimate, Finding, StudyOptions, above, below, exactly

_OTHERS = ("medium", "basic", "always-call")
_JUDGED = ("utility", "no-limit")  # All-ins swing widely, so it takes many hands to judge them.
_SHARES = ("hands folded", "raised", "all-in")
_VARIANTS = ("utility", "utility(learn=true)", "utility(function=log-wealth)", LOG_WEALTH)
# Chance of winning, pot and bank, from the state that should please most to the one that should least.
_STATES = {
    "likely big win": (0.8, 80, 60),
    "likely small win": (0.8, 10, 95),
    "likely small loss": (0.2, 10, 95),
    "likely big loss": (0.2, 80, 60),
}


def run(options: StudyOptions) -> Iterator[Finding]:
    hands, judged_hands = options.size((4_000, 40_000), quick=(120, 120))
    yield (
        f"Each variant plays {hands:,} duplicate hands at a table of four with {', '.join(_OTHERS)}, on "
        "stacks of 50 big blinds from a bankroll of 500. The claims are judged on the original in no-limit, "
        f"which plays {judged_hands:,}. The source describes its agent only in words, so the tests are ours."
    )
    tables = [("utility", "limit"), *((variant, "no-limit") for variant in _VARIANTS)]
    behaviour = {
        table: _watch(options, *table, judged_hands if table == _JUDGED else hands) for table in tables
    }
    yield from _reported_faults(behaviour[_JUDGED])
    rows = [
        [*table, *(f"{seen[name].value:.1%}" for name in _SHARES), seen["gain"].text("+.2f")]
        for table, seen in behaviour.items()
    ]
    yield TextTable("How each variant plays", ["player", "game", *_SHARES, "big blinds a hand"], rows, 2)
    yield _ordering("log-pot fails", log_pot, met=False)
    yield _ordering("log-wealth meets", log_wealth, met=True)
    yield TextTable(
        "The utility of four states",
        ["state", "chance", "pot", "bank", "log-pot", "log-wealth"],
        [[name, *at, f"{log_pot(*at):.3f}", f"{log_wealth(*at):.3f}"] for name, at in _STATES.items()],
    )
    yield beats_original(options, LOG_WEALTH, "utility")


def _watch(options: StudyOptions, variant: str, game: str, hands: int) -> dict[str, Estimate]:
    """How a bot played: the `_SHARES` of hands, and its gains in big blinds a hand."""
    result = play_match(options, f"{variant}, {game}", variant, *_OTHERS, game=game, hands=hands)
    rows = pd.DataFrame(map(_summary, result.records()))
    # The hands of a rotation share their cards, so each rotation is one sample.
    rotations = rows.groupby(rows.index // (len(_OTHERS) + 1)).mean()
    shares = {name: Estimate.of_shares(rotations[name]) for name in _SHARES}
    return shares | {"all-in gain": Estimate.of(rotations["all-in gain"]), "gain": winnings(result)}


def _summary(hand: HandRecord) -> dict[str, float]:
    seat, player = next((seat, player) for seat, player in enumerate(hand.players) if player.agent == 0)
    own = [decision for decision in hand.decisions if decision.seat == seat]
    all_in = player.ante + player.blind + sum(decision.paid for decision in own) == player.stack
    return {
        "hands folded": float(any(decision.kind == Kind.FOLD for decision in own)),
        "raised": float(any(decision.kind == Kind.RAISE for decision in own)),
        "all-in": float(all_in),
        "all-in gain": all_in * player.gain / hand.rules.unit,
    }


def _reported_faults(seen: dict[str, Estimate]) -> Iterator[Claim]:
    folded, raised, _, won, _ = seen.values()
    yield Claim(
        "utility almost never folds", "share of hands folded", folded, below(0.05), "plays every hand"
    )
    yield Claim("utility raises a lot", "share of hands with a raise", raised, above(0.5), "no figure")
    measure = "what its all-ins win, in big blinds for each hand dealt"
    yield Claim("utility goes all-in unwisely", measure, won, below(0), "no figure", style=".2f")


def _ordering(words: str, function: Callable[[float, float, float], float], *, met: bool) -> Claim:
    falls = all(a > b for a, b in itertools.pairwise(function(*state) for state in _STATES.values()))
    text, published = f"{words} the ordering of wins and losses", "required" if met else "not guaranteed"
    found, wanted = ("yes" if each else "no" for each in (falls, met))
    return exactly(text, "whether utility falls through the four states", found, wanted, published)
