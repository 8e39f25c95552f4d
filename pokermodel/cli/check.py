"""`pokermodel check`: the report that a tournament would give one file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from pokermodel.cli.options import with_settings
from pokermodel.cli.output import JsonFlag, print_json, print_message, print_table, progress_bar
from pokermodel.cli.tournament import HandsFlag, MeasureFlag, TimeLimitFlag
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.experiments.tournaments.entries import entry_at
from pokermodel.experiments.tournaments.records import DEFAULT_HANDS, DEFAULT_TIME_LIMIT, make_terms, plan_of
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import check_target, write_file, write_provenance
from pokermodel.strategies.registry import strategy_class

_BOTS = ("always-call", "always-raise", "wheel-spin-random", "rational")


@with_settings(MATCH_SETTINGS)
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Python file with your strategy.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report to .html too.")] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STRATEGY", help=f"An opponent. It may be repeated.  [default: {', '.join(_BOTS)}]"
        ),
    ] = None,
    hands: HandsFlag = str(DEFAULT_HANDS),
    time_limit: TimeLimitFlag = str(DEFAULT_TIME_LIMIT),
    exploitability: MeasureFlag = True,
    as_json: JsonFlag = False,
    **settings: Any,
) -> None:
    """Try a file against some bots before you hand it in. It exits 1 unless the status is ok."""
    read_bytes(file)
    if out:
        check_target(out, (".html",))
    with TemporaryDirectory() as scratch, progress_bar("Playing") as progress:
        terms = make_terms(hands, time_limit, settings, Path(scratch))
        plan = plan_of(terms)

        from pokermodel.reports.entry_page import Heading, PageTable, entry_blocks, entry_page
        from pokermodel.reports.tournament import play_tournament

        bots = bot or [name for name in _BOTS if plan.game in strategy_class(name).games]
        standings = play_tournament(
            [entry_at(file)], bots, terms, Path(scratch), workers=1, measure=exploitability, progress=progress
        )
    entry = next(each for each in standings if not each.is_bot)
    if as_json:
        for warning in entry.warnings:
            print_message(f"Warning: {warning}")
        print_json(entry.to_dict() | {"warnings": entry.warnings, "seed": terms.seed})
    else:
        for block in entry_blocks(entry, standings, plan):
            if isinstance(block, PageTable):
                print_table(*block)
                print()
            else:
                print(f"{block}\n{'=' * len(block)}" if isinstance(block, Heading) else f"{block}\n")
        print(f"--seed {terms.seed} deals these hands again.")
    if out:
        write_file(out, entry_page(entry, standings, plan))
        write_provenance(out, "check", {"settings": terms.model_dump()}, [file])
        print_message(f"Wrote {out}")
    if entry.status != "ok":
        raise typer.Exit(1)
