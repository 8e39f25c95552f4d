"""Warning of `weights = ...` in a rule, which makes a new array and leaves the agent's own as it was."""

import dis
from itertools import pairwise
from types import CodeType

from pokermodel.base.errors import warn
from pokermodel.learning.rule import LearningRule
from pokermodel.strategies.failures import place

_WRITTEN_ARGUMENT = {"start": 1, "update": 1, "choose": 2}
_VIEWS = {"asarray", "frombuffer"}  # These give another name to the same numbers.


def warn_of_rebinding(kind: type[LearningRule]) -> None:
    for method, position in _WRITTEN_ARGUMENT.items():
        code = getattr(getattr(kind, method), "__code__", None)
        if code is None or code.co_argcount <= position or _VIEWS & set(code.co_names):
            continue
        name = code.co_varnames[position]
        if line := _line_that_rebinds(code, name):
            warn(
                f"The learning rule {kind.name} assigns to `{name}`{place(code.co_filename, line)}, so the "
                f"agent sees no change from there on. Change it in place, as in `{name}[k] = ...`."
            )


def _line_that_rebinds(code: CodeType, name: str) -> int | None:
    """Bytecode is read because a class that came from a notebook or a pickle has no source."""
    for before, step in pairwise(dis.get_instructions(code)):
        # From Python 3.13 one instruction may store a name, and then store or load another.
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        stored = names[: step.opname.count("STORE_FAST") + (step.opname == "STORE_DEREF")]
        in_place = before.opname == "BINARY_OP" and before.argrepr.endswith("=")
        if name in stored and not in_place:
            return step.positions.lineno if step.positions else code.co_firstlineno
    return None
