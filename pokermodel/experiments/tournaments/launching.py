"""Starting and ending the processes that entries run in."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pokermodel.base.errors import InputError

_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
LONGEST_ORDER = 2**16
CAN_FORK = sys.platform == "linux"  # macOS has `fork`, but its libraries do not survive it.


class Launcher:
    """Where it can, it copies one process that has done the imports, which take longer than many matches."""

    def __init__(self, has_flop: bool) -> None:
        self._lock = threading.Lock()
        self._template: subprocess.Popen[bytes] | None = None
        self._spawned: dict[int, subprocess.Popen[bytes]] = {}
        if CAN_FORK:
            self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._template = _run("template", has_flop * "flop", stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, path: Path, scratch: Path, requests: int, replies: int) -> int:
        """Start a host on these ends of two pipes, and return its process id."""
        arguments = [str(path), str(scratch), str(os.getpid())]
        if self._template:
            return self._order(arguments, [requests, replies])
        child = _run("host", *arguments, stdin=requests, stdout=replies)
        self._spawned[child.pid] = child
        return child.pid

    def wait(self, pid: int) -> int:
        """The exit code of a host that has been killed."""
        if not self._template:
            return self._spawned.pop(pid).wait()
        with suppress(InputError):
            return self._order(pid, [])
        return -signal.SIGTERM

    def close(self) -> None:
        if self._template:
            self._template.kill()
            self._template.wait()

    def _order(self, order: object, pipes: list[int]) -> int:
        if sys.platform != "win32":
            with self._lock, suppress(OSError, ValueError):
                socket.send_fds(self._orders, [json.dumps(order).encode()], pipes)
                return int(self._orders.recv(LONGEST_ORDER))
        raise InputError("Cannot start a process for an entry. Give the same command to try again.")


def _run(module: str, *arguments: str, stdin: Any, stdout: int) -> subprocess.Popen[bytes]:
    # -P keeps a student's random.py from standing in for Python's.
    return subprocess.Popen(
        [sys.executable, "-P", "-B", "-m", f"{__package__}.{module}", *arguments],
        stdin=stdin,
        stdout=stdout,
        env=os.environ | dict.fromkeys(_THREADS, "1") | {"PYTHONHASHSEED": "0"},
        start_new_session=True,  # Ctrl-C is for the dealer alone, here and in the next line.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def kill(pid: int) -> None:
    """With any processes that the entry has started."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for process in psutil.Process(pid).children(recursive=True):
                process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()
