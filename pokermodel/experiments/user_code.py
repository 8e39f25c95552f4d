"""Carrying users' strategies and rules to workers that may share no disk with us.

A class from a user's file travels as that file's source, with the user's files that it imports. A class
from a notebook or the main script is pickled whole. Installed packages must be on the workers already.
"""

import ast
import ctypes
import inspect
import io
import linecache
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from pokermodel._compile.fingerprint import members
from pokermodel._compile.structs import StructClass, array
from pokermodel.base.errors import InputError
from pokermodel.experiments.digests import PICKLED, class_digest, digest
from pokermodel.files.reading import read_text
from pokermodel.learning.registry import parse_rule
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.component import Component
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import is_built_in

_INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))


class Source(NamedTuple):
    file: str
    text: str
    folders: list[str] | None  # Those of a package.


class UserCode(NamedTuple):
    classes: bytes
    sources: dict[str, Source]


def pack(kinds: Iterable[type[Component]]) -> tuple[UserCode, dict[str, str]]:
    """The code of the strategies and rules that are not built in, and a digest for each."""
    own = {
        f"{kind._family} {kind.name}": getattr(kind, "agent_class", kind)
        for kind in kinds
        if not is_built_in(kind)
    }
    sources: dict[str, Source] = {}
    digests = {}
    for name, kind in own.items():
        try:
            pickler = _Pickler([kind])
        except Exception as error:
            raise InputError(
                f"The {name} cannot be sent to workers: {error}. "
                "Define it in a file of its own, and import it from there."
            ) from error
        files = _users_sources(pickler.modules)
        homes = {base.__module__ for base in kind.__mro__} - {*files, "__main__"}
        texts = [*(source.text for source in files.values()), *map(_installed_text, homes)]
        mark = PICKLED if pickler.whole else ""
        digests[f"the {name}"] = mark + digest(sorted([*texts, *map(class_digest, pickler.whole)]))
        sources |= files
    return UserCode(_Pickler(list(own.values())).output.getvalue(), sources), digests


class ClassPickler(cloudpickle.Pickler):
    """A cloudpickle that can carry a `Struct` class."""

    def reducer_override(self, item: Any) -> Any:
        reduced = super().reducer_override(item)
        return (
            _reduce_struct(item)
            if isinstance(item, StructClass) and reduced is not NotImplemented
            else reduced
        )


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


class _Pickler(ClassPickler):
    """Notes the modules that it refers to, and the classes that it has to carry whole."""

    def __init__(self, classes: list[type]) -> None:
        self.output = io.BytesIO()
        self.modules: set[str] = set()
        self.whole: list[type] = []
        super().__init__(self.output)
        self.dump(classes)

    def reducer_override(self, item: Any) -> Any:
        reduced = super().reducer_override(item)
        if isinstance(item, ModuleType):
            self.modules.add(item.__name__)
        elif isinstance(item, type | FunctionType) and reduced is NotImplemented:
            self.modules.add(item.__module__)
        elif isinstance(item, type):
            self.whole.append(item)
        return reduced


def is_installed(file: str) -> bool:
    return any(map(Path(file).is_relative_to, _INSTALLED))


def _python_file(name: str) -> str:
    """A module's source file, unless it is ours, Python's or the main script."""
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    is_foreign = name.partition(".")[0] not in ("__main__", "pokermodel", "mesa", *sys.stdlib_module_names)
    return file if is_foreign and file.endswith(".py") else ""


def _installed_text(name: str) -> str:
    return read_text(file) if (file := _python_file(name)) else ""


def _users_sources(names: Iterable[str]) -> dict[str, Source]:
    """These modules and those that they have imported, apart from installed ones."""
    found: dict[str, Source] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        file = _python_file(name)
        if name not in found and file and not is_installed(file):
            module = sys.modules[name]
            folders = list(module.__path__) if hasattr(module, "__path__") else None
            found[name] = Source(file, read_text(file), folders)
            waiting += [name.rpartition(".")[0], *_imports(found[name], module.__package__)]
    return found


def _imports(source: Source, package: str | None) -> Iterator[str]:
    try:
        tree = ast.parse(source.text)
    except SyntaxError as error:  # It was edited after it was imported.
        raise InputError(f"{source.file}, line {error.lineno}: {error.msg}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


class _Importer:
    """In a worker, imports users' modules from the sources that were sent."""

    def __init__(self) -> None:
        self.code = UserCode(b"", {})
        self.classes: list[type] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if source := self.code.sources.get(name):
            spec = ModuleSpec(name, self, origin=source.file)  # type: ignore[arg-type]
            spec.submodule_search_locations, spec.has_location = source.folders, True
            return spec
        if any(other.startswith(f"{name}.") for other in self.code.sources):
            return ModuleSpec(name, None, is_package=True)  # A folder with no __init__.py.
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, text, _ = self.code.sources[module.__name__]
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        exec(compile(text, file, "exec"), vars(module))


_importer = _Importer()


def install(code: UserCode) -> None:
    """Make a sweep's classes known in this worker, in place of any earlier sweep's."""
    if code != _importer.code:
        if _importer not in sys.meta_path:
            sys.meta_path.insert(0, _importer)
        for name in _importer.code.sources:
            sys.modules.pop(name, None)
        _importer.code = code
        try:
            _importer.classes = pickle.loads(code.classes)
        except BaseException:
            _importer.code = code._replace(classes=b"")
            raise
    for kind in _importer.classes:
        (parse_rule if issubclass(kind, LearningRule) else parse_strategy)(kind)
