"""Mean final shares under three learning rules: `python batch_runs/learning_rules.py [RUNS] [ROUNDS]`."""

import sys

import mesa
import pandas as pd

from pokermodel import PokerModel


def main(runs: int = 20, rounds: int = 200) -> None:
    rules = ["none", "weighted-complete", "urn-complete"]
    parameters = {"learning": rules, "rounds": rounds, "seed": 1, "run": range(runs)}
    last = pd.DataFrame(mesa.batch_run(PokerModel, parameters, max_steps=rounds, display_progress=False))
    print(
        last.set_index("learning")
        .filter(like="share_")
        .groupby(level=0)
        .mean()
        .loc[rules]
        .round(3)
        .to_string()
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
