"""The list of commands, Ctrl-C, and the one place where errors become exit codes."""

import errno
import gc
import io
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from pkgutil import resolve_name
from types import FrameType
from typing import Annotated, Any

import typer

from pokermodel import __version__
from pokermodel._compile import Stopped
from pokermodel._compile.stopping import at_work, stop_all
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.slices import without_gc
from pokermodel.cli.output import plain_warnings
from pokermodel.strategies.failures import failure, strategy_in

_INTERRUPTED = 130  # The shell's exit code for Ctrl-C.
_SECONDS_TO_TIDY_UP = 1.5
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UsageError: Any = typer.BadParameter.__base__  # Click's, or Typer's own copy of it. Typer exports neither.

# Each command is the function of its name, in the module of its name unless `_MODULES` gives another.
COMMANDS = {
    "serve": "Open the dashboard. `pokermodel` alone does the same.",
    "run": "Run one scenario many times. Flags override the file.",
    "match": "Seat strategies at one table, or in a league, and measure what each wins.",
    "tournament": "Play every pair of handed-in files. Each has its own process, but runs with your rights.",
    "check": "Try a file against some bots before you hand it in. It exits 1 unless the status is ok.",
    "sweep": "Run a grid of scenarios, or any points. The same command continues or extends it.",
    "study": "Run a published experiment again, and test its claims.",
    "list": "Show the strategies, games, learning rules, seatings and presets.",
    "equity": "Work out hands' chances of winning at a showdown.",
    "replay": "Replay hand histories, checking every action.",
    "stats": "Give each player's VPIP, PFR, aggression, showdowns and winnings, from hand histories.",
    "fit": "Make a policy that plays like one player in hand histories.",
    "decide": "Choose by seven decision criteria, in a table or a tree.",
    "analyze": "Work out how strategies evolve: payoffs, equilibria, invasion and fixation.",
    "solve": "Find a small game's equilibrium, or how exploitable a strategy is.",
}
_MODULES = {"check": "tournament", "stats": "replay", "fit": "replay"}


def build_app(wanted: Container[str] = COMMANDS) -> typer.Typer:
    """Only the `wanted` commands are imported. The rest are just listed, so that `--help` stays quick."""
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
            resolve_name("pokermodel.cli.serve:serve")()

    for name, help in COMMANDS.items():
        place = f"pokermodel.cli.{_MODULES.get(name, name)}:{name}"
        app.command(name, help=help)(resolve_name(place) if name in wanted else lambda: None)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input exits 2, and a failing strategy 1, without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot carry every name or sign.
    try:
        with _prompt_interrupts(), plain_warnings():
            code = _run_command(arguments)
        sys.stdout.flush()
    except (KeyboardInterrupt, Stopped):
        sys.exit(_INTERRUPTED)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # A reader that has gone needs no message.
            if error.errno not in _NO_ROOM:
                raise
            print(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        with suppress(OSError):  # Or Python would try to write it again as it exits, and complain.
            sys.stdout.close()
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
        app = _app_of_this_process() if arguments is None else build_app(arguments)
        return app(args=arguments, prog_name="pokermodel", standalone_mode=False)
    except SystemExit as stop:  # Away from a table too, a strategy's exit() must not pass for success.
        if strategy := strategy_in(traceback.walk_tb(stop.__traceback__)):
            raise failure(strategy, stop) from stop
        raise


def _app_of_this_process() -> typer.Typer:
    """Libraries last to the end, and looking for garbage among them takes a quarter of a short command.

    No user's code may be loaded yet, since a file that it left open would then not be flushed at exit.
    """
    with without_gc():
        app = build_app(sys.argv[1:])
        gc.freeze()
    return app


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
        os._exit(_INTERRUPTED)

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
def _prompt_interrupts() -> Iterator[None]:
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
