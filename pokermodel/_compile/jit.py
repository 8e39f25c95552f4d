"""Compiling copies of plain functions with Numba, so that the originals still run as Python."""

from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from importlib import import_module
from types import CellType, FunctionType, ModuleType
from typing import Any, get_type_hints

from llvmlite import binding, ir
from numba.core import cgutils, codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from pokermodel._compile import lowering, primitives
from pokermodel._compile.cache import DiskCache
from pokermodel._compile.checks import NO_WHOLE_ANSWER, CheckedCompiler
from pokermodel._compile.entry import EntryPoint, blaming_numba
from pokermodel._compile.fingerprint import fingerprint, is_jitted, is_ours, names_in
from pokermodel._compile.intrinsics import INTRINSICS, emit_call_by_address, emit_python_call
from pokermodel._compile.lowering import WORD, Access, struct_type
from pokermodel._compile.stopping import heed_stop
from pokermodel._compile.structs import Struct
from pokermodel.base.rng import wrapping_add, wrapping_multiply
from pokermodel.base.slices import without_gc

_dispatchers: dict[tuple[str, bool], Any] = {}

_WITH_INTRINSICS = (heed_stop, wrapping_add, wrapping_multiply)  # Beside all the `primitives`.


@global_compiler_lock
def entry_dispatcher(function: Callable[..., Any]) -> Any:
    """The dispatcher that Python calls."""
    return _dispatcher(function, entry=True)


def inner_dispatcher(function: Callable[..., Any]) -> Any:
    """The dispatcher that other compiled code calls."""
    return _dispatcher(function, entry=False)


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
    dispatcher = entry_dispatcher(_answering(function) if answers and _is_users(function) else function)
    return _machine_code(dispatcher, arguments, types.int64 if answers else types.none)


def _machine_code(dispatcher: Any, arguments: tuple[Any, ...], returns: Any = None) -> int:
    """The address of a function's code for these types."""
    dispatcher.compile(arguments if returns is None else returns(*arguments))
    result = dispatcher.overloads[arguments]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def _is_users(function: Callable[..., Any]) -> bool:
    return not str(function.__module__).startswith("pokermodel.")


@intrinsic
def _whole_answer(_: Any, answer: Any) -> Any:
    """Numba would turn True or 0.5 into a whole number, and so into an action that nobody meant."""
    if not isinstance(answer, types.Integer):
        raise TypingError(NO_WHOLE_ANSWER)
    return types.int64(types.int64), lambda context, builder, signature, values: values[0]


def _answering(function: Callable[..., Any]) -> Callable[..., Any]:
    def answering(first: Struct, second: Struct) -> Any:
        return _whole_answer(function(first, second))

    answering.__module__ = function.__module__  # So that a fault in it counts as the user's.
    return answering


