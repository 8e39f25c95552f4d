"""Hooks: function pointers through which compiled code calls a strategy, a learning rule or plain Python.

Every such function takes two records, such as a strategy's `self` and its view.
"""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from pokermodel._compile.entry import blaming_numba, compiling_is_off
from pokermodel._compile.primitives import C_HOOK, call_c, call_compiled
from pokermodel._compile.stopping import run_stoppably
from pokermodel._compile.structs import Struct


class Hook(Struct):
    """Where to find a function. The address is 0 where there is none."""

    address: int
    in_python: bool
    answered: bool


class _PythonHookFailed(Exception):
    """Unwinds compiled code after a Python hook has raised. `HookRunner.run` raises the real exception."""


def call(hook: Hook, first: Struct, second: Struct) -> int:
    if not hook.in_python:
        return call_compiled(hook.address, first, second)
    # ctypes swallows exceptions, so a callback sets `answered` to show that it did not raise.
    hook.answered = False
    answer = call_c(hook.address, first, second)
    if not hook.answered:
        raise _PythonHookFailed
    return answer


@functools.cache
def _engine_hook(function: Callable[..., Any], first: type[Struct], second: type[Struct], **how: bool) -> int:
    return compile_hook(function, first, second, **how)


def compile_hook(function: Callable[..., Any], first: type[Struct], second: type[Struct], **how: bool) -> int:
    """The address of a function's machine code. `jit.hook_address` has the options."""
    with blaming_numba():
        from pokermodel._compile.jit import hook_address
    return hook_address(function, first, second, **how)


class HookRunner:
    """Binds the hooks of one run, keeps them alive, and runs the code that calls them."""

    def __init__(self, *, compiled: bool) -> None:
        self.compiled = compiled and not compiling_is_off()
        self._callbacks: list[object] = []
        self._errors: list[BaseException] = []

    def bind(
        self, hook: Hook, function: Callable[..., Any], first: type[Struct], second: type[Struct], **how: bool
    ) -> None:
        """Point a hook at one of the engine's own functions."""
        if self.compiled:
            hook.address = _engine_hook(function, first, second, **how)
        else:
            self.bind_python(hook, lambda a, b: function(first.from_address(a), second.from_address(b)))

    def bind_python(self, hook: Hook, function: Callable[[int, int], int | None]) -> None:
        """Point a hook at a Python function of the two records' addresses."""
        errors = self._errors

        def guarded(first: int, second: int) -> int:
            try:
                answer = function(first, second) or 0
            except BaseException as error:
                errors.append(error)
                return 0
            hook.answered = True
            return answer

        callback = C_HOOK(guarded)
        self._callbacks.append(callback)
        hook.address, hook.in_python = ctypes.cast(callback, ctypes.c_void_p).value or 0, True

    def run(self, entry: Callable[..., Any], *arguments: Any, describe: Callable[[], str] = str) -> Any:
        """Call a `compiled` entry point, or its plain Python if this run is not compiled."""
        function = entry.dispatcher if self.compiled else entry.__wrapped__  # type: ignore[attr-defined]
        return run_stoppably(describe, self._raising_kept_errors, function, arguments)

    def _raising_kept_errors(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        try:
            return function(*arguments)
        except _PythonHookFailed:
            # With no error kept, it was Ctrl-C, which alone can arrive outside the callback's `try`.
            error = self._errors.pop() if self._errors else KeyboardInterrupt()
        raise error
