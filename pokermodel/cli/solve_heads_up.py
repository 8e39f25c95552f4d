"""What `pokermodel solve` prints for preflop and Leduc."""

import textwrap
from dataclasses import asdict
from typing import Any

from pokermodel.analysis.solution import Solution, solve
from pokermodel.cards.cards import RANKS
from pokermodel.cli.output import print_json, print_table, progress_bar
from pokermodel.strategies.probes.warm_up import count_of, learning_remark


def solve_heads_up(game: str, json: bool, **options: Any) -> None:
    with progress_bar("Solving") as progress:
        solution = solve(game, progress=progress, **options)
    if json:
        print_json(asdict(solution))
        return
    name = solution.strategy if options["strategy"] else "The equilibrium"
    after = f", after {solution.iterations:,} iterations" * bool(solution.iterations)
    print(f"{name} in {game}, with stacks of {solution.stack_bb:g} {solution.unit}{after}")
    first, second = (
        ("the small blind", "the big blind") if game == "preflop" else ("the first player", "the second")
    )
    _print_hands(solution, first)
    print_figures(
        solution.unit,
        {
            f"{first.capitalize()} earns": solution.value,
            f"A best reply earns, as {first}": solution.best_reply_first,
            f"A best reply earns, as {second}": solution.best_reply_second,
            "Exploitability, "
            + ("the mean of those two" if solution.exact else "at least"): solution.exploitability,
        },
    )
    print_learning(solution.learns, solution.warm_up)
    if solution.value_stderr:
        print(
            f"\nThe first figure is from played hands, with a standard error of {solution.value_stderr:.2g}."
        )
    if not solution.exact:
        print("\nThe search could not follow every raise and draw, so the exploitability is a lower bound.")
    if solution.advice:
        print(f"\n{textwrap.fill(solution.advice, 79)}")


def _print_hands(solution: Solution, first: str) -> None:
    opening, leaks = solution.opening, solution.leaks
    if solution.game != "preflop":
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
            print_range({name: round(chance, 2) for name, chance in opening[move].items()})


def print_learning(learns: bool, hands: int, who: str = "It") -> None:
    if learns:
        print(f"\n{learning_remark(hands, who)}")
    elif hands:
        print(f"\n{who} plays as it did at first, after {count_of(hands)} against a random player.")


def print_figures(unit: str, figures: dict[str, float]) -> None:
    print(f"\nIn {unit} a hand\n")
    for label, figure in figures.items():
        print(f"{label:<40}{figure:z12.6f}")


def print_range(chances: dict[str, float]) -> None:
    """The 13×13 chart: a name for always, a dot for never, and a percentage for anything between."""
    cells = [
        name if chance == 1 else "." if chance == 0 else f"{min(max(chance, 0.01), 0.99):.0%}"
        for name, chance in chances.items()
    ]
    for start in range(0, len(cells), len(RANKS)):
        print("".join(f"{cell:<5}" for cell in cells[start : start + len(RANKS)]).rstrip())
