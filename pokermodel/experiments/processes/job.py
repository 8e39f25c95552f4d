"""What worker processes need to know about the work that they share."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pokermodel.experiments.processes.reach import Reach
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import is_built_in


class Job(NamedTuple):
    make_player: Callable[[], Callable[[int], Any]]  # A worker calls it once, and its result for each task.
    components: list[type[Component]]  # The strategies and the learning rule.
    shared: Any = None  # Whatever else a user's code can reach that outlasts a task, such as an agent class.

    @property
    def users_components(self) -> list[type[Component]]:
        return [kind for kind in dict.fromkeys(self.components) if not is_built_in(kind)]

    @property
    def classes(self) -> list[type]:
        """The components and their bases."""
        return list(dict.fromkeys(base for kind in self.components for base in kind.__mro__))

    def reach(self) -> Reach:
        return Reach([*self.classes, self.shared])

    def state(self) -> bytes:
        """A digest of all that one task could leave behind for the next. Empty if that cannot be told."""
        try:
            return self.reach().digest()
        except Exception:  # Pickling runs other people's code, which may raise anything.
            return b""

    def describe(self) -> str:
        return ", ".join(f"the {kind._family} {kind.name}" for kind in self.users_components)
