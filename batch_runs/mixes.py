"""Final shares from three starting mixes: `python batch_runs/mixes.py [RUNS] [ROUNDS] [PROCESSES]`."""

import sys

from seeding import batch_run


def main(runs: int = 20, rounds: int = 200, processes: int = 2) -> None:
    mixes = [f"rational={count},bluffer={100 - count}" for count in (5, 20, 50)]
    frame = batch_run({"population": mixes}, range(runs), rounds, processes)
    last = frame[frame["Step"] == rounds].groupby("population")["share_rational"]
    print(last.agg(["mean", "sem", "count"]).loc[mixes].round(3).to_string())


if __name__ == "__main__":  # Mesa's worker processes import this file, so they need the guard.
    main(*map(int, sys.argv[1:]))
