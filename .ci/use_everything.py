"""Use each command once, and play the dashboard in Chromium, as a user of an installed pokermodel would.

Run it in an empty folder, with the Python that has the test tools. Its arguments start the program on trial:
`use_everything.py env/bin/pokermodel`, or `use_everything.py wine pokermodel.exe`.
"""

import subprocess
import sys
from pathlib import Path

from visit import dashboard, play_in_chromium

from pokermodel.cli.app import COMMANDS

USES = [
    "--version",
    "list",
    "run tournament --runs 2 --out runs.parquet --plot runs.png",
    "sweep sweep.toml --out swept --workers 1",
    "study dynamics --quick --out study",
    "match rational bluffer --game limit --hands 10 --phh hands.phhs",
    "check entries/caller.py --hands 10",
    "tournament entries --bot rational --hands 10",
    "replay hands.phhs",
    "stats hands.phhs",
    "fit hands.phhs --player rational",
    "equity AsKs QdQc",
    "decide kuhn",
    "solve push-fold --stack-bb 10",
    "analyze --matrix matrix.csv",
]


def main(program: list[str]) -> None:
    if unused := set(COMMANDS) - {"serve", *(use.split()[0] for use in USES)}:
        sys.exit(f"Add {unused} to USES.")
    Path("sweep.toml").write_text("rounds = 5\nruns = 2\n[sweep]\nbig_blind = [2, 4]\n")
    Path("matrix.csv").write_text(",hawk,dove\nhawk,-1,2\ndove,0,1\n")
    Path("entries").mkdir()
    Path("entries/caller.py").write_text(
        "from pokermodel.strategies import CALL, Strategy\n"
        "class Caller(Strategy):\n    def act(self, view):\n        return CALL\n"
    )
    for use in USES:
        finished = subprocess.run([*program, *use.split()], input=b"", capture_output=True, check=False)
        if finished.returncode:
            sys.exit(f"`pokermodel {use}` failed:\n{finished.stderr.decode(errors='replace')}")
    with dashboard(program) as url:
        play_in_chromium(url)
    print("Every command works, and the dashboard plays.")


if __name__ == "__main__":
    main(sys.argv[1:])
