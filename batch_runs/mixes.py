"""Final shares from three starting mixes: `python batch_runs/mixes.py [RUNS] [ROUNDS] [PROCESSES]`."""

import sys

import mesa
import pandas as pd

from pokermodel import PokerModel


def main(runs: int = 20, rounds: int = 200, processes: int = 2) -> None:
    mixes = [f"rational={count},bluffer={100 - count}" for count in (5, 20, 50)]
    parameters = {"population": mixes, "rounds": rounds, "seed": 1, "run": range(runs)}
    rows = mesa.batch_run(PokerModel, parameters, processes, max_steps=rounds, display_progress=False)
    shares = pd.DataFrame(rows).groupby("population")["share_rational"]
    print(shares.agg(["mean", "sem", "count"]).loc[mixes].round(3).to_string())


if __name__ == "__main__":  # Mesa's worker processes import this file, so they need the guard.
    main(*map(int, sys.argv[1:]))
