"""`pokermodel solve`: equilibria and exploitability in the small games."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import PluginFlag, plot_option, with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_message

if TYPE_CHECKING:
    from pokermodel.solving.push_fold import PushFoldPlay

_STACK_BB = 10


@with_settings(["small_blind", "big_blind", "ante", "deck"])
def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="push-fold, kuhn or kuhn-two-raises.")],
    stack_bb: Annotated[
        str | None,
        typer.Option(
            metavar="X", help=f"Push-fold: the shorter stack, in big blinds.  [default: {_STACK_BB}]"
        ),
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", help="Measure this strategy, in place of the equilibrium.")
    ] = None,
    plot: Annotated[Path | None, plot_option("Push-fold: draw the ranges")] = None,
    json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    """Find a small game's equilibrium, or how exploitable a strategy is."""
    from pokermodel.game.rules import KUHN_GAMES

    game = choose(game, ["push-fold", *KUHN_GAMES], "game to solve")
    if game == "push-fold":
        if "deck" in settings:
            raise InputError("--deck is only for the Kuhn games.")
        stack = _STACK_BB if stack_bb is None else parse_number(stack_bb, "stack_bb", whole=False)
        _solve_push_fold(stack, strategy, plot, json, settings)
        return
    from pokermodel.cli.solve_kuhn import solve_kuhn

    deck = parse_number(settings.pop("deck", 3), "deck")
    if stray := [*settings, *["plot"] * bool(plot), *["stack_bb"] * (stack_bb is not None)]:
        raise InputError(f"--{stray[0].replace('_', '-')} is only for push-fold.")
    solve_kuhn(game, deck, strategy, json)


def _solve_push_fold(
    stack_bb: float, strategy: str | None, plot: Path | None, json: bool, blinds: dict[str, Any]
) -> None:
    from pokermodel.analysis.push_fold import solve_push_fold

    play = solve_push_fold(stack_bb, strategy=strategy, **blinds)
    if plot:
        from pokermodel.charts import push_fold_chart, save_chart

        save_chart(push_fold_chart(play), plot)
        print_message(f"Wrote {plot}")
    if json:
        print_json(asdict(play))
    else:
        _print_play(play, strategy or "The equilibrium")


def _print_play(play: "PushFoldPlay", name: str) -> None:
    print(f"{name} at {play.stack_bb:g} big blinds")
    for title, chances in play.ranges().items():
        print(f"\n{title}\n")
        _print_range(chances)
    figures = {
        "The small blind earns": play.value,
        "A best reply earns, as the small blind": play.best_reply_as_small_blind,
        "A best reply earns, as the big blind": play.best_reply_as_big_blind,
        "Exploitability, the mean of those two": play.exploitability,
    }
    print("\nIn big blinds a hand\n")
    for label, figure in figures.items():
        print(f"{label:<40}{figure:z12.6f}")
    if not play.exact:
        print("\nThis strategy's chances could not be followed exactly, so these figures are from a sample.")


def _print_range(chances: dict[str, float]) -> None:
    """The 13×13 chart: a name for always, a dot for never, and a percentage for anything between."""
    cells = [
        name if chance == 1 else "." if chance == 0 else f"{min(max(chance, 0.01), 0.99):.0%}"
        for name, chance in chances.items()
    ]
    for start in range(0, len(cells), 13):
        print("".join(f"{cell:<5}" for cell in cells[start : start + 13]).rstrip())
