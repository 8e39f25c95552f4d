"""What decides the bluffers' final share? `python batch_runs/sobol.py [FOLDER] [SAMPLES] [RUNS]`.

A Sobol analysis with SALib, which the extra `pokermodel[sensitivity]` installs. S1 is the part of the
variance that a name explains alone, and ST adds its interactions. Each has a 95% margin. SAMPLES is a
power of two, and there are six points for each. The same command continues a stopped analysis.
"""

import sys

import pandas as pd
from SALib.analyze.sobol import analyze
from SALib.sample.sobol import sample

from pokermodel import Scenario, load_results, sweep

SCENARIO = Scenario(population="rational=50, bluffer=50", rounds=200, seed=1)
RANGES = {"bluffer.probability": [0, 1], "share.bluffer": [0.1, 0.9], "rake": [0, 0.1], "ante": [0, 5]}


def sobol_indices(scenario: Scenario, folder: str, samples: int, runs: int) -> pd.DataFrame:
    problem = {"num_vars": len(RANGES), "names": list(RANGES), "bounds": list(RANGES.values())}
    points = pd.DataFrame(sample(problem, samples, calc_second_order=False, seed=1), columns=list(RANGES))
    points["ante"] = points["ante"].astype(int)  # Whole chips: 0 to 4, each as likely.
    sweep(scenario, folder, points=points, runs=runs, every=max(scenario.rounds, 1))

    last = load_results(folder, last_round=True).query("strategy == 'bluffer'")
    shares = last.groupby("point")["share"].mean().to_numpy()  # In the order of the points, as SALib needs.
    indices = analyze(problem, shares, calc_second_order=False, seed=1)
    return pd.DataFrame({name: indices[name] for name in ("S1", "S1_conf", "ST", "ST_conf")}, list(RANGES))


def main(folder: str = "sobol", samples: int = 256, runs: int = 5) -> None:
    print(sobol_indices(SCENARIO, folder, samples, runs).round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:2], *map(int, sys.argv[2:]))
