"""An entry's process as the dealer sees it: starting it, asking it, and ending it when it misbehaves.

Nothing that an entry sends is unpickled.
"""

import ctypes
import json
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import Any

import psutil

from pokermodel._compile import Array, Stopped, Struct, array
from pokermodel._compile.entry import compiling_is_off
from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.tournaments.records import COSTLY, Fault
from pokermodel.files.reading import read_text
from pokermodel.game.hand import Hand

_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_CAN_FORK = sys.platform == "linux"  # macOS has `fork`, but its libraries do not survive it.
_GRACE_SECONDS = 1.0  # An entry times itself. The dealer ends its process only after this much more.
_START_SECONDS = 600  # Before any of the entry's code runs. The first start may compile.
LONGEST_REPLY = 2**20
LONGEST_ORDER = 2**16  # To the process that hosts are copied from.
TOO_SLOW = "It took more than {:g} s of processor time."
# Files in the process's scratch folder, which outlast a crash.
PRINTED, TRACE = "printed.txt", "trace.txt"


class Task(IntEnum):
    """The first three are methods of a strategy. The last has a pickled call in place of the hand."""

    DEAL = 0
    ACT = 1
    OBSERVE = 2
    CALL = 3


class Request(Struct):
    """Only its first `size` bytes are sent, which leaves out the unused room for moves."""

    size: int
    task: Task
    seat: int
    key: int  # For `view.random()`. Each hand has its own.
    cards: Array[int] = array(2)
    hand: Hand


class Answer(Struct):
    action: int
    more: int  # The size of the JSON that follows, if there is more to say.


HEADER_BYTES, REPLY_BYTES = Request._layout["hand"].offset, ctypes.sizeof(Answer)


class Channel(Struct):
    """The two pipes of an entry's process, and how far the present exchange has come."""

    direct: bool  # Whether compiled code can use them.
    requests: int  # File descriptors.
    replies: int
    turn: int  # It goes up with each request and each reply, so it is odd while a reply is awaited.
    sent: int
    heard: int
    request_address: int
    reply_address: int
    reply: Answer
    request: Request


class Launcher:
    """Where it can, it copies one process that has done the imports, which take longer than many matches."""

    def __init__(self, has_flop: bool) -> None:
        self._lock = threading.Lock()
        self._template: subprocess.Popen[bytes] | None = None
        self._spawned: dict[int, subprocess.Popen[bytes]] = {}
        if _CAN_FORK:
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


