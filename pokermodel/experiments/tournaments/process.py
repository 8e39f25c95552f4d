"""An entry's process as the dealer sees it: starting it, asking it, and ending it when it misbehaves."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.tournaments.messages import LONGEST_REPLY, PRINTED, REPLY, REQUEST, TRACE, Request
from pokermodel.experiments.tournaments.records import COSTLY, Fault
from pokermodel.files.reading import read_text

# An entry times itself. The dealer waits this much longer, so a busy machine's delays are not its fault.
_GRACE_SECONDS = 1.0
_START_SECONDS = 600  # Before any of the entry's code runs. The first start may compile.
_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_NO_SEAT = (0, 0, 0, 0)


class Failed(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Cancelled(BaseException):
    """The tournament is stopping, so what became of the process is not the entry's fault."""


class EntryProcess:
    """One thread at a time asks it, while another calls `watch`. It starts again when it is next loaded."""

    def __init__(self, path: Path, scratch: Path, plan: MatchPlan, time_limit: float) -> None:
        self._path, self._scratch, self._plan, self._time_limit = path.resolve(), scratch, plan, time_limit
        self._child: subprocess.Popen[bytes] | None = None
        self._python: psutil.Process | None = None  # On Windows, the child may be only a launcher.
        self._patience: list[float] | None = None  # The seconds allowed for the present request, and left.
        self._verdict: Fault | None = None
        self._lock, self._cancelled = threading.RLock(), False
        scratch.mkdir()

    @property
    def running(self) -> bool:
        return self._child is not None

    def load(self, key: int) -> tuple[list[str], list[str]]:
        """Run the file afresh. Returns the methods that its strategy has, and the warnings about it."""
        if not self.running:
            self._start()
        plan = self._plan
        loaded = self._call(Request.LOAD, limits.ENTRY_LOAD_SECONDS.most, plan.game, bytes(plan.rules), key)
        return loaded["methods"], loaded["warnings"]

    def apply(self, function: object, seconds: float) -> Any:
        """What a function makes of the strategy's class, worked out in the entry's process."""
        return self._call(Request.APPLY, seconds, function)["value"]

    def play(self, method: Request, seat: tuple[int, int, int, int], hand: bytes) -> int:
        return self._ask(method, seat, hand, self._time_limit)[0]

    def take_printed(self) -> str:
        with (self._scratch / PRINTED).open("ab+") as file:
            file.seek(0)
            printed = file.read(limits.ENTRY_PRINTED.most)
            file.truncate(0)
        return printed.decode(errors="replace").replace("\r\n", "\n")

    def watch(self, seconds: float) -> None:
        """End the process if it is too slow or too large. So many seconds have passed since the last look."""
        with self._lock, suppress(psutil.Error):
            if patience := self._patience:
                patience[1] -= seconds
                if patience[1] < -_GRACE_SECONDS:
                    self._condemn("time", f"It took more than {patience[0]:g} s.")
            if self._python and self._python.memory_info().rss > limits.ENTRY_BYTES.most:
                self._condemn("memory", f"It used more than {limits.ENTRY_BYTES.most // 2**20:,} MiB.")

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            self._kill()

    def close(self) -> int:
        """End the process, and return its exit code."""
        with self._lock:
            self._kill()
            child, self._child, self._python = self._child, None, None
        if child is None:
            return 0
        with suppress(OSError), child:
            pass
        return child.wait()

    def _start(self) -> None:
        host = f"{__package__}.host"
        # -P keeps a student's random.py from standing in for Python's.
        command = [sys.executable, "-P", "-B", "-m", host, self._path, self._scratch, str(os.getpid())]
        with self._lock:
            if self._cancelled:
                raise Cancelled
            self._verdict = None
            self._child = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | dict.fromkeys(_THREADS, "1") | {"PYTHONHASHSEED": "0"},
                start_new_session=True,  # Ctrl-C is for the dealer alone, here and in the next line.
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        rules, reserve = self._plan.rules, self._plan.reserve
        has_flop = rules.holdem and rules.streets > 1
        try:
            started = self._call(Request.WARM_UP, _START_SECONDS, has_flop, reserve, self._time_limit)
        except Failed as failed:
            raise InputError(
                f"Cannot start a process for {self._path.name}. {failed.fault.message}"
            ) from None
        self._python = psutil.Process(started["pid"])

    def _call(self, request: Request, seconds: float, *arguments: object) -> Any:
        return self._ask(request, _NO_SEAT, pickle.dumps(arguments), seconds)[1]

    def _ask(self, request: Request, seat: tuple[int, ...], body: bytes, seconds: float) -> tuple[int, Any]:
        child: Any = self._child
        self._patience = [seconds, seconds]
        try:
            child.stdin.write(REQUEST.pack(request, *seat, len(body)) + body)
            child.stdin.flush()
            header = child.stdout.read(REPLY.size)
            action, size = REPLY.unpack(header) if len(header) == REPLY.size else (0, LONGEST_REPLY)
            if not size:
                return action, None
            more = dict(json.loads(child.stdout.read(size) if size < LONGEST_REPLY else ""))
        except (OSError, ValueError, TypeError):
            raise Failed(self._lost()) from None
        finally:
            self._patience = None
        if "fault" not in more:
            return action, more
        message = str(more["message"]).encode(errors="replace").decode()
        fault = Fault(kind=more["fault"], message=message, line=more.get("line", 0))
        if fault.kind == "memory":
            self.close()
        raise Failed(self._located(fault, more.get("def", 0)))

    def _lost(self) -> Fault:
        code = self.close()
        if self._cancelled:
            raise Cancelled
        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return self._located(self._verdict or Fault(kind="crash", message=f"Its process ended: {cause}."))

    def _located(self, fault: Fault, otherwise: int = 0) -> Fault:
        """With its line, which for a hang or a crash is in the stack that the process wrote."""
        with suppress(OSError, InputError, IndexError):
            if fault.kind in COSTLY and not fault.line:
                name = re.escape(self._path.name.encode("ascii", "backslashreplace"))
                with (self._scratch / TRACE).open("rb") as trace:
                    found = re.search(rb"[/\\]" + name + rb'", line (\d+)', trace.read(LONGEST_REPLY))
                fault.line = int(found[1]) if found else otherwise
            if fault.line:
                fault.code = read_text(self._path).split("\n")[fault.line - 1].strip()[:200]
        return fault

    def _condemn(self, kind: str, message: str) -> None:
        if self._child and not self._verdict:
            self._verdict = Fault(kind=kind, message=message)
            if sys.platform != "win32":
                self._child.send_signal(signal.SIGUSR1)  # It writes its stack.
                time.sleep(0.05)
            self._kill()

    def _kill(self) -> None:
        """With any processes that the entry has started."""
        if not self._child:
            return
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for process in psutil.Process(self._child.pid).children(recursive=True):
                    process.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
