"""Mean final shares under three learning rules: `python batch_runs/learning_rules.py [RUNS] [ROUNDS]`."""

import sys

from seeding import batch_run


def main(runs: int = 20, rounds: int = 200) -> None:
    frame = batch_run({"learning": ["none", "weighted-complete", "urn-complete"]}, range(runs), rounds)
    last = frame[frame["Step"] == rounds].set_index("learning").filter(like="share_")
    print(last.groupby("learning", sort=False).mean().round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
