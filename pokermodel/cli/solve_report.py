"""What `pokermodel solve` prints."""

import textwrap
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pokermodel.analysis.solution import Assessment, PushFoldPlay
from pokermodel.base.errors import InputError
from pokermodel.cards.cards import RANKS
from pokermodel.cli.output import print_json, print_message, print_table
from pokermodel.game.deck import rank_names
from pokermodel.solving.kuhn import exploitability, first_seat_payoff, kuhn_equilibrium, named_chances, payoff
from pokermodel.solving.policy import Policy
from pokermodel.strategies.probes.policies import KuhnPlay, kuhn_play
from pokermodel.strategies.probes.warm_up import WarmUp, count_of, learning_remark
from pokermodel.strategies.registry import strategy_classes

_BLINDS = "the small blind", "the big blind"


def print_solution(solution: Assessment, name: str) -> None:
    after = f", after {solution.iterations:,} iterations" * bool(solution.iterations)
    print(f"{name} in {solution.game}, with stacks of {solution.stack_bb:g} {solution.unit}{after}")
    seats = ("the first player", "the second") if solution.unit == "antes" else _BLINDS
    if solution.losses:
        _print_bound(solution)
    else:
        _print_hands(solution, seats[0])
        _print_figures(solution, solution.unit, seats, solution.best_reply_first, solution.best_reply_second)
    if solution.value_stderr and not solution.losses:
        print(
            f"\nThe first figure is from played hands, with a standard error of {solution.value_stderr:.2g}."
        )
    if solution.advice:
        print(f"\n{textwrap.fill(solution.advice, 79)}")


def _print_bound(found: Assessment) -> None:
    figure = f"{found.exploitability:.3f} big blinds a hand (standard error {found.stderr:.3f})"
    print(f"\nExploitability: at least {figure}\n")
    how = (
        f"A local best response played {found.hands:,} hands against it. It won "
        f"{found.best_reply_first:z.3f} a hand as the small blind, and {found.best_reply_second:z.3f} as the "
        "big blind. A true best reply wins at least as much."
    )
    print(textwrap.fill(how, 79))
    print("\nIts losses in big blinds a hand, with 95% intervals. Below 0 is a gain.\n")
    print_table(*found.loss_table())
    _print_learning(found.learns, found.warm_up)


def print_push_fold(play: PushFoldPlay, name: str) -> None:
    print(f"{name} at {play.stack_bb:g} big blinds")
    for title, chances in play.ranges().items():
        print(f"\n{title}\n")
        _print_range(chances)
    _print_figures(play, "big blinds", _BLINDS, play.best_reply_as_small_blind, play.best_reply_as_big_blind)


def _print_figures(
    found: Assessment | PushFoldPlay, unit: str, seats: tuple[str, str], *replies: float
) -> None:
    figures = {
        f"{seats[0].capitalize()} earns": found.value,
        **{f"A best reply earns, as {seat}": gain for seat, gain in zip(seats, replies, strict=True)},
        f"Exploitability, {'the mean of those two' if found.exact else 'at least'}": found.exploitability,
    }
    print(f"\nIn {unit} a hand\n")
    for label, figure in figures.items():
        print(f"{label:<40}{figure:z12.6f}")
    _print_learning(found.learns, found.warm_up)
    if not found.exact:
        print("\nThe search could not follow every raise and draw, so the exploitability is a lower bound.")


def _print_hands(solution: Assessment, first: str) -> None:
    opening, leaks = solution.opening, solution.leaks
    if solution.unit == "antes":
        print(f"\nThe first move{', and the leak in antes' * bool(leaks)}\n")
        rows = [
            [
                card,
                *(f"{each[card]:.0%}" for each in opening.values()),
                *([f"{leaks[card]:z.3f}"] if leaks else []),
            ]
            for card in opening.get("call", ())
        ]
        print_table(["card", "fold", "check", "bet", *["leak"] * bool(leaks)], rows)
    elif leaks:
        print("\nIts leak with each hand, in big blinds. Suited hands are above the diagonal.\n")
        ranks, amounts = RANKS[::-1], iter(leaks.values())
        print(" " + "".join(f"{rank:>6}" for rank in ranks))
        for rank in ranks:
            print(rank + "".join(f"{next(amounts):z6.1f}" for _ in ranks))
    else:
        for move in ("raise", "call") * bool(opening):
            print(f"\n{first.capitalize()} {move}s with\n")
            _print_range({name: round(chance, 2) for name, chance in opening[move].items()})


def _print_learning(learns: bool, hands: int, who: str = "It") -> None:
    if learns:
        print(f"\n{learning_remark(hands, who)}")
    elif hands:
        print(f"\n{who} plays as it did at first, after {count_of(hands)} against a random player.")


