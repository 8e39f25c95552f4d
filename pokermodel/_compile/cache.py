"""Compiled code on disk, one file for each fingerprint and signature."""

import functools
import hashlib
import pickle
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from pokermodel._compile.entry import cache_folder, sole_maker
from pokermodel._compile.fingerprint import fingerprint
from pokermodel.files.writing import write_file

_UNUSED_SECONDS = 60 * 24 * 3600
_CHECKSUM_BYTES = 32


@functools.cache
def _toolchain() -> str:
    """Everything outside a function that its machine code depends on."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return fingerprint(sources, sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)


def _sealed(path: Path, code: bytes) -> bytes:
    """Code with a checksum before it. Damaged machine code would still load, and then crash."""
    return hashlib.sha256(path.name.encode() + code).digest() + code


class DiskCache(caching.NullCache):
    """A cache that cannot be read or written costs a compile, never an error."""

    def __init__(self, digest: str, locks: ExitStack, *, is_engine: bool) -> None:
        """The caller closes `locks` once the function is loaded or compiled."""
        self._digest, self._locks, self._is_engine = digest, locks, is_engine

    def _path(self, arguments: Any, codegen: Any) -> Path:
        key = fingerprint(self._digest, str(tuple(arguments)), codegen.magic_tuple(), _toolchain())
        return cache_folder() / "compiled" / f"{key}.pickle"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._is_engine:
            rtsys.initialize(context)  # It needs no more, and the rest of Numba is slow to import.
        else:
            context.refresh()
        try:
            path = self._path(getattr(signature, "args", signature), context.codegen())
            if self._is_engine and not path.exists():
                self._locks.enter_context(sole_maker(path))
            stored = path.read_bytes()
            if _sealed(path, code := stored[_CHECKSUM_BYTES:]) != stored:
                return None
            result = compiler.CompileResult._rebuild(context, *pickle.loads(code))
        except Exception:
            return None
        with suppress(OSError):
            path.touch()
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses that only this process knows.
            return
        with suppress(Exception):
            path = self._path(getattr(signature, "args", signature), result.library.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, _sealed(path, serialize.dumps(result._reduce())))
            for old in path.parent.iterdir():
                if old.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    old.unlink()
