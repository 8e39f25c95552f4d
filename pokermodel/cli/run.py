"""`pokermodel run`: many runs of one scenario."""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from pokermodel import charts
from pokermodel.cli.options import PluginFlag, WorkersFlag, flag, plot_option, with_settings
from pokermodel.cli.output import print_message, print_table, progress_bar
from pokermodel.experiments.intervals import interval_text, mean_intervals
from pokermodel.experiments.simulate import simulate
from pokermodel.experiments.workers import parse_workers
from pokermodel.files.reading import read_text
from pokermodel.files.writing import TABLE_SUFFIXES, check_target, table_bytes, write_file, write_provenance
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
    out: Path | None = flag("FILE", "Write the results to .csv or .parquet."),
    plot: Annotated[Path | None, plot_option("Draw them")] = None,
    plugin: PluginFlag = None,
    **settings: Any,
) -> None:
    scenario = _open(file, settings)
    if out:
        check_target(out, TABLE_SUFFIXES)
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
            write_provenance(out, "run", made_by, plugin)
        if plot:
            measures = ["share", "deaths", "profit" if profit else "chips"]
            charts.save_chart(charts.run_chart(frame, measures=measures), plot)
            write_provenance(plot, "run", made_by, plugin)
    finally:
        _print_summary(frame, scenario.rounds, runs)
    for written in filter(None, (out, plot)):
        print_message(f"Wrote {written}")


def _open(file: str | None, settings: dict[str, Any]) -> Scenario:
    if file is None:
        return Scenario(**settings)
    path = Path(file)
    is_preset = not path.is_file() and not path.suffix and len(path.parts) == 1
    source = preset_path(file) if is_preset else file
    return Scenario._from_toml(read_text(source), str(source), **settings)


def _print_summary(frame: pd.DataFrame, last_round: int, runs: int) -> None:
    last = frame[frame["round"] == last_round]
    columns = [list(dict.fromkeys(last["strategy"]))]
    outcomes = [name for name in (*OUTCOMES, PROFIT, *tally_columns(frame.columns)) if name in frame]
    for outcome in outcomes:
        intervals = mean_intervals(last, ["strategy"], outcome)[["mean", "low", "high"]].to_numpy().tolist()
        columns.append([interval_text(mean, low, high, outcome) for mean, low, high in intervals])
    basis = f"the mean of {runs:,} runs ± its 95% confidence interval" if runs > 1 else "one run"
    print(f"Round {last_round:,}, {basis} (seed {frame.attrs['seed']})\n")
    print_table(["strategy", *outcomes], zip(*columns, strict=True))
    _print_evolved(last)
    if EXPLOITABILITY in last and len(measured := last.dropna(subset=EXPLOITABILITY)):
        table = mean_intervals(measured, ["strategy"], EXPLOITABILITY)[["strategy", "mean", "low", "high"]]
        rows = (
            [name, interval_text(mean, low, high, EXPLOITABILITY)] for name, mean, low, high in table.values
        )
        print()
        print_table(["learners", EXPLOITABILITY], rows)


def _print_evolved(last: pd.DataFrame) -> None:
    """Each evolving parameter's mean and deviation, over the runs in which its strategy has agents."""

    texts: dict[str, list[str]] = {}
    for column in moment_columns(last.columns):
        table = mean_intervals(last.dropna(subset=column), ["strategy"], column)
        for strategy, mean, low, high in table[["strategy", "mean", "low", "high"]].to_numpy().tolist():
            name = f"{strategy}.{column.partition('_')[2]}"
            texts.setdefault(name, []).append(interval_text(mean, low, high, column))
    if texts:
        print()
        print_table(["parameter", "mean", "sd"], ([name, *figures] for name, figures in texts.items()))
