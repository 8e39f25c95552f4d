"""The list of commands, and the one place where errors become exit codes."""

import errno
import io
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import FrameType
from typing import Annotated, Any

import typer

from pokermodel import __version__
from pokermodel._compile import Stopped
from pokermodel._compile.stopping import at_work, stop_all
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.cli.output import plain_warnings
from pokermodel.strategies.failures import failure, strategy_in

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


# Each command is the function of its name in the module of its name. The modules import
# pandas, Numba and the like inside their functions, so that `--help` stays quick.
COMMANDS: tuple[str, ...] = (
    "serve",
    "run",
    "match",
    "tournament",
    "check",
    "sweep",
    "study",
    "list",
    "equity",
    "replay",
    "stats",
    "decide",
    "analyze",
    "solve",
)  # fmt: skip
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UsageError: Any = typer.BadParameter.__base__  # Click's, or Typer's own copy of it. Typer exports neither.


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True)
    def pokermodel(
        context: typer.Context,
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """A laboratory for the evolution of poker strategies. With no command, it opens the dashboard."""
        if version:
            print(f"pokermodel {__version__}")
            raise typer.Exit
        if context.invoked_subcommand is None:
            import_module("pokermodel.cli.serve").serve()

    for name in COMMANDS:
        app.command(name)(getattr(import_module(f"pokermodel.cli.{name}"), name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input exits 2, and a failing strategy 1, without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot carry every name or sign.
    try:
        with prompt_interrupts(), plain_warnings():
            code = _run_command(arguments)
        sys.stdout.flush()
    except (KeyboardInterrupt, Stopped):
        sys.exit(INTERRUPTED)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # A reader that has gone needs no message.
            if error.errno not in _NO_ROOM:
                raise
            print(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        _drop_output()
        sys.exit(1)
    except _UsageError as error:
        command = error.ctx.command_path if error.ctx else "pokermodel"
        print(f"Error: {error.format_message()}\nSee `{command} --help`.", file=sys.stderr)
        sys.exit(2)
    except (InputError, StrategyError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    sys.exit(code or 0)


def _run_command(arguments: Sequence[str] | None) -> int | None:
    try:
        return build_app()(args=arguments, prog_name="pokermodel", standalone_mode=False)
    except SystemExit as stop:  # Away from a table too, a strategy's exit() must not pass for success.
        if strategy := strategy_in(traceback.walk_tb(stop.__traceback__)):
            raise failure(strategy, stop) from stop
        raise


def _drop_output() -> None:
    """Without this, Python would try to write it again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
