"""Making Ctrl-C end any command within two seconds, and say which strategy was at work."""

import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from pokermodel._compile.stopping import at_work, stop_all
from pokermodel.strategies.failures import strategy_in

INTERRUPTED = 130  # The shell's exit code for Ctrl-C.
_SECONDS_TO_TIDY_UP = 1.5


class _Interrupt:
    """Python hears Ctrl-C only in the main thread, between bytecodes. The listener hears it at once."""

    def __init__(self) -> None:
        self.over = threading.Event()
        self._at_work, self._told = "", False

    def handle(self, _: int, frame: FrameType | None) -> None:
        self._note(frame)
        raise KeyboardInterrupt

    def listen(self, signals: socket.socket) -> None:
        with signals:  # It stays open to the end, or Python would complain of a second Ctrl-C.
            if bytes([signal.SIGINT]) in iter(lambda: signals.recv(1), b""):
                self._end_by_deadline()

    def _end_by_deadline(self) -> None:
        self._note(sys._current_frames().get(threading.main_thread().ident or 0))
        deadline = time.monotonic() + _SECONDS_TO_TIDY_UP
        while time.monotonic() < deadline:
            stop_all()
            if self.over.wait(0.1):
                return
        self.tell()  # What is running cannot be stopped: the compiler, say, or a library's own loop.
        os._exit(INTERRUPTED)

    def _note(self, frame: FrameType | None) -> None:
        strategy = strategy_in(traceback.walk_stack(frame))
        self._at_work = (
            self._at_work or at_work() or (f"At work: the strategy {strategy!r}." if strategy else "")
        )

    def tell(self) -> None:
        if self._at_work and not self._told:
            self._told = True
            print(f"Stopped. {self._at_work}", file=sys.stderr, flush=True)


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupt, (ours, pythons) = _Interrupt(), socket.socketpair()
    pythons.setblocking(False)
    threading.Thread(target=interrupt.listen, args=[ours], daemon=True).start()
    before = signal.set_wakeup_fd(pythons.fileno(), warn_on_full_buffer=False)
    if (handler := signal.getsignal(signal.SIGINT)) is signal.default_int_handler:  # Else it is ignored.
        signal.signal(signal.SIGINT, interrupt.handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        signal.set_wakeup_fd(before)
        pythons.close()
        interrupt.tell()
        # Python waits for other threads before it exits, so the deadline stands while there are any.
        if sum(not thread.daemon for thread in threading.enumerate()) == 1:
            interrupt.over.set()