def _run(*arguments: str, stdin: Any, stdout: int) -> subprocess.Popen[bytes]:
    # -P keeps a student's random.py from standing in for Python's.
    return subprocess.Popen(
        [sys.executable, "-P", "-B", "-m", f"{__package__}.host", *arguments],
        stdin=stdin,
        stdout=stdout,
        env=os.environ | dict.fromkeys(_THREADS, "1") | {"PYTHONHASHSEED": "0"},
        start_new_session=True,  # Ctrl-C is for the dealer alone, here and in the next line.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _kill(pid: int) -> None:
    """With any processes that the entry has started."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for process in psutil.Process(pid).children(recursive=True):
                process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()


class Failed(Exception):
    def __init__(self, fault: Fault, said: dict[str, Any] | None = None) -> None:
        self.fault, self.said = fault, said or {}


class EntryProcess:
    """One thread at a time asks it, while another calls `watch`. It starts again when it is next loaded."""

    def __init__(
        self, path: Path, scratch: Path, plan: MatchPlan, time_limit: float, launcher: Launcher
    ) -> None:
        self._path, self._scratch, self._plan, self._time_limit = path.resolve(), scratch, plan, time_limit
        self._launcher, self.pid = launcher, 0  # 0 while it is not running.
        self.channel = channel = Channel(direct=not compiling_is_off())
        channel.request_address = ctypes.addressof(channel.request)
        channel.reply_address = ctypes.addressof(channel.reply)
        self._python: psutil.Process | None = None  # On Windows, the child may only start the real one.
        self._allowed = time_limit  # Seconds for the present request.
        # The turn that `watch` last saw, the processor time used when it first did, and the sleep since.
        self._turn, self._used, self._slept = 0, 0.0, 0.0
        self._verdict: Fault | None = None
        self._lock, self._cancelled = threading.RLock(), False
        scratch.mkdir()

    def load(self, key: int) -> dict[str, Any]:
        """Run the file afresh. Returns its strategy's methods, any warnings, and what it did."""
        if not self.pid:
            self._start()
        if sys.platform == "linux":  # It and this thread take turns, and waking another core is slow.
            with suppress(OSError):
                os.sched_setaffinity(self.pid, os.sched_getaffinity(0))
        plan = self._plan
        return self._call("load", limits.ENTRY_LOAD_SECONDS.most, plan.game, bytes(plan.rules), key)

    def apply(self, function: object, seconds: float) -> Any:
        """What a function makes of the strategy's class, worked out in the entry's process."""
        return self._call("apply", seconds, function)["value"]

    def finish(self) -> tuple[int, Any]:
        """Take up the exchange where it stands. Returns the action, and whatever more was said."""
        channel = self.channel
        unsent = bytes(channel.request)[max(channel.sent, 0) : channel.request.size]
        try:
            while unsent:
                unsent = unsent[os.write(channel.requests, unsent) :]
            heard = bytes(channel.reply)[: max(channel.heard, 0)]
            reply = Answer.from_buffer_copy(self._read(REPLY_BYTES, heard))
            more = dict(json.loads(self._read(reply.more))) if reply.more else {}
        except (OSError, EOFError, ValueError, TypeError):
            raise Failed(self._lost()) from None
        finally:
            channel.turn += 1
        if "fault" not in more:
            channel.reply = reply
            return reply.action, more
        message = str(more["message"]).encode(errors="replace").decode()
        fault = Fault(kind=more["fault"], message=message, line=more.get("line", 0))
        if fault.kind == "memory":
            self.close()
        raise Failed(self._located(fault, more.get("def", 0)), more)

    def take_printed(self) -> str:
        with (self._scratch / PRINTED).open("ab+") as file:
            file.seek(0)
            printed = file.read(limits.ENTRY_PRINTED.most)
            file.truncate(0)
        return printed.decode(errors="replace").replace("\r\n", "\n")

    def watch(self, seconds: float) -> None:
        """End the process if it is too slow or too large. So many seconds have passed since the last look."""
        with self._lock, suppress(psutil.Error):
            if (turn := self.channel.turn) % 2:
                self._time(turn, seconds)
            if self._python and self._python.memory_info().rss > limits.ENTRY_BYTES.most:
                self._condemn("memory", f"It used more than {limits.ENTRY_BYTES.most // 2**20:,} MiB.")

    def _time(self, turn: int, seconds: float) -> None:
        """Waiting for a core on a busy machine is not sleep, but only Linux tells the two apart."""
        used = sum(self._python.cpu_times()[:2]) if self._python else 0.0
        if turn != self._turn:
            self._turn, self._used, self._slept = turn, used, 0.0
        elif not (sys.platform == "linux" and self._python and self._python.status() == "running"):
            self._slept += seconds
        if used - self._used > self._allowed + _GRACE_SECONDS:
            self._condemn("time", TOO_SLOW.format(self._allowed))
        elif self._slept > (longest := self._allowed + limits.ENTRY_SLEEP_SECONDS.most):
            self._condemn("time", f"It slept or waited for more than {longest:g} s.")

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            if self.pid:
                _kill(self.pid)

    def close(self) -> int:
        """End the process, and return its exit code."""
        with self._lock:
            pid, self.pid, self._python = self.pid, 0, None
        if not pid:
            return 0
        _kill(pid)
        os.close(self.channel.requests)
        os.close(self.channel.replies)
        return self._launcher.wait(pid)

    def _start(self) -> None:
        requests, self.channel.requests = os.pipe()
        self.channel.replies, replies = os.pipe()
        self._verdict, self.pid = None, self._launcher.start(self._path, self._scratch, requests, replies)
        os.close(requests)
        os.close(replies)
        if self._cancelled:
            raise Stopped
        try:
            started = self._call(
                "warm_up", _START_SECONDS, has_flop(self._plan), self._plan.reserve, self._time_limit
            )
        except Failed as failed:
            raise InputError(
                f"Cannot start a process for {self._path.name}. {failed.fault.message}"
            ) from None
        self._python = psutil.Process(started["pid"])

    def _call(self, method: str, seconds: float, *arguments: object) -> Any:
        channel, body = self.channel, pickle.dumps((method, arguments))
        channel.request.task, channel.request.size = Task.CALL, HEADER_BYTES + len(body)
        (ctypes.c_char * len(body)).from_buffer(channel.request, HEADER_BYTES).raw = body
        self._allowed, channel.sent, channel.heard = seconds, 0, 0
        channel.turn += 1
        try:
            return self.finish()[1]
        finally:
            self._allowed = self._time_limit

    def _read(self, size: int, heard: bytes = b"") -> bytes:
        pipe = self.channel.replies
        while len(heard) < size < LONGEST_REPLY and (more := os.read(pipe, size - len(heard))):
            heard += more
        if len(heard) != size:
            raise EOFError
        return heard

    def _lost(self) -> Fault:
        code = self.close()
        if self._cancelled:
            raise Stopped  # So what became of the process is not the entry's fault.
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
        if self.pid and not self._verdict:
            self._verdict = Fault(kind=kind, message=message)
            if sys.platform != "win32":
                psutil.Process(self.pid).send_signal(signal.SIGUSR1)  # It writes its stack.
                time.sleep(0.05)
            _kill(self.pid)


def has_flop(plan: MatchPlan) -> bool:
    return plan.rules.holdem and plan.rules.streets > 1