def _print_range(chances: dict[str, float]) -> None:
    """The 13×13 chart: a name for always, a dot for never, and a percentage for anything between."""
    cells = [
        name if chance == 1 else "." if chance == 0 else f"{min(max(chance, 0.01), 0.99):.0%}"
        for name, chance in chances.items()
    ]
    for start in range(0, len(cells), len(RANKS)):
        print("".join(f"{cell:<5}" for cell in cells[start : start + len(RANKS)]).rstrip())


def print_kuhn(game: str, deck: int, strategy: str | None, warm_up: WarmUp, json: bool) -> None:
    """A strategy's play; or the equilibrium's, and how far every strategy for the game is from it."""
    equilibrium = kuhn_equilibrium(game, deck)
    play = KuhnPlay(equilibrium) if strategy is None else kuhn_play(strategy, game, deck, warm_up)
    value = first_seat_payoff(play.policy, play.policy)
    plays = {strategy: play} if strategy else dict(_every_play(game, deck, warm_up))
    measured = {
        name: (exploitability(other.policy), payoff(other.policy, equilibrium))
        for name, other in plays.items()
    }
    if json:
        print_json(_as_json(play, value, measured, plays))
        return
    print(f"{strategy or 'An equilibrium'} in {game} with {deck} cards\n")
    rows = [
        [seat, after or "the deal", card]
        + [
            chance
            if isinstance(chance, str) or not chance or _is_short(chance, play)
            else f"{float(chance):.3f}"
            for chance in (chances.get("raise", ""), _staying(chances), chances["fold"])
        ]
        for seat, after, card, chances in _rows(play.policy)
    ]
    print_table(["seat", "after", "card", "raise", "check or call", "fold"], rows, 3)
    print(f"\nWith both playing so, the first player earns {_both_ways(value, play)} chips a hand.\n")
    print_table(
        ["strategy", "exploitability", "earns against the equilibrium"],
        [
            [name, *(_both_ways(each, plays[name]) for each in figures)]
            for name, figures in sorted(measured.items(), key=lambda i: i[1])
        ],
    )
    for name, other in plays.items():
        _print_learning(other.learns, other.warm_up, name)
        if not other.exact:
            print(f"\nThe chances of {name} could not be followed exactly, so its figures are from a sample.")


def _rows(policy: Policy) -> list[tuple[int, str, str, dict[str, Fraction]]]:
    """The seat (1 or 2), the moves so far, the card and the chances, for each situation that can arise."""
    chances, cards = named_chances(policy), list(enumerate(rank_names(policy.chances.shape[1])))
    histories = sorted((history for card, history in chances if not card), key=lambda moves: len(moves) % 2)
    return [
        (len(history) % 2 + 1, ", ".join(history), name, chances[card, history])
        for history in histories
        for card, name in reversed(cards)
        if not history[1:] or chances[card, history[:-2]][history[-2]]
    ]


def _every_play(game: str, deck: int, warm_up: WarmUp) -> Iterator[tuple[str, KuhnPlay]]:
    for name, kind in strategy_classes().items():
        if game in kind.games and name != "best-reply":  # That one is a different strategy for each target.
            try:
                yield name, kuhn_play(kind, game, deck, warm_up)
            except InputError as error:
                print_message(f"Left out: {error}")


def _staying(chances: Any) -> Fraction:
    return chances["call" if "call" in chances else "check"]


def _is_short(number: Fraction, play: KuhnPlay) -> bool:
    """Whether it is worth showing as a fraction. What was learned is not."""
    return play.exact and number.denominator < 10**6


def _both_ways(number: Fraction, play: KuhnPlay) -> str:
    return f"{number} = {float(number):.4f}" if _is_short(number, play) else f"about {float(number):.3f}"


def _figure(name: str, number: Fraction, play: KuhnPlay) -> dict[str, Any]:
    return {name: float(number), f"exact_{name}": str(number) if play.exact else None}


def _as_json(
    play: KuhnPlay,
    value: Fraction,
    measured: dict[str, tuple[Fraction, Fraction]],
    plays: dict[str, KuhnPlay],
) -> dict[str, Any]:
    return {
        **_figure("value", value, play),
        **_figure("exploitability", exploitability(play.policy), play),
        "exact": play.exact,
        "learns": play.learns,
        "warm_up": play.warm_up,
        "game": play.policy.game.name,
        "deck": play.policy.chances.shape[1],
        "play": [
            {
                "seat": seat,
                "after": after,
                "card": card,
                "chances": {move: float(chance) for move, chance in chances.items()},
                "exact_chances": {move: str(chance) for move, chance in chances.items() if play.exact},
            }
            for seat, after, card, chances in _rows(play.policy)
        ],
        "strategies": [
            {
                "name": name,
                **_figure("exploitability", most, plays[name]),
                **_figure("against_equilibrium", earned, plays[name]),
                "learns": plays[name].learns,
            }
            for name, (most, earned) in measured.items()
        ],
    }
