"""Carrying users' strategies and rules to workers that may share no disk with us.

A class from a user's file travels as that file's source, with the modules beside it that have been imported.
A class from a notebook or the main script is pickled whole. Installed packages must be on the workers.
"""

import ctypes
import functools
import hashlib
import inspect
import io
import linecache
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from pokermodel._compile.fingerprint import members
from pokermodel._compile.structs import StructClass, array
from pokermodel.base.errors import InputError
from pokermodel.files.reading import read_text
from pokermodel.game.rules import GAMES, Game
from pokermodel.learning.registry import parse_rule
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.component import Component
from pokermodel.strategies.plugins import Plugin, is_installed, plugin_of, run_module
from pokermodel.strategies.registry import parse_strategy
from pokermodel.strategies.strategy import is_built_in

_PACKAGE = Path(__file__).parents[1]
# These only use the model. Every other folder counts as part of it, so that a new one cannot be missed.
_OUTSIDE_THE_MODEL = {"analysis", "charts", "cli", "dashboard", "experiments", "reports", "rooms", "studies"}


def digest(pieces: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()[:16]


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


@functools.cache
def model_digest() -> str:
    """A hash of the model's source and data files. Changes to other packages do not affect it."""
    return digest(sorted(digest([file.read_bytes().replace(b"\r\n", b"\n")]) for file in model_files()))


def model_files() -> list[Path]:
    folders = [folder for folder in _PACKAGE.iterdir() if folder.name not in _OUTSIDE_THE_MODEL]
    files = [file for folder in folders if folder.is_dir() for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if "__pycache__" not in file.parts and file.name[0] != "."]


class _ModuleSource(NamedTuple):
    file: str
    text: str
    folders: list[str] | None  # Those of a package.


class UserCode(NamedTuple):
    classes: bytes
    sources: dict[str, _ModuleSource]
    plugins: tuple[str, ...] = ()  # Their files.
    games: tuple[Game, ...] = ()  # A strategy's file may declare one by name.


def pack(kinds: Iterable[type[Component]]) -> tuple[UserCode, dict[str, str]]:
    """The code of the strategies and rules that are not built in, and two digests for each, as `A/B`.

    A covers the files that define it. B covers all else that it may use, and can change while it does not.
    """
    own = {
        f"{kind._family} {kind.name}": getattr(kind, "agent_class", kind)
        for kind in kinds
        if not is_built_in(kind)
    }
    sources: dict[str, _ModuleSource] = {}
    digests = {}
    for name, kind in own.items():
        try:
            pickler = ClassPickler([kind])
        except Exception as error:
            raise InputError(
                f"The {name} cannot be sent to workers: {error}. "
                "Define it in a file of its own, and import it from there."
            ) from error
        files = _users_sources(pickler.modules)
        homes = {base.__module__ for base in kind.__mro__} | pickler.modules & files.keys()
        defining = [_text(home) for home in homes if not plugin_of(home)]
        nearby = [source.text for source in files.values()]
        for plugin in filter(None, {*map(plugin_of, homes)}):
            defining += plugin.loaded_with
            nearby += map(file_digest, _modules_in(plugin.folder))  # `act` may import one later.
        rest = digest([pickler.output.getvalue(), *sorted(nearby)])
        digests[f"the {name}"] = f"{digest(sorted(filter(None, defining)))}/{rest}"
        sources |= files
    plugins = tuple(sorted({plugin.file for plugin in map(plugin_of, sources) if plugin}))
    games = tuple(game for game in GAMES.values() if not game.built_in)
    return UserCode(ClassPickler(list(own.values())).output.getvalue(), sources, plugins, games), digests


def _modules_in(folder: Path) -> list[Path]:
    packages = [init.parent for init in folder.glob("*/__init__.py")]
    return [*folder.glob("*.py"), *(file for package in packages for file in package.rglob("*.py"))]


class ClassPickler(cloudpickle.Pickler):
    """Pickles one thing into `output`. It can carry a `Struct` class, and notes the modules referred to."""

    def __init__(self, thing: object) -> None:
        self.output = io.BytesIO()
        self.modules: set[str] = set()
        super().__init__(self.output)
        self.dump(thing)

    def reducer_override(self, item: Any) -> Any:
        reduced = super().reducer_override(item)
        if isinstance(item, ModuleType):
            self.modules.add(item.__name__)
        elif isinstance(item, type | FunctionType) and reduced is NotImplemented:
            self.modules.add(item.__module__)
        elif isinstance(item, StructClass):
            return _reduce_struct(item)
        return reduced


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


def _python_file(name: str) -> str:
    """A module's source file, unless it is ours, Python's or the main script."""
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
    is_foreign = name.partition(".")[0] not in ("__main__", "pokermodel", "mesa", *sys.stdlib_module_names)
    return file if is_foreign and file.endswith(".py") else ""


def _text(name: str) -> str:
    """A plugin's modules are sent as they were run, whatever has become of their files."""
    file, plugin = _python_file(name), plugin_of(name)
    if plugin and file in plugin.sources:
        return plugin.sources[file]
    return file and read_text(file)


def _root(name: str) -> object:
    """The plugin that a user's module belongs to, or else the folder that it was imported from."""
    file = _python_file(name)
    if not file or is_installed(file) or not Path(file).is_file():
        return plugin_of(name)
    return plugin_of(name) or Path(file).parts[: -1 - name.count(".") - file.endswith("__init__.py")]


def _users_sources(names: set[str]) -> dict[str, _ModuleSource]:
    """These modules, all that have been imported from the same places, and the packages that hold them."""
    by_plugins = [other for plugin in {*map(plugin_of, names)} if plugin for other in plugin.imports]
    roots = {*map(_root, [*names, *by_plugins])} - {None}
    found: dict[str, _ModuleSource] = {}
    for name in [name for name in list(sys.modules) if roots and _root(name) in roots]:
        while name in sys.modules:
            folders = vars(sys.modules[name]).get("__path__")
            found[name] = _ModuleSource(_python_file(name), _text(name), folders and list(folders))
            name = name.rpartition(".")[0]
    return found


class _SentModules(Loader):
    """In a worker, imports users' modules from the sources that were sent."""

    def __init__(self) -> None:
        self.code = UserCode(b"", {})
        self.classes: list[type] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if source := self.code.sources.get(name):
            spec = ModuleSpec(name, self, origin=source.file or None)
            spec.submodule_search_locations, spec.has_location = source.folders, bool(source.file)
            return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, text, _ = self.code.sources[module.__name__]
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        run_module(module, file, text)


_importer = _SentModules()


def install(code: UserCode) -> None:
    """Make a sweep's classes known in this worker, in place of any earlier sweep's."""
    if code != _importer.code:
        for name in _importer.code.sources:
            if getattr(sys.modules.get(name), "__loader__", None) is _importer:
                del sys.modules[name]
        GAMES.update({game.name: game for game in code.games})
        for file in code.plugins:
            Plugin.at(file).reset()
        sys.meta_path[:] = [_importer, *(finder for finder in sys.meta_path if finder is not _importer)]
        _importer.code = code
        try:
            _importer.classes = pickle.loads(code.classes)
        except BaseException:
            _importer.code = code._replace(classes=b"")
            raise
    for kind in _importer.classes:
        (parse_rule if issubclass(kind, LearningRule) else parse_strategy)(kind)
