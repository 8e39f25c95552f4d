"""`pokermodel study`: a published experiment, run again."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import typer

from pokermodel.base.names import choose
from pokermodel.cli.options import WorkersFlag, flag
from pokermodel.cli.output import print_blocks, print_message, print_table, progress_bar
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.writing import make_folder
from pokermodel.population.scenario.scenario import parse_setting
from pokermodel.reports.page import Figure
from pokermodel.studies.study import STUDIES, StudyOptions, run_study


def study(
    name: str | None = typer.Argument(None, help="The study to run. Without it, they are listed."),
    out: Path | None = flag("DIR", "The report's folder.  [default: study-NAME]"),
    quick: bool = typer.Option(False, "--quick", help="Run it small, to see that it works."),
    workers: WorkersFlag = None,
    seed: int = flag("N", "Decides every card and draw.", 1),
) -> None:
    if name is None:
        print_table(["study", "question"], [(key, each.title) for key, each in STUDIES.items()], 2)
        return
    name, bars = choose(name, STUDIES, "study"), ExitStack()

    def stage(label: str) -> Callable[[int, int], None]:
        bars.close()
        return bars.enter_context(progress_bar(label))

    setup = StudyOptions(quick, parse_setting("seed", seed), parse_workers(workers), stage)
    folder = make_folder(out or f"study-{name}")
    with bars:
        report = run_study(name, setup)
    try:  # Files come first, since printing to a closed pipe ends the command.
        report.write(folder)
    finally:
        printed = (part for part in report.blocks() if not isinstance(part, Figure))
        print_blocks([report.study.title, *printed])
    print_message(f"Wrote {folder / 'report.html'}, with results.md and the figures beside it")
