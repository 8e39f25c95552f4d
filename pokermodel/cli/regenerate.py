"""Makes the package's stored data again: `python -m pokermodel.cli.regenerate [NAME ...]`."""

import sys
import time
from collections.abc import Sequence
from pkgutil import resolve_name

from pokermodel.base.errors import InputError
from pokermodel.base.names import choose

# Each is imported only when its turn comes, so it may use the data of those above it.
GENERATORS = {
    "evaluator": "pokermodel.cards.evaluator:regenerate",
    "heads-up": "pokermodel.cards.build_preflop:regenerate_heads_up",
    "multiway": "pokermodel.cards.build_preflop:regenerate_multiway",
    "bayesian": "pokermodel.strategies.bots.bayesian.network:regenerate",
    "push-fold": "pokermodel.solving.build:regenerate_push_fold",
    "leduc": "pokermodel.solving.build:regenerate_leduc",
    "preflop": "pokermodel.solving.build:regenerate_preflop",
    "blueprint": "pokermodel.solving.mccfr:regenerate",
}


def regenerate(names: Sequence[str]) -> None:
    """Run the named generators, or all of them."""
    wanted = {choose(name, GENERATORS, "data set") for name in names or GENERATORS}
    for name, generator in GENERATORS.items():
        if name in wanted:
            start = time.perf_counter()
            resolve_name(generator)()
            print(f"Made {name} in {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    try:
        regenerate(sys.argv[1:])
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
