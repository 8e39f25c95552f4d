"""The types that define a study: its options, and the claims, tables and figures that it yields."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

from pokermodel.base.rng import LARGEST_SEED
from pokermodel.charts.theme import Chart
from pokermodel.experiments.simulate import Progress
from pokermodel.studies.claims import Claim

T = TypeVar("T")
_UNSEEN_SEEDS = 20_260  # Our bots were tuned, and our claims were chosen, on seeds under 1,000.


class StudyOptions(NamedTuple):
    """How to run a study. `stage(label)` names the work that starts, and gives its progress callback."""

    quick: bool = False
    seed: int = 1
    workers: int = 1
    stage: Callable[[str], Progress] = lambda label: lambda done, total: None

    def size(self, full: T, *, quick: T) -> T:
        return quick if self.quick else full

    def unseen(self) -> Self:
        """These options with a seed that had no part in choosing what is tested."""
        return self._replace(seed=(_UNSEEN_SEEDS + self.seed) % LARGEST_SEED)


class ResultTable(NamedTuple):
    """Cells are shown as they are, so format numbers first. The first `text_columns` align left."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    text_columns: int = 1


class Figure(NamedTuple):
    """A chart. `name` is the stem of its file."""

    name: str
    title: str
    chart: Chart


# A str is a paragraph on the method, shown before the claims.
Finding = Claim | ResultTable | Figure | str


class Study(NamedTuple):
    title: str
    source: str
    run: Callable[[StudyOptions], Iterator[Finding]]
