"""What `pokermodel solve` prints for the Kuhn games."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pokermodel.base.errors import InputError
from pokermodel.cli.output import print_json, print_message, print_table
from pokermodel.cli.solve_heads_up import print_learning
from pokermodel.solving.kuhn import KuhnPolicy, exploitability, first_seat_payoff, payoff, policy_rows
from pokermodel.solving.kuhn_equilibrium import kuhn_equilibrium
from pokermodel.strategies.probes.policies import kuhn_policy
from pokermodel.strategies.probes.warm_up import WarmUp
from pokermodel.strategies.registry import strategy_classes


def solve_kuhn(game: str, deck: int, strategy: str | None, warm_up: WarmUp, json: bool) -> None:
    """A strategy's play; or the equilibrium's, and how far every strategy for the game is from it."""
    equilibrium = kuhn_equilibrium(game, deck).policy
    policy = equilibrium if strategy is None else kuhn_policy(strategy, game, deck, warm_up)
    value = first_seat_payoff(policy, policy)
    policies = {strategy: policy} if strategy else dict(_every_policy(game, deck, warm_up))
    measured = {name: (exploitability(other), payoff(other, equilibrium)) for name, other in policies.items()}
    if json:
        print_json(_as_json(policy, value, measured, policies))
        return
    print(f"{strategy or 'An equilibrium'} in {game} with {deck} cards\n")
    rows = [
        [seat, after or "the deal", card]
        + [
            chance if policy.exact or not chance else f"{float(chance):.3f}"
            for chance in (chances.get("raise", ""), _staying(chances), chances["fold"])
        ]
        for seat, after, card, chances in policy_rows(policy)
    ]
    print_table(["seat", "after", "card", "raise", "check or call", "fold"], rows, 3)
    print(f"\nWith both playing so, the first player earns {_both_ways(value, policy)} chips a hand.\n")
    print_table(
        ["strategy", "exploitability", "earns against the equilibrium"],
        [
            [name, *(_both_ways(each, policies[name]) for each in figures)]
            for name, figures in sorted(measured.items(), key=lambda i: i[1])
        ],
    )
    for name, other in policies.items():
        print_learning(other.learns, other.warm_up, name)
        if not other.exact:
            print(f"\nThe chances of {name} could not be followed exactly, so its figures are from a sample.")


def _every_policy(game: str, deck: int, warm_up: WarmUp) -> Iterator[tuple[str, KuhnPolicy]]:
    for name, kind in strategy_classes().items():
        if game in kind.games and name != "best-reply":  # That one is a different strategy for each target.
            try:
                yield name, kuhn_policy(kind, game, deck, warm_up)
            except InputError as error:
                print_message(f"Left out: {error}")


def _staying(chances: Any) -> Fraction:
    return chances["call" if "call" in chances else "check"]


def _both_ways(number: Fraction, policy: KuhnPolicy) -> str:
    return f"{number} = {float(number):.4f}" if policy.exact else f"about {float(number):.3f}"


def _figure(name: str, number: Fraction, policy: KuhnPolicy) -> dict[str, Any]:
    return {name: float(number), f"exact_{name}": str(number) if policy.exact else None}


def _as_json(
    policy: KuhnPolicy,
    value: Fraction,
    measured: dict[str, tuple[Fraction, Fraction]],
    policies: dict[str, KuhnPolicy],
) -> dict[str, Any]:
    return {
        **_figure("value", value, policy),
        **_figure("exploitability", exploitability(policy), policy),
        "exact": policy.exact,
        "learns": policy.learns,
        "warm_up": policy.warm_up,
        "game": policy.game,
        "deck": policy.deck,
        "play": [
            {
                "seat": seat,
                "after": after,
                "card": card,
                "chances": {move: float(chance) for move, chance in chances.items()},
                "exact_chances": {move: str(chance) for move, chance in chances.items() if policy.exact},
            }
            for seat, after, card, chances in policy_rows(policy)
        ],
        "strategies": [
            {
                "name": name,
                **_figure("exploitability", most, policies[name]),
                **_figure("against_equilibrium", earned, policies[name]),
                "learns": policies[name].learns,
            }
            for name, (most, earned) in measured.items()
        ],
    }
