"""Random numbers: a keyed stream for compiled code, and seeding `random` and NumPy for users' code."""

import ctypes
import random
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from contextvars import ContextVar
from typing import Any

from pokermodel._compile.stopping import run_stoppably
from pokermodel._compile.structs import Struct
from pokermodel.base.rng import fraction, next_key, subkey

_NUMBA_STATE_BYTES = 2516  # Its `rnd_state_t`: the Mersenne Twister, and a spare normal deviate.
# Python's generators serve every thread, so blocks take turns. Those within a block have their own lock.
_turn = ContextVar("turn", default=(_OUTERMOST := threading.Lock()))


class Rng(Struct):
    """A stream of random numbers. Set `key` to start one."""

    _writable = True
    key: int

    def random(self) -> float:
        """A number from 0 up to 1."""
        key, self.key = self.key, next_key(self.key)
        return fraction(key)

    def below(self, count: int) -> int:
        """A whole number from 0 to `count - 1`."""
        return int(self.random() * count)


class Generators:
    """Within a `with` block, the generators follow this key, from where its last block left them.

    Afterwards they are as they were. Numba has its own in each thread, so without `python` nobody waits.

    >>> with Generators(1):
    ...     random.random() == random.Random(1).random()
    True
    """

    def __init__(self, key: int, *, python: bool = True) -> None:
        self.key, self.python = key, python
        self._states: dict[str, Any] = {}
        self._blocks: list[ExitStack] = []

    def __enter__(self) -> None:
        with ExitStack() as stack:
            if self.python and not self._blocks:
                lock = _turn.get()
                while not lock.acquire(timeout=0.1):
                    run_stoppably(str, int)
                stack.callback(lock.release)
                stack.callback(_turn.reset, _turn.set(threading.Lock()))
                stack.callback(self._leave, "python", _python_state(), _python_state, _set_python_state)
                _set_python_state(self._states.get("python", self.key))
            if "numba" in sys.modules and not self._blocks:
                stack.callback(self._leave, "numba", _numba_state(), _numba_state, _set_numba_state)
                # Compiled code draws what it would as plain Python, unless that is drawing those numbers.
                _set_numba_state(self._states.get("numba", subkey(self.key, 0) if self.python else self.key))
            self._blocks.append(stack.pop_all())

    def __exit__(self, *_: object) -> None:
        self._blocks.pop().close()

    def _leave(self, name: str, outer: Any, read: Callable[[], Any], write: Callable[[Any], None]) -> None:
        self._states[name] = read()
        write(outer)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_blocks": []}


def reseed(key: int) -> None:
    """Within a block of `Generators`, follow this key from here on. It is far quicker than a new block."""
    _set_python_state(key)
    for stream, address in enumerate(_numba_addresses() if "numba" in sys.modules else ()):
        sys.modules["numba"]._helperlib.rnd_seed(address, subkey(key, stream) % 2**32)


def spare_generators() -> AbstractContextManager[None]:
    """For users' code that runs before there is a seed: it draws the same in every process."""
    return Generators(0) if _turn.get() is _OUTERMOST else nullcontext()


def _python_state() -> tuple[Any, Any]:
    import numpy as np

    return random.getstate(), np.random.get_state(legacy=False)


def _set_python_state(state: tuple[Any, Any] | int) -> None:
    import numpy as np

    if isinstance(state, int):
        random.seed(state)
        np.random.seed(state % 2**32)
    else:
        random.setstate(state[0])
        np.random.set_state(state[1])


def _numba_addresses() -> tuple[int, int]:
    helpers = sys.modules["numba"]._helperlib
    return helpers.rnd_get_py_state_ptr(), helpers.rnd_get_np_state_ptr()


def _numba_state() -> list[bytes]:
    return [ctypes.string_at(address, _NUMBA_STATE_BYTES) for address in _numba_addresses()]


def _set_numba_state(state: list[bytes] | int) -> None:
    pythons, numpys = _numba_addresses()
    if isinstance(state, int):
        helpers, (*words, index) = sys.modules["numba"]._helperlib, random.Random(state).getstate()[1]
        helpers.rnd_set_state(pythons, (index, words))
        helpers.rnd_seed(numpys, state % 2**32)
    else:
        for address, saved in zip((pythons, numpys), state, strict=True):
            ctypes.memmove(address, saved, _NUMBA_STATE_BYTES)
