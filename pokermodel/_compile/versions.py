"""Telling a Numba whose internals have moved from a fault in the code that it was given."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from pokermodel.base.errors import InputError

_NEWEST_TRIED = (0, 68)


class UnsupportedNumba(InputError):
    """This package extends Numba through interfaces that any release of it may change."""

    def __str__(self) -> str:
        return (
            f"pokermodel cannot compile with Numba {version('numba')}. Install numba=={_newest()}.*, "
            "or run slowly with compiled=False (for a command, set NUMBA_DISABLE_JIT=1)."
        )


def _newest() -> str:
    return ".".join(map(str, _NEWEST_TRIED))


@contextmanager
def blaming_numba() -> Iterator[None]:
    """For importing Numba and compiling the engine. Both work in the releases that have been tried."""
    try:
        yield
    except UnsupportedNumba:
        raise
    except Exception as error:
        is_tried = tuple(map(int, version("numba").split(".")[:2])) <= _NEWEST_TRIED
        if is_tried and type(error).__module__.startswith("numba"):
            raise  # A fault in an edit to the engine, which Numba's own report explains.
        raise UnsupportedNumba from error
