"""Pickling users' classes whole, for a process that has never seen them."""

import io
import sys
import threading
from typing import Any

import cloudpickle

from pokermodel.experiments.processes.job import Job
from pokermodel.experiments.processes.reach import patchable
from pokermodel.experiments.user_code import ClassPickler, _set_members
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import register

_by_value_lock = threading.Lock()  # cloudpickle has one list of such modules for all threads.


def ship(job: Job) -> bytes:
    """A pickle of the job. Users' modules go as they stand now, so none is run again or loses a change."""
    output = io.BytesIO()
    with _by_value_lock:
        names = job.reach().modules - cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in names & sys.modules.keys()]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            patches = {kind: patchable(kind) for kind in job.classes}
            ClassPickler(output).dump(_Call(_second, _Call(_install, job.users_components, patches), job))
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    return output.getvalue()


class _Call:
    """Unpickles as the result of a call. The classes are thus registered before a scenario looks for them."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> Any:
        return self._call


def _second(_: None, job: Job) -> Job:
    return job


def _install(kinds: list[type[Component]], patches: dict[type, dict[str, Any]]) -> None:
    for patched, values in patches.items():
        _set_members(patched, values)
    for kind in kinds:
        register(kind)
