"""`pokermodel match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokermodel._writing import check_target
from pokermodel.cli._options import PluginFlag, WorkersFlag, with_settings
from pokermodel.cli._output import JsonFlag, print_json, print_message, print_table, progress_bar
from pokermodel.experiments._match_plan import DEFAULT_HANDS, MATCH_SETTINGS

if TYPE_CHECKING:
    from pokermodel.experiments._league import LeagueResult
    from pokermodel.experiments._match_result import MatchResult


@with_settings(MATCH_SETTINGS)
def match(
    strategies: Annotated[
        list[str] | None,
        typer.Argument(metavar="STRATEGY...", help="Two to nine, like rational 'bluffer(probability=0.3)'."),
    ] = None,
    hands: Annotated[
        str, typer.Option(metavar="N", help="Hands in a session, rounded up to whole rotations of the seats.")
    ] = str(DEFAULT_HANDS),
    sessions: Annotated[
        str, typer.Option(metavar="N", help="Times to play, each with new cards and no memory.")
    ] = "1",
    warm_up: Annotated[
        str, typer.Option(metavar="N", help="Hands before each session that teach but are not counted.")
    ] = "0",
    duplicate: Annotated[bool, typer.Option(help="Play each deal again with the seats rotated.")] = True,
    round_robin: Annotated[
        bool, typer.Option("--round-robin", help="Play every pair heads-up, and print a league table.")
    ] = False,
    workers: WorkersFlag = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the winnings to .png, .svg or .html.")
    ] = None,
    as_json: JsonFlag = False,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    """Seat strategies at one table, and measure what each wins."""
    if plot:
        check_target(plot, (".png", ".svg", ".html"))

    import pokermodel

    options: dict[str, Any] = {"hands": hands, "sessions": sessions, "warm_up": warm_up, **settings}
    play = pokermodel.league if round_robin else pokermodel.match
    with progress_bar("Hands") as progress:
        result = play(strategies or [], duplicate=duplicate, workers=workers, progress=progress, **options)
    if result.hands != float(hands):
        print_message(f"Played {result.hands:,} hands, so that every player had every seat equally often.")
    if plot:
        from pokermodel.charts import match_chart, save_chart

        save_chart(match_chart(result), plot)
        print_message(f"Wrote {plot}")
    if as_json:
        print_json(result.to_dict())
    else:
        _print_result(result)


def _print_result(result: "MatchResult | LeagueResult") -> None:
    from pokermodel.experiments._league import LeagueResult
    from pokermodel.experiments._match_result import describe
    from pokermodel.experiments._match_text import cross_table, standings

    print(f"{'Each pair: ' if isinstance(result, LeagueResult) else ''}{describe(result._plan)}\n")
    print_table(*standings(result))
    if result.players["stderr"].notna().all():
        print("\n± gives the 95% confidence interval.")
    else:
        print("\nOne rotation of the seats is too few for a confidence interval.")
    if isinstance(result, LeagueResult):
        print("A match is drawn when its interval holds zero.\n")
        print_table(*cross_table(result))
