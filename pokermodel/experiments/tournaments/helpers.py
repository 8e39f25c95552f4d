"""The modules that a student hands in beside an entry. They are read here, and never run."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pokermodel.base.errors import InputError
from pokermodel.files.reading import read_text


def imported_files(entry: Path) -> list[Path]:
    """The files in its folder, at any depth, that it imports, or that those do."""
    found = [entry]
    for file in found:  # The list grows as it is read.
        for module in _modules(file, entry.parent):
            for path in module.with_name(f"{module.name}.py"), module / "__init__.py":
                with suppress(OSError):
                    if path not in found and path.is_file():
                        found.append(path)
    return found[1:]


def may_hold_strategy(path: Path) -> bool:
    """A file that cannot be read may. So may a classmate's entry, which must play whoever imports it."""
    nodes = _nodes(path)
    return not nodes or any(
        "strategy" in " ".join(map(ast.unparse, node.bases)).lower()
        or (node.bases and any(getattr(member, "name", "") == "act" for member in node.body))
        for node in nodes
        if isinstance(node, ast.ClassDef)
    )


def _modules(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module that it names would be, with the packages above it."""
    for node in _nodes(file):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, package = getattr(node, "level", 0), getattr(node, "module", None)
            start = file.parent.joinpath(*[".."] * (level - 1)) if level else folder
            for alias in node.names:
                parts = [*(package.split(".") if package else ()), *alias.name.split(".")]
                if level or parts[0] not in sys.stdlib_module_names:
                    for depth in range(1, len(parts) + 1):
                        yield Path(os.path.normpath(start.joinpath(*parts[:depth])))


def _nodes(path: Path) -> list[ast.AST]:
    unreadable = InputError, SyntaxError, ValueError, RecursionError, MemoryError
    with suppress(*unreadable), warnings.catch_warnings(action="ignore"):
        return list(ast.walk(ast.parse(read_text(path))))
    return []
