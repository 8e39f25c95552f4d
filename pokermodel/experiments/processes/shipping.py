"""Pickling users' classes whole, for a process that has never seen them."""

import ctypes
import inspect
import io
import sys
import threading
from typing import Any

import cloudpickle

from pokermodel._compile.fingerprint import members
from pokermodel._compile.structs import StructClass, array
from pokermodel.experiments.processes.job import Job
from pokermodel.experiments.processes.reach import patchable
from pokermodel.strategies.component import Component
from pokermodel.strategies.strategy import register

_by_value_lock = threading.Lock()  # cloudpickle has one list of such modules for all threads.


class ClassPickler(cloudpickle.Pickler):
    """A cloudpickle that can carry a `Struct` class."""

    def reducer_override(self, item: Any) -> Any:
        reduced = super().reducer_override(item)
        return (
            _reduce_struct(item)
            if isinstance(item, StructClass) and reduced is not NotImplemented
            else reduced
        )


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


def _reduce_struct(kind: Any) -> tuple[Any, ...]:
    """A Struct is laid out as it is declared, so it cannot be filled in afterwards as other classes are."""
    annotations = inspect.get_annotations(kind, eval_str=True)
    namespace = {"__module__": kind.__module__, "__annotations__": annotations}
    for name in annotations.keys() & kind._layout.keys():
        lengths, element = [], kind._layout[name].element
        while issubclass(element, ctypes.Array):
            lengths.append(element._length_)
            element = element._type_
        if lengths:
            namespace[name] = array(*lengths)
    return StructClass, (kind.__name__, kind.__bases__, namespace), members(kind), None, None, _set_members


def _set_members(kind: type, found: dict[str, Any]) -> None:
    for name, member in found.items():
        setattr(kind, name, member)
