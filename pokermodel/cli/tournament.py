"""`pokermodel tournament`, a round robin of handed-in files, and `pokermodel check`, which tries one."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from pokermodel.cli.options import PluginFlag, WorkersFlag, flag, out_flag, with_settings
from pokermodel.cli.output import JsonFlag, print_blocks, print_json, print_message, progress_bar, record
from pokermodel.experiments.matches.plan import MATCH_SETTINGS
from pokermodel.experiments.tournaments.entries import find_hand_ins, hand_in_at
from pokermodel.experiments.tournaments.records import DEFAULT_HANDS, DEFAULT_TIME_LIMIT, make_terms, plan_of
from pokermodel.experiments.tournaments.running import Tournament
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.reading import read_bytes
from pokermodel.files.writing import write_file
from pokermodel.reports import tournament as report
from pokermodel.strategies.registry import strategy_class

_BOTS = ("always-call", "always-raise", "wheel-spin-random", "rational", "blueprint")
_OPPONENT_HELP = f"An opponent. It may be repeated.  [default: {', '.join(_BOTS)}]"
_HANDS_HELP = f"Hands for each pair.  [default: {DEFAULT_HANDS}, and more where places are in doubt]"
_TimeLimitFlag = Annotated[str, typer.Option(metavar="X", help="Seconds of processor time for a decision.")]
_MeasureFlag = Annotated[bool, typer.Option(help="Measure what a best reply wins, where it can be had.")]


@with_settings(MATCH_SETTINGS)
def tournament(
    folder: Path = typer.Argument(..., metavar="DIR", help="The entries: a file or folder for each student."),
    out: Path = flag("DIR", "The folder for the marks. Give it again to continue.", "marks"),
    bot: list[str] | None = flag("STRATEGY", "A bot to play too. It may be repeated."),
    hands: str | None = flag("N", _HANDS_HELP),
    time_limit: _TimeLimitFlag = str(DEFAULT_TIME_LIMIT),
    exploitability: _MeasureFlag = True,
    workers: WorkersFlag = None,
    plugin: PluginFlag = None,
    as_json: JsonFlag = False,
    **settings: Any,
) -> None:
    hand_ins, terms = find_hand_ins(folder), make_terms(hands, time_limit, settings, out)
    cores, contest = parse_workers(workers), Tournament(hand_ins, bot or [], terms, out)
    print_message("The entries run with your rights: they can read and change your files.")
    try:
        with progress_bar("Playing") as progress:
            measurer = report.measurer_for(terms, asked=exploitability)
            marks = contest.play(cores, progress, measurer, extend=hands is None)
    except KeyboardInterrupt:
        print_message(f"The finished matches are kept in {out}. Give the same command to continue.")
        if hands is None:
            print_message(f"Add --hands {terms.hands} to do without the extra matches that settle places.")
        raise
    report.write_marks(marks, out)
    if as_json:
        rows = [each.to_dict() for each in marks.entries]
        bots = [each.to_dict() for each in marks.standings if each.is_bot]
        played = {"game": marks.plan.game, "hands": marks.plan.hands, "seed": terms.seed}
        print_json({"entries": rows, "bots": bots, "left_out": marks.left_out, **played})
    else:
        print_blocks(report.leaderboard_blocks(marks))
    print_message(f"Wrote {out / 'leaderboard.html'}")


@with_settings(MATCH_SETTINGS)
def check(
    file: Path = typer.Argument(
        ..., metavar="FILE", help="The .py or .policy file, or the folder, to hand in."
    ),
    out: Path | None = out_flag("Write the report to .html too.", ".html"),
    bot: list[str] | None = flag("STRATEGY", _OPPONENT_HELP),
    hands: str = flag("N", "Hands against each opponent.", str(DEFAULT_HANDS)),
    time_limit: _TimeLimitFlag = str(DEFAULT_TIME_LIMIT),
    exploitability: _MeasureFlag = True,
    plugin: PluginFlag = None,
    as_json: JsonFlag = False,
    **settings: Any,
) -> None:
    if not file.is_dir():
        read_bytes(file)
    hand_in = hand_in_at(file)
    with TemporaryDirectory() as scratch, progress_bar("Playing") as progress:
        terms = make_terms(hands, time_limit, settings, Path(scratch))
        bots = bot or [name for name in _BOTS if plan_of(terms).game in strategy_class(name).games]
        contest = Tournament([hand_in], bots, terms, Path(scratch))
        marks = contest.play(1, progress, report.measurer_for(terms, asked=exploitability), extend=False)
    (entry,) = marks.entries
    if as_json:
        for warning in entry.warnings:
            print_message(f"Warning: {warning}")
        print_json(
            entry.to_dict() | {"warnings": entry.warnings, "left_out": marks.left_out, "seed": terms.seed}
        )
    else:
        again = f"--seed {terms.seed} deals these hands again."
        print_blocks([*report.left_out_text(marks), *report.entry_blocks(entry, marks), again])
    if out:
        write_file(out, report.entry_page(entry, marks))
        record(out, "check", {"settings": terms.model_dump()}, [*hand_in.files, *(plugin or [])])
    if entry.status != "ok":
        raise typer.Exit(1)
