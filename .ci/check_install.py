"""Check that an environment has all our files, and is within the limits on size and path length."""

import sys
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "pokermodel"
MOST_MIB = 900
LONGEST_PATH = 170  # Windows allows 259 characters, which leaves the rest for the environment's own path.


def main(environment: Path) -> None:
    (installed,) = environment.glob("[Ll]ib/**/site-packages/pokermodel")
    wanted = [path.relative_to(SOURCE) for path in SOURCE.rglob("*.*") if "__pycache__" not in path.parts]
    if missing := [str(path) for path in wanted if not (installed / path).is_file()]:
        sys.exit(f"The wheel lacks {missing}.")
    files = [path for path in environment.rglob("*") if path.is_file() and not path.is_symlink()]
    mib = sum(path.stat().st_size for path in files) / 2**20
    longest = max(len(str(path.relative_to(environment))) for path in files)
    print(f"The install takes {mib:.0f} MiB, and its longest path has {longest} characters.")
    if mib > MOST_MIB or longest > LONGEST_PATH:
        sys.exit(f"The limits are {MOST_MIB} MiB and {LONGEST_PATH} characters.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
