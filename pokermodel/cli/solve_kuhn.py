"""What `pokermodel solve` prints for the Kuhn games."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.cli.output import print_json, print_message, print_table
from pokermodel.solving.kuhn import KuhnPolicy, exploitability, first_seat_payoff, payoff, policy_rows
from pokermodel.solving.kuhn_equilibrium import kuhn_equilibrium
from pokermodel.strategies.probes.kuhn import kuhn_policy
from pokermodel.strategies.registry import strategy_classes


def solve_kuhn(game: str, deck: int, strategy: str | None, json: bool) -> None:
    """A strategy's play; or the equilibrium's, and how far every strategy for the game is from it."""
    equilibrium = kuhn_equilibrium(game, deck).policy
    policy = equilibrium if strategy is None else kuhn_policy(strategy, game, deck)
    value = first_seat_payoff(policy, policy)
    measured = {
        name: (exploitability(other), payoff(other, equilibrium))
        for name, other in ([(strategy, policy)] if strategy else _every_policy(game, deck))
    }
    if json:
        print_json(_as_json(policy, value, measured))
        return
    print(f"{strategy or 'An equilibrium'} in {game} with {deck} cards\n")
    rows = [
        [seat, after or "the deal", card, chances.get("raise", ""), _staying(chances), chances["fold"]]
        for seat, after, card, chances in policy_rows(policy)
    ]
    print_table(["seat", "after", "card", "raise", "check or call", "fold"], rows, 3)
    print(f"\nWith both playing so, the first player earns {_both_ways(value)} chips a hand.\n")
    print_table(
        ["strategy", "exploitability", "earns against the equilibrium"],
        [[name, *map(_both_ways, figures)] for name, figures in sorted(measured.items(), key=lambda i: i[1])],
    )


def _every_policy(game: str, deck: int) -> Iterator[tuple[str, KuhnPolicy]]:
    for name, kind in strategy_classes().items():
        if game in kind.games and name != "best-reply":  # That one is a different strategy for each target.
            try:
                yield name, kuhn_policy(kind, game, deck)
            except InputError as error:
                print_message(f"Left out: {error}")


def _staying(chances: Any) -> Fraction:
    return chances["call" if "call" in chances else "check"]


def _both_ways(number: Fraction) -> str:
    return f"{number} = {float(number):.4f}"


def _figure(name: str, number: Fraction) -> dict[str, Any]:
    return {name: float(number), f"exact_{name}": str(number)}


def _as_json(
    policy: KuhnPolicy, value: Fraction, measured: dict[str, tuple[Fraction, Fraction]]
) -> dict[str, Any]:
    return {
        **_figure("value", value),
        **_figure("exploitability", exploitability(policy)),
        "game": policy.game,
        "deck": policy.deck,
        "play": [
            {
                "seat": seat,
                "after": after,
                "card": card,
                "chances": {move: float(chance) for move, chance in chances.items()},
                "exact_chances": {move: str(chance) for move, chance in chances.items()},
            }
            for seat, after, card, chances in policy_rows(policy)
        ],
        "strategies": [
            {"name": name, **_figure("exploitability", most), **_figure("against_equilibrium", earned)}
            for name, (most, earned) in measured.items()
        ],
    }
