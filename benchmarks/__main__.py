"""Run the named benchmarks, or all of them, and print their tables in Markdown."""

import importlib
import pkgutil
import sys
from pathlib import Path

from pokermodel.base.names import choose


def main() -> None:
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    known = [name for name in modules if not name.startswith("_")]
    for name in [choose(name, known, "benchmark") for name in sys.argv[1:]] or known:
        lines = importlib.import_module(f"benchmarks.{name}").measure()
        print(f"### {name}\n\n| What | Measured | Ratio | Target |\n| --- | --- | --- | --- |")
        print(*("| " + " | ".join(line) + " |" for line in lines), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
