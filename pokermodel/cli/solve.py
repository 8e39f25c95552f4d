"""`pokermodel solve`: equilibria and exploitability in the small games."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import PluginFlag, plot_option, spelt_out, with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_message
from pokermodel.files.writing import write_provenance

if TYPE_CHECKING:
    from pokermodel.solving.push_fold import PushFoldPlay

_STACK_BB = 10
_BLINDS = ("small_blind", "big_blind", "ante")
_GAMES_OF = {  # The games that each flag is for.
    **dict.fromkeys(_BLINDS, ("push-fold", "preflop")),
    "stack_bb": ("push-fold", "preflop", "leduc"),
    "deck": ("kuhn", "kuhn-two-raises"),
    "tolerance": ("leduc",),
    "plot": ("push-fold",),
}


@with_settings([*_BLINDS, "deck"])
def solve(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="preflop, push-fold, leduc, kuhn or kuhn-two-raises.")
    ],
    stack_bb: Annotated[
        str | None,
        typer.Option(
            metavar="X", help=f"Each stack, in big blinds or antes.  [default: 50; {_STACK_BB} in push-fold]"
        ),
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", help="Measure this strategy, in place of the equilibrium.")
    ] = None,
    tolerance: Annotated[
        str | None, typer.Option(metavar="X", help="Leduc: solve to this exploitability.  [default: 0.001]")
    ] = None,
    warm_up: Annotated[
        str | None, typer.Option(metavar="N", help="Hands that the strategy plays first.  [default: 1000]")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Decides the warm-up and any samples.  [default: 0]")
    ] = None,
    plot: Annotated[Path | None, plot_option("Push-fold: draw the ranges")] = None,
    json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    """Find a small game's equilibrium, or how exploitable a strategy is."""
    from pokermodel.cli.solve_heads_up import solve_heads_up
    from pokermodel.cli.solve_kuhn import solve_kuhn
    from pokermodel.game.rules import parse_game
    from pokermodel.strategies.probes.warm_up import WARM_UP_HANDS, parse_warm_up

    (chosen := parse_game(game)).check_solvable()
    game = str(chosen)
    own = {"stack_bb": stack_bb, "tolerance": tolerance, "plot": plot}
    for flag in [*settings, *(name for name, value in own.items() if value is not None)]:
        if game not in _GAMES_OF[flag]:
            raise InputError(f"--{flag.replace('_', '-')} is only for {' and '.join(_GAMES_OF[flag])}.")
    if warm_up is not None and strategy is None and game not in _GAMES_OF["deck"]:
        raise InputError("--warm-up is only for measuring a strategy. Name one with --strategy.")
    warming = parse_warm_up(WARM_UP_HANDS if warm_up is None else warm_up, 0 if seed is None else seed)
    options = {"strategy": strategy, "warm_up": warming.hands, "seed": warming.seed}
    if game == "push-fold":
        stack = _STACK_BB if stack_bb is None else parse_number(stack_bb, "stack_bb", whole=False)
        _solve_push_fold(stack, options, plot, json, settings, plugin)
    elif game in _GAMES_OF["deck"]:
        solve_kuhn(game, parse_number(settings.get("deck", 3), "deck"), strategy, warming, json)
    else:
        solve_heads_up(game, json, stack_bb=stack_bb, tolerance=tolerance, **options, **settings)


def _solve_push_fold(
    stack_bb: float,
    options: dict[str, Any],
    plot: Path | None,
    json: bool,
    blinds: dict[str, Any],
    plugins: list[Path] | None,
) -> None:
    from pokermodel.analysis.push_fold import solve_push_fold

    play = solve_push_fold(stack_bb, **options, **blinds)
    if plot:
        from pokermodel.charts import push_fold_chart, save_chart

        save_chart(push_fold_chart(play), plot)
        settings = {"stack_bb": stack_bb, **options, **spelt_out(_BLINDS, blinds)}
        write_provenance(plot, "solve", {"game": "push-fold", "settings": settings}, plugins)
        print_message(f"Wrote {plot}")
    if json:
        print_json(asdict(play))
    else:
        _print_play(play, options["strategy"] or "The equilibrium")


def _print_play(play: "PushFoldPlay", name: str) -> None:
    from pokermodel.cli.solve_heads_up import print_figures, print_learning, print_range

    print(f"{name} at {play.stack_bb:g} big blinds")
    for title, chances in play.ranges().items():
        print(f"\n{title}\n")
        print_range(chances)
    figures = {
        "The small blind earns": play.value,
        "A best reply earns, as the small blind": play.best_reply_as_small_blind,
        "A best reply earns, as the big blind": play.best_reply_as_big_blind,
        "Exploitability, the mean of those two": play.exploitability,
    }
    print_figures("big blinds", figures)
    print_learning(play.learns, play.warm_up)
    if not play.exact:
        print("\nThis strategy's chances could not be followed exactly, so these figures are from a sample.")
