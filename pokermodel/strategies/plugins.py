"""Giving each plugin the modules and data files that lie beside it.

Each plugin has a package whose path is its folder. In the plugin and its helpers, `import helpers` imports
that package's `helpers`, so two plugins never share a module, and pickles find each class by its name.
"""

import builtins
import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from pokermodel._compile.randomness import spare_generators
from pokermodel.files.reading import read_text

_INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
_plugins: dict[str, "Plugin"] = {}  # By the name of its package.
_visits: list[tuple[int, "Plugin", Path]] = []  # Each thread in a plugin's folder, and where to return to.
_turns = threading.Condition()


def in_plugin_folder(kind: type) -> AbstractContextManager[None]:
    """Work in the folder of the plugin that a class comes from. For any other class it does nothing."""
    for base in getattr(kind, "agent_class", kind).__mro__:
        if plugin := plugin_of(base.__module__):
            return plugin.in_folder()
    return nullcontext()


def plugin_of(module: str) -> "Plugin | None":
    return _plugins.get(module.partition(".")[0])


def run_module(module: ModuleType, file: str, source: str) -> None:
    """From the text, since a stale .pyc could hide an edit."""
    module.__file__ = file
    if plugin := plugin_of(module.__name__):
        vars(module)["__builtins__"] = plugin.builtins
        plugin.sources[file] = source
    with (
        spare_generators(),
        plugin.in_folder() if plugin and module.__name__ == plugin.main else nullcontext(),
    ):
        exec(compile(source, file, "exec"), vars(module))


def is_installed(file: str) -> bool:
    return any(map(Path(file).is_relative_to, _INSTALLED))


class Plugin:
    """A file, and the package that holds it and its helpers."""

    def __init__(self, file: str, package: str) -> None:
        self.file, self.folder = file, Path(file).parent
        self.package, self.main = package, f"{package}.__plugin__"
        self.builtins = vars(builtins) | {"__import__": self._import}
        self.sources: dict[str, str] = {}  # By file, the text that each module has run from.
        self.loaded_with: list[str] = []  # Those texts, as they stood once the plugin had loaded.
        self.imports: dict[str, bool] = {}  # Whether each name that it has imported is a helper's.

    @classmethod
    def at(cls, file: str) -> "Plugin":
        """Its package has the same name in every process, as pickles and the compile cache need."""
        package = f"pokermodel_plugin_{hashlib.sha256(os.fsencode(file)).hexdigest()[:12]}"
        if _importer not in sys.meta_path:
            sys.meta_path.insert(0, _importer)
        return _plugins.setdefault(package, cls(file, package))

    def reset(self) -> None:
        """Forget its modules, so that each runs afresh."""
        for name in [name for name in list(sys.modules) if name.startswith(self.package)]:
            del sys.modules[name]
        _importer.drop_aliases()
        self.sources, self.imports = {}, {}
        sys.path_importer_cache.pop(str(self.folder), None)
        spec = ModuleSpec(self.package, None)
        spec.submodule_search_locations = [str(self.folder)]
        sys.modules[self.package] = importlib.util.module_from_spec(spec)

    @contextmanager
    def in_folder(self) -> Iterator[None]:
        """A process has one working folder, so a thread waits while others are in another plugin's."""
        if not self.folder.is_dir():  # As on a cluster's worker.
            yield
            return
        thread = threading.get_ident()
        with _turns:
            _turns.wait_for(lambda: all(who == thread or where is self for who, where, _ in _visits))
            visit = thread, self, _visits[0][2] if _visits else Path.cwd()
            os.chdir(self.folder)
            _visits.append(visit)
        try:
            yield
        finally:
            with _turns:
                del _visits[~_visits[::-1].index(visit)]
                _turns.notify_all()
                if not _visits or _visits[-1][1] is not self:
                    _importer.drop_aliases()
                    os.chdir(_visits[-1][1].folder if _visits else visit[2])

    def has_helper(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top not in self.imports:
            self.imports[top] = top not in {"pokermodel", *sys.stdlib_module_names} and self._holds(top)
        return self.imports[top]

    def _holds(self, name: str) -> bool:
        """An installed library comes first, and any module comes before a folder with no __init__.py."""
        if name.startswith("__") or not (own := importlib.util.find_spec(f"{self.package}.{name}")):
            return False
        others = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not _importer)
        return not any(
            other and other.origin and (is_installed(other.origin) or not own.origin) for other in others
        )

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        # C code, such as pickle's, passes an empty list, and then looks for the plain name in sys.modules.
        if level or fromlist == [] or not self.has_helper(name):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{name.partition('.')[0]}"]


class _HelperImporter(Loader):
    """Imports helpers. In a plugin's folder their plain names work too, as its pickled data needs."""

    def __init__(self) -> None:
        self._aliases: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if plugin_of(name):
            spec = PathFinder.find_spec(name, path)
            if spec and isinstance(spec.loader, SourceFileLoader):
                spec.loader = self
            return spec
        for _, plugin, _ in _visits[-1:]:
            if plugin.has_helper(name):
                return ModuleSpec(name, self, loader_state=f"{plugin.package}.{name}")
        return None

    def exec_module(self, module: Any) -> None:
        if real_name := module.__spec__.loader_state:
            sys.modules[module.__name__] = importlib.import_module(real_name)
            self._aliases.append(module.__name__)
        else:
            run_module(module, module.__file__, read_text(module.__file__))

    def drop_aliases(self) -> None:
        while self._aliases:
            sys.modules.pop(self._aliases.pop(), None)


_importer = _HelperImporter()
