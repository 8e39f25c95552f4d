"""Run the named benchmarks, or all of them, and print their tables in Markdown."""

import importlib
import sys
from pathlib import Path

from pokermodel.base.names import choose


def main() -> None:
    known = sorted(file.stem for file in Path(__file__).parent.glob("[!_]*.py"))
    for name in [choose(name, known, "benchmark") for name in sys.argv[1:]] or known:
        lines = importlib.import_module(f"benchmarks.{name}").measure()
        print(f"### {name}\n\n| What | Measured | Ratio | Target |\n| --- | --- | --- | --- |")
        print(*("| " + " | ".join(line) + " |" for line in lines), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
