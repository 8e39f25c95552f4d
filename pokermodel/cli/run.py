"""`pokermodel run`: many runs of one scenario."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import typer

from pokermodel import charts
from pokermodel.base.text import Block, TextTable
from pokermodel.cli.options import PluginFlag, WorkersFlag, flag, out_flag, plot_flag, with_settings
from pokermodel.cli.output import print_blocks, print_message, progress_bar, record
from pokermodel.experiments.intervals import interval_ends, interval_text
from pokermodel.experiments.simulate import simulate
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.reading import read_text
from pokermodel.files.writing import TABLE_SUFFIXES, table_bytes, write_file
from pokermodel.learning.registry import MIX_IS_IGNORED, ignores_mix
from pokermodel.population.scenario.scenario import Scenario, preset_path
from pokermodel.population.state import EXPLOITABILITY, OUTCOMES, PROFIT, moment_columns, tally_columns


@with_settings()
def run(
    file: str | None = typer.Argument(None, help="A scenario file, or the name of a preset."),
    runs: int = flag("N", "Runs to average.", 20),
    workers: WorkersFlag = None,
    every: int = flag("N", "Record every Nth round, with the first and last.", 1),
    profit: bool = typer.Option(False, "--profit", help="Add each strategy's winnings, net of rebuys."),
    out: Path | None = out_flag("Write the results to .csv or .parquet.", *TABLE_SUFFIXES),
    plot: Path | None = plot_flag("Draw them"),
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    scenario = _open(file, settings)
    if ignores_mix(scenario.learning):
        print_message(MIX_IS_IGNORED)

    if not (out or plot) and every > 0:
        every = max(scenario.rounds, 1)  # The summary needs only the last round.
    with progress_bar("Runs") as progress:
        frame = simulate(
            scenario, runs, workers=parse_workers(workers), every=every, profit=profit, progress=progress
        )
    seeded = scenario.to_dict() | {"seed": frame.attrs["seed"]}
    made_by = {"scenario": seeded, "runs": runs, "every": every, "profit": profit}
    try:  # Files come first, since printing to a closed pipe ends the command.
        if out:
            write_file(out, table_bytes(frame, out.suffix))
            record(out, "run", made_by, plugin)
        if plot:
            measures = [EXPLOITABILITY] if scenario.measure_every else []
            measures += ["share", "deaths", "profit" if profit else "chips"]
            charts.save_chart(charts.run_chart(frame, measures=measures), plot)
            record(plot, "run", made_by, plugin)
    finally:
        print_blocks(_summary(frame, scenario.rounds, runs))


def _open(file: str | None, settings: dict[str, Any]) -> Scenario:
    if file is None:
        return Scenario(**settings)
    path = Path(file)
    is_preset = not path.is_file() and not path.suffix and len(path.parts) == 1
    source = preset_path(file) if is_preset else file
    return Scenario._from_toml(read_text(source), str(source), **settings)


def _summary(frame: pd.DataFrame, last_round: int, runs: int) -> Iterator[Block]:
    last = frame[frame["round"] == last_round]
    basis = f"the mean of {runs:,} runs ± its 95% confidence interval" if runs > 1 else "one run"
    yield f"Round {last_round:,}, {basis} (seed {frame.attrs['seed']})"
    known = (*OUTCOMES, PROFIT, *tally_columns(last.columns), EXPLOITABILITY)
    outcomes = [name for name in known if name in last]
    columns = [_means(last, name) for name in outcomes]
    rows = [[strategy, *(column.get(strategy, "") for column in columns)] for strategy in columns[0]]
    yield TextTable("", ["strategy", *outcomes], rows)
    evolved: dict[str, list[str]] = {}
    for column in moment_columns(last.columns):
        for strategy, text in _means(last, column).items():
            evolved.setdefault(f"{strategy}.{column.partition('_')[2]}", []).append(text)
    if evolved:
        yield TextTable("", ["parameter", "mean", "sd"], [[name, *texts] for name, texts in evolved.items()])


def _means(last: pd.DataFrame, column: str) -> dict[str, str]:
    """By strategy, over the runs in which it has a value."""
    runs = last.dropna(subset=column).groupby("strategy", sort=False, observed=True)[column]
    means = runs.mean()
    rows = zip(means.index, means, *interval_ends(means, runs.sem(), runs.count(), column), strict=True)
    return {strategy: interval_text(mean, low, high, column) for strategy, mean, low, high in rows}
