"""Warning of a strategy that tries to learn in a field of `self`, which lasts for only one hand."""

import ast
import functools
import inspect
import textwrap
from tokenize import TokenError
from types import FunctionType

from pokermodel.base.errors import warn
from pokermodel.strategies.strategy import Strategy


def warn_of_lost_changes(prepared: Strategy) -> None:
    """`observe` is a hand's last step, so what it alone sets never reaches `act`.

    The code is read, not watched, so that compiled strategies are covered too.
    """
    kind: type = type(prepared)
    for name in _set_too_late(kind):
        if not hasattr(getattr(prepared, name, None), "__setitem__"):  # `+=` changes a list where it is.
            _warn_once(kind, name)


@functools.cache
def _warn_once(kind: type[Strategy], name: str) -> None:
    warn(
        f"The strategy {kind.name} sets self.{name} in `observe`, but each hand is played by a fresh copy, "
        "so the change is lost. Keep it in `memory`, or in a list or dict that `prepare` makes."
    )


@functools.cache
def _set_too_late(kind: type[Strategy]) -> list[str]:
    read, written = (_fields(kind.deal, use) | _fields(kind.act, use) for use in (ast.Load, ast.Store))
    return sorted(_fields(kind.observe, ast.Store) & read - written)


def _fields(method: object, use: type[ast.expr_context]) -> set[str]:
    """The attributes of `self` that a method sets, or that it reads."""
    if not isinstance(method, FunctionType):
        return set()
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(method)))
    except (OSError, SyntaxError, TokenError):  # It was typed at a prompt, or its file has changed.
        return set()
    attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return {
        node.attr for node in attributes if isinstance(node.ctx, use) and ast.unparse(node.value) == "self"
    }
