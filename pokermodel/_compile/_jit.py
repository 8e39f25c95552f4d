"""Turning plain functions into Numba's, without touching the originals."""

from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from . import _lowering, _primitives
from ._cache import DiskCache
from ._entry import Entry
from ._fingerprint import fingerprint, is_ours, names_in
from ._intrinsics import INTRINSICS
from ._structs import Struct
from ._types import Access, struct_type

_dispatchers: dict[tuple[str, bool], Any] = {}


@global_compiler_lock
def entry_dispatcher(function: Callable[..., Any]) -> Any:
    """The dispatcher that Python calls."""
    dispatcher = _dispatcher(function, entry=True)
    dispatcher._cache = DiskCache(dispatcher.digest)
    return dispatcher


@global_compiler_lock
def hook_address(
    function: Callable[..., Any],
    first: type[Struct],
    second: type[Struct],
    *,
    guarded: bool = False,
    answers: bool = False,
) -> int:
    """Compile a hook. A `guarded` one has its indices checked, and cannot change its second record."""
    accesses = (Access.CHECKED, Access.READ_ONLY) if guarded else (Access.TRUSTED, Access.TRUSTED)
    arguments = (struct_type(first, accesses[0]), struct_type(second, accesses[1]))
    dispatcher = entry_dispatcher(function)
    dispatcher.compile((types.int64 if answers else types.none)(*arguments))
    result = dispatcher.overloads[arguments]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def inner_dispatcher(function: Callable[..., Any]) -> Any:
    """The dispatcher that other compiled code calls."""
    return _dispatcher(function, entry=False)


def _dispatcher(function: Any, *, entry: bool) -> Any:
    """A dispatcher for a copy of the function, whose globals are dispatchers in their turn."""
    digest = fingerprint(function)
    if (digest, entry) not in _dispatchers:
        namespace = {"__name__": function.__module__, "__builtins__": function.__builtins__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__, cells)
        # Machine code is linked by name, so two versions of a function must not share one.
        copy.__qualname__ = f"{function.__name__}_{digest}"
        options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "no_cpython_wrapper": not entry}
        options["boundscheck"] = not str(function.__module__).startswith("pokermodel.")
        dispatcher = _dispatchers[digest, entry] = CPUDispatcher(copy, targetoptions=options)
        dispatcher.digest = digest
        compile_for = dispatcher._compiler.compile

        def compile_translated(*signature: Any) -> Any:
            # Translating waits until now because code loaded from the cache has no need of it.
            _fill(copy, function)
            return compile_for(*signature)

        dispatcher._compiler.compile = compile_translated
    return _dispatchers[digest, entry]


def _fill(copy: FunctionType, function: FunctionType) -> None:
    names = names_in(function.__code__)
    copy.__globals__.update(_translate_all(function.__globals__, names))
    for cell, original in zip(copy.__closure__ or (), function.__closure__ or (), strict=True):
        cell.cell_contents = _translate(original.cell_contents, names)


def _translate_all(namespace: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {
        name: _translate(namespace[name], [other for other in names if other != name])
        for name in names
        if name in namespace
    }


def _translate(value: Any, names: list[str]) -> Any:
    if isinstance(value, Entry):
        return value.dispatcher
    if not is_ours(value):
        return value
    if isinstance(value, ModuleType):
        module = ModuleType(value.__name__)
        vars(module).update(_translate_all(vars(value), names))
        return module
    return INTRINSICS[value.__name__] if value.__module__ == _primitives.__name__ else inner_dispatcher(value)


_lowering.install(inner_dispatcher)