class _Dispatcher(CPUDispatcher):
    """Compiles a copy of a function, with each function that it calls replaced by a compiled one."""

    def __init__(self, source: Any, digest: str, *, entry: bool) -> None:
        function = source.py_func if is_jitted(source) else source
        namespace = {"__name__": function.__module__, "__builtins__": function.__builtins__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__, cells)
        # Machine code is linked by name, so two versions of a function must not share one.
        copy.__qualname__ = f"{function.__name__}_{digest}"
        options = {
            "nopython": True,
            "nogil": True,
            "no_cfunc_wrapper": True,
            "no_cpython_wrapper": not entry,
            "boundscheck": _is_users(function),
            "forceinline": not entry and getattr(function, "inlined", True),
        }
        if is_jitted(source):  # It keeps Numba's arithmetic, which it also has when Python calls it.
            chosen = {name: value for name, value in source.targetoptions.items() if value is not None}
            super().__init__(copy, source.locals, {"boundscheck": True} | chosen)
        else:
            engine = compiler.Compiler if entry else _InlinedCompiler
            steps = CheckedCompiler if _is_users(function) else engine
            super().__init__(copy, targetoptions=options, pipeline_class=steps)
        self._original, self._translated = function, False
        self._is_engine = entry and not _is_users(function)
        self._locks = ExitStack()
        if entry:
            self._cache = DiskCache(digest, self._locks, is_engine=self._is_engine)

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock, without_gc(), blaming_numba() if self._is_engine else nullcontext():
            if not self._translated:
                self._translate_names()
                self._translated = True
            with self._locks:
                return super().compile(signature)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """One version serves every constant argument, where Numba would compile one for each."""
        plain = {name: types.unliteral(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(map(types.unliteral, arguments)), plain)

    def _translate_names(self) -> None:
        original, copy = self._original, self.py_func
        names = names_in(original.__code__)
        copy.__globals__.update(_translate_all(original.__globals__, names))
        for cell, source in zip(copy.__closure__ or (), original.__closure__ or (), strict=True):
            cell.cell_contents = _translate(source.cell_contents, names)


# Numba optimises every function and writes its machine code, and does both again inside each caller. An inner
# function is always inlined, so here it stays as LLVM's text until an entry point has taken it in.


class _InlinedLibrary(codegen.JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        own = [str(each) for each in module.global_values if "NumbaEnv" in each.name]
        self._environment = binding.parse_assembly("\n".join(own))
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        """Left to the entry point."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        # Numba looks up the variable for the function's environment at once, so that alone is loaded.
        self._codegen._add_module(self._environment)


class _InlinedCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


def _copy_of_jitted(jitted: Any) -> Any:
    """A user's `@njit` function froze its globals when it was first called, so it is compiled afresh."""
    copy = inner_dispatcher(jitted)
    if copy._can_compile and not jitted._can_compile:  # It was given its signatures.
        for signature in jitted.nopython_signatures:
            copy.compile(signature)
        copy.disable_compile()
    return copy


def _dispatcher(function: Any, *, entry: bool) -> Any:
    key = fingerprint(function), entry
    if key not in _dispatchers:
        _dispatchers[key] = _Dispatcher(function, key[0], entry=entry)
    return _dispatchers[key]


def address_of(path: str) -> int:
    """Compile or load the `compiled_when_needed` function at `module:name`."""
    module, name = path.split(":")
    entry = getattr(import_module(module), name)
    (record,) = (kind for name, kind in get_type_hints(entry.__wrapped__).items() if name != "return")
    return _machine_code(entry.dispatcher, (struct_type(record),))


def _deferred_call(entry: EntryPoint) -> Any:
    """What stands for a `compiled_when_needed` function in compiled code."""
    path = f"{entry.__wrapped__.__module__}:{entry.__wrapped__.__name__}"

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        known = ir.GlobalVariable(builder.module, WORD, builder.module.get_unique_name("address"))
        known.initializer, known.linkage = WORD(0), "internal"
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(known))):
            builder.store(emit_python_call(context, builder, address_of, path), known)
        emit_call_by_address(context, builder, builder.load(known), signature.args, values)
        return context.get_dummy_value()

    return intrinsic(lambda _, record: (types.none(record), emit))


def _translate_all(namespace: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {
        name: _translate(namespace[name], [other for other in names if other != name])
        for name in names
        if name in namespace
    }


def _translate(value: Any, names: list[str]) -> Any:
    if isinstance(value, EntryPoint):
        return _deferred_call(value) if value.deferred else value.dispatcher
    if is_jitted(value):
        return _copy_of_jitted(value)
    if not is_ours(value):
        return value
    if isinstance(value, ModuleType):
        module = ModuleType(value.__name__)
        vars(module).update(_translate_all(vars(value), names))
        return module
    has_intrinsic = value.__module__ == primitives.__name__ or value in _WITH_INTRINSICS
    return INTRINSICS[value.__name__] if has_intrinsic else inner_dispatcher(value)


lowering.register_attributes(inner_dispatcher)
