"""Use each command once, as a user of an installed pokermodel would. Run it in an empty folder."""

import socket
import subprocess
import sys
import time
import urllib.request
from importlib.resources import files
from pathlib import Path

from pokermodel.cli.app import COMMANDS

PROGRAM = str(Path(sys.executable).with_name("pokermodel"))
CHECKOUT = Path(__file__).parent.parent
USES = [
    "list",
    "run tournament --runs 2 --out runs.parquet --plot runs.png",
    "sweep sweep.toml --out swept --workers 1",
    "study dynamics --quick --out study",
    "match rational bluffer --game limit --hands 10 --phh hands.phhs",
    "replay hands.phhs",
    "equity AsKs QdQc",
    "decide kuhn",
    "solve push-fold --stack-bb 10",
    "analyze --matrix matrix.csv",
]


def check_files() -> None:
    """Tables, presets, templates and styles must all have come along."""
    source = CHECKOUT / "pokermodel"
    wanted = [path.relative_to(source) for path in source.rglob("*.*") if "__pycache__" not in path.parts]
    if missing := [str(path) for path in wanted if not files("pokermodel").joinpath(str(path)).is_file()]:
        sys.exit(f"The wheel lacks {missing}.")


def check_dashboard() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([PROGRAM, "serve", "--port", str(port), "--no-open"]) as server:
        try:
            for _ in range(120):
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/", timeout=60).close()
                    return
                except OSError:
                    time.sleep(0.5)
            sys.exit("The dashboard did not answer.")
        finally:
            server.kill()


def main() -> None:
    if unused := set(COMMANDS) - {"serve", *(use.split()[0] for use in USES)}:
        sys.exit(f"Add {unused} to USES.")
    check_files()
    Path("sweep.toml").write_text("rounds = 5\nruns = 2\n[sweep]\nbig_blind = [2, 4]\n")
    Path("matrix.csv").write_text(",hawk,dove\nhawk,-1,2\ndove,0,1\n")
    for use in USES:
        subprocess.run([PROGRAM, *use.split()], check=True, stdout=subprocess.DEVNULL)
    check_dashboard()
    print("Every command works from the wheel.")


if __name__ == "__main__":
    main()
