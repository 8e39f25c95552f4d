"""Running a sweep: gather the user's code, compile the model, and play the runs that are missing."""

from collections.abc import Callable
from contextlib import closing, suppress
from importlib.metadata import version

from pokermodel.experiments.digests import model_digest
from pokermodel.experiments.pools import LocalPool, Pool
from pokermodel.experiments.simulate import Progress
from pokermodel.experiments.sweeps.dask import DaskPool
from pokermodel.experiments.sweeps.dispatch import Dispatcher, Failure
from pokermodel.experiments.sweeps.folder import MODEL, NETWORKX, SweepFolder
from pokermodel.experiments.sweeps.grid import SweepGrid
from pokermodel.experiments.user_code import UserCode, pack
from pokermodel.population.start import start_run
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import classes_behind


def gather_code(grid: SweepGrid) -> tuple[UserCode, dict[str, str]]:
    """What workers need of the user's code, and a digest of all the code that decides the results."""
    kinds: dict[type[Component], None] = {}
    digests = {MODEL: model_digest()}
    for cell in grid.cells():
        kinds |= dict.fromkeys([*classes_behind(cell.scenario._strategies()), type(cell.scenario._rule())])
        if cell.scenario.seating in ("small-world", "scale-free") and NETWORKX not in digests:
            digests[NETWORKX] = version("networkx")  # It draws these graphs.
    code, own = pack(kinds)
    return code, digests | own


def fill(
    folder: SweepFolder,
    grid: SweepGrid,
    code: UserCode,
    workers: int | str,
    progress: Progress,
    notify: Callable[[str], None],
) -> list[Failure]:
    """Play the runs that the folder lacks. `workers` is their number, or a Dask scheduler's address."""
    dispatcher = Dispatcher(grid, folder, code, notify)
    pool: Pool = LocalPool(workers) if isinstance(workers, int) else DaskPool(workers, notify)
    with pool.naming_a_loss() if isinstance(pool, DaskPool) else closing(pool):
        if dispatcher.left and isinstance(workers, int):
            _compile(grid)
        dispatcher.run(pool, progress)
    return sorted(dispatcher.failures)


def _compile(grid: SweepGrid) -> None:
    """Compile into the disk cache before the workers start, so that they do not all compile the same code."""
    seen: set[object] = set()
    for *_, scenario, _ in grid.cells():
        parts = {
            *map(type, scenario._strategies()),
            type(scenario._rule()),
            scenario.on_broke,
            str(scenario.seating),
        }
        if not parts <= seen:
            seen |= parts
            with suppress(Exception):  # The workers will meet it too, and report it with its runs.
                start_run(scenario).census()
