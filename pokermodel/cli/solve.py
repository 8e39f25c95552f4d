"""`pokermodel solve`: the small games' equilibria, and how exploitable a strategy is."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from pokermodel.base.errors import InputError
from pokermodel.base.settings import parse_number
from pokermodel.cli.options import PluginFlag, plot_option, with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_message, progress_bar
from pokermodel.experiments.matches.plan import spelt_out
from pokermodel.files.writing import write_provenance

_BLINDS = ("small_blind", "big_blind", "ante")


@with_settings([*_BLINDS, "deck"])
def solve(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A built-in game or your own. limit and no-limit need --strategy."
        ),
    ],
    stack_bb: Annotated[
        str | None,
        typer.Option(metavar="X", help="Each stack, in big blinds or antes.  [default: 50; 10 in push-fold]"),
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", help="Measure this strategy, in place of the equilibrium.")
    ] = None,
    tolerance: Annotated[
        str | None,
        typer.Option(metavar="X", help="Leduc, or your game: the exploitability to reach.  [default: 0.001]"),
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
    from pokermodel.analysis import solution
    from pokermodel.cli import solve_report as report
    from pokermodel.game.rules import Sizing, parse_game
    from pokermodel.strategies.probes.warm_up import WARM_UP_HANDS, parse_warm_up

    (chosen := parse_game(game)).check_measurable()
    is_push_fold = chosen.rules().sizing == Sizing.ALL_IN
    takes = {
        "stack_bb": not chosen.kuhn,
        "tolerance": not (chosen.kuhn or chosen.holdem),
        "plot": is_push_fold,
    }
    for flag, value in {"stack_bb": stack_bb, "tolerance": tolerance, "plot": plot, **settings}.items():
        if value is not None and not takes.get(flag, flag in chosen.stakes):
            raise InputError(f"--{flag.replace('_', '-')} is not for {chosen.name}. Leave it out.")
    if warm_up is not None and strategy is None and not chosen.kuhn:
        raise InputError("--warm-up is only for measuring a strategy. Name one with --strategy.")
    warming = parse_warm_up(WARM_UP_HANDS if warm_up is None else warm_up, 0 if seed is None else seed)
    if chosen.kuhn:
        report.print_kuhn(chosen.name, parse_number(settings.get("deck", 3), "deck"), strategy, warming, json)
        return
    stack = chosen.usual_stack_bb if stack_bb is None else parse_number(stack_bb, "stack_bb", whole=False)
    options: dict[str, Any] = {"stack_bb": stack, "strategy": strategy, "warm_up": warming.hands}
    options |= {"seed": warming.seed, **settings}
    found: Any
    if is_push_fold:
        found, show = solution.solve_push_fold(**options), report.print_push_fold
    else:
        with progress_bar("Solving" if chosen.solvable else "Playing the best reply") as progress:
            options |= {"tolerance": tolerance, "progress": progress}
            found, show = solution.solve(chosen, **options), report.print_solution  # type: ignore[assignment]
    if plot:
        from pokermodel.charts import push_fold_chart, save_chart

        save_chart(push_fold_chart(found), plot)
        made_by = {"game": chosen.name, "settings": options | spelt_out(settings, _BLINDS)}
        write_provenance(plot, "solve", made_by, plugin)
        print_message(f"Wrote {plot}")
    if json:
        print_json(asdict(found))
    else:
        show(found, strategy or "The equilibrium")
