"""`pokermodel study`: a published experiment, run again."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokermodel.cli.options import WorkersFlag
from pokermodel.cli.output import print_message, print_table, progress_bar
from pokermodel.files.writing import make_folder
from pokermodel.population.scenario.scenario import parse_setting
from pokermodel.studies.study import STUDIES, load_study, study_name

if TYPE_CHECKING:
    from pokermodel.studies.report import StudyReport


def study(
    name: Annotated[str | None, typer.Argument(help="The study to run. Without it, they are listed.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The report's folder.  [default: study-NAME]")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Run it small, to see that it works.")] = False,
    workers: WorkersFlag = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides every card and draw.")] = 1,
) -> None:
    """Run a published experiment again, and test its claims."""
    if name is None:
        print_table(["study", "question"], STUDIES.items(), text_columns=2)
        return
    name = study_name(name)

    from pokermodel.experiments.workers import parse_workers
    from pokermodel.studies.report import StudyReport
    from pokermodel.studies.study import StudyOptions

    chosen, bars = load_study(name), ExitStack()

    def stage(label: str) -> Callable[[int, int], None]:
        bars.close()
        return bars.enter_context(progress_bar(label))

    setup = StudyOptions(quick, parse_setting("seed", seed), parse_workers(workers), stage)
    folder = make_folder(out or f"study-{name}")
    with bars:
        report = StudyReport(name, chosen, setup, list(chosen.run(setup)))
    try:  # Files come first, since printing to a closed pipe ends the command.
        report.write(folder)
    finally:
        _print_report(chosen.title, report)
    print_message(f"Wrote {folder / 'report.html'}, with results.md and the figures beside it")


def _print_report(title: str, report: "StudyReport") -> None:
    from pokermodel.studies.study import ResultTable

    print(title)
    for block in report.blocks():
        if isinstance(block, ResultTable):
            print(f"\n{block.title}")
            print_table(block.header, block.rows, block.text_columns)
        elif isinstance(block, str):
            print(f"\n{block}")
