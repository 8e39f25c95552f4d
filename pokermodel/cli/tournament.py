"""`pokermodel tournament`: a round robin of handed-in files."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pokermodel.cli.options import WorkersFlag, with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table, progress_bar
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.experiments.tournaments.entries import find_entries
from pokermodel.experiments.tournaments.records import DEFAULT_HANDS, DEFAULT_TIME_LIMIT, make_terms

HandsFlag = Annotated[str, typer.Option(metavar="N", help="Hands against each opponent.")]
TimeLimitFlag = Annotated[str, typer.Option(metavar="X", help="Seconds for a decision.")]
MeasureFlag = Annotated[bool, typer.Option(help="Measure what a best reply wins, where it can be had.")]


@with_settings(MATCH_SETTINGS)
def tournament(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The entries: a .py file each, at any depth.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the marks. Give it again to continue.")
    ] = Path("marks"),
    bot: Annotated[
        list[str] | None, typer.Option(metavar="STRATEGY", help="A bot to play too. It may be repeated.")
    ] = None,
    hands: HandsFlag = str(DEFAULT_HANDS),
    time_limit: TimeLimitFlag = str(DEFAULT_TIME_LIMIT),
    exploitability: MeasureFlag = True,
    workers: WorkersFlag = None,
    as_json: JsonFlag = False,
    **settings: Any,
) -> None:
    """Play every pair of handed-in files. Each runs in a process of its own, but with your rights."""
    entries, terms = find_entries(folder), make_terms(hands, time_limit, settings, out)

    from pokermodel.experiments.tournaments.records import plan_of
    from pokermodel.experiments.workers import parse_workers
    from pokermodel.reports.tournament import absences, leaderboard, play_tournament, terms_text, write_marks

    plan, cores = plan_of(terms), parse_workers(workers)
    print_message("The entries run with your rights: they can read and change your files.")
    try:
        with progress_bar("Playing") as progress:
            standings = play_tournament(
                entries, bot or [], terms, out, workers=cores, measure=exploitability, progress=progress
            )
    except KeyboardInterrupt:
        print_message(f"The finished matches are kept in {out}. Give the same command to continue.")
        raise
    write_marks(standings, terms, out)
    if as_json:
        print_json(
            {
                "entries": [each.to_dict() for each in standings if not each.is_bot],
                "bots": [each.to_dict() for each in standings if each.is_bot],
                "game": plan.game,
                "hands": plan.hands,
                "seed": terms.seed,
            }
        )
    else:
        print(terms_text(plan, terms), end="\n\n")
        print_table(*leaderboard(standings, plan), 3)
        for line in absences(standings):
            print(line)
    print_message(f"Wrote {out / 'leaderboard.html'}")
