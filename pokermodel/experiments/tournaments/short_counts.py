"""Warning a student of a count on `self`, which starts again in every hand.

Such a count can be meant, so other commands warn only of changes that are certainly lost.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from tokenize import TokenError

from pokermodel.base.errors import warn
from pokermodel.strategies.strategy import Strategy


def warn_of_short_counts(prepared: Strategy) -> None:
    """A field that `deal` resets is plainly meant for one hand, and `+=` changes a list where it is."""
    kind = type(prepared)
    reset = {name for name, counts in _assignments(kind.deal) if not counts}
    counted = {
        name
        for base in kind.__mro__
        if not base.__module__.startswith("pokermodel.")
        for title, method in vars(base).items()
        if inspect.isfunction(method) and title not in ("__init__", "prepare")
        for name, counts in _assignments(method)
        if counts
    }
    for name in sorted(counted - reset):
        if not hasattr(getattr(prepared, name, None), "__setitem__"):
            warn(
                f"self.{name} starts again in every hand, since a fresh copy plays each. To count across "
                "hands, use a list or dict that `prepare` makes. To count within one, set it in `deal`."
            )


def _assignments(method: object) -> Iterator[tuple[str, bool]]:
    """Each attribute of `self` that it sets, and whether the new value is made from the old."""
    with suppress(OSError, TypeError, SyntaxError, TokenError):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(method)))):  # type: ignore[arg-type]
            if isinstance(node, ast.AugAssign | ast.Assign):
                read = set(map(_as_attribute, ast.walk(node.value)))
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                        yield target.attr, isinstance(node, ast.AugAssign) or ast.unparse(target) in read


def _as_attribute(node: ast.AST) -> str:
    """`self.hands`, for that or for `getattr(self, "hands", 0)`."""
    match node:
        case ast.Call(func=ast.Name("getattr"), args=[owner, ast.Constant(str(name)), *_]):
            return f"{ast.unparse(owner)}.{name}"
    return ast.unparse(node) if isinstance(node, ast.Attribute) else ""
