"""The names that a function reads and sets, from its code. In doubt, a name counts as both."""

import ast
import dis
import inspect
import textwrap
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from pokermodel._compile.fingerprint import names_in

_ADDING = frozenset({"append", "extend", "add", "update", "write", "writerow", "debug", "info", "warning"})


class Usage(NamedTuple):
    names: frozenset[str]  # Its globals, attributes and variables.
    reads: frozenset[str]  # All but those that it only adds to, as in `log.append(x)` or `count += 1`.
    sets: frozenset[str]  # The globals and attributes that it assigns, other than those of `self`.


@lru_cache(maxsize=1024)
def usage(code: CodeType) -> Usage:
    names, sets = frozenset({*names_in(code), *code.co_freevars, *code.co_varnames}), _assigned(code)
    if (tree := _source(code)) is None:
        return Usage(names, names, sets)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute)]

    def only_among(some: list[ast.expr]) -> set[str]:
        return {_name(node) for node in some} - {_name(node) for node in nodes if node not in some}

    catches = any(isinstance(node, ast.Try) for node in ast.walk(tree))  # An error can tell what is there.
    added_to = [] if catches else [part for node in ast.walk(tree) for part in _written_by(node)]
    on_self = [node for node in nodes if isinstance(node, ast.Attribute) and _name(node.value) == "self"]
    return Usage(names, names - only_among(added_to), sets - only_among([*on_self]))


def _source(code: CodeType) -> ast.FunctionDef | None:
    try:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(code))).body
    except (OSError, SyntaxError, ValueError):
        return None
    return tree if isinstance(tree, ast.FunctionDef) and tree.name == code.co_name else None


def _assigned(code: CodeType) -> frozenset[str]:
    kinds = {f"{verb}_{place}" for verb in ("STORE", "DELETE") for place in ("ATTR", "GLOBAL", "DEREF")}
    own = frozenset(step.argval for step in dis.get_instructions(code) if step.opname in kinds)
    return own.union(*(_assigned(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _written_by(statement: ast.AST) -> list[ast.expr]:
    """The path to what a statement changes, if it learns nothing from it."""
    match statement:
        case ast.AugAssign(target=target):
            return _path(target)
        case ast.Assign(targets=[target], value=value):
            return _path(target) + _fed_back(target, value)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))) if method in _ADDING:
            return _path(owner)
    return []


def _fed_back(target: ast.expr, value: ast.expr) -> list[ast.expr]:
    """The reads whose result only goes back where it came from, as in `n[k] = n.get(k, 0) + 1`."""
    while isinstance(target, ast.Subscript):
        target = target.value
    nodes = [node for node in ast.walk(value) if isinstance(node, ast.expr)]
    calls = {_name(node.func) for node in nodes if isinstance(node, ast.Call)}
    if calls - {"get"} or any(isinstance(node, ast.NamedExpr) for node in nodes):
        return []
    return [part for node in nodes if ast.unparse(node) == ast.unparse(target) for part in _path(node)]


def _path(node: ast.expr) -> list[ast.expr]:
    return [node, *_path(node.value)] if isinstance(node, ast.Attribute | ast.Subscript) else [node]
